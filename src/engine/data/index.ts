import { named } from "../programs/names.ts";
import { lookThrough } from "../programs/unknown-runner.ts";
import type { Program, Programs } from "../step.ts";
import { mongoShell } from "./mongo.ts";
import { platformRunners } from "./platform-runners.ts";
import { redisClient } from "./redis.ts";
import { sqlPrograms } from "./sql-clients.ts";
import { sshKeygen } from "./ssh-keygen.ts";
import { uploadPrograms } from "./uploads.ts";

/** One tool may run SQL, upload files and start other programs, each under its own subcommand. */
const manySided: Program = async (args, step, name) => {
  await sqlPrograms[name]?.(args, step, name);
  await uploadPrograms[name]?.(args, step, name);
  return platformRunners[name]?.(args, step, name) ?? lookThrough(name, args, step);
};

/** Clients of databases, storage and hosting, judged by the statements, files and commands that they are given. */
export const dataPrograms: Programs = {
  ...sqlPrograms,
  ...uploadPrograms,
  ...platformRunners,
  ...named("aws gcloud az gh heroku", manySided),
  ...named("redis-cli valkey-cli keydb-cli", redisClient),
  ...named("mongosh mongo", mongoShell),
  "ssh-keygen": sshKeygen,
};
