import { named } from "../programs/names.ts";
import type { Program, Programs } from "../step.ts";
import { mongoShell } from "./mongo.ts";
import { redisClient } from "./redis.ts";
import { sqlPrograms } from "./sql-clients.ts";
import { sshKeygen } from "./ssh-keygen.ts";
import { uploadPrograms } from "./uploads.ts";
import { lookThrough } from "../programs/unknown-runner.ts";

/** A cloud's tool both runs SQL and uploads files, and may run another program: `heroku run -- rails db:reset`. */
const cloudTool: Program = async (args, step, name) => {
  await sqlPrograms[name]?.(args, step, name);
  await uploadPrograms[name]?.(args, step, name);
  return lookThrough(name, args, step);
};

/** Clients of databases and storage, judged by the statements and files that they are given. */
export const dataPrograms: Programs = {
  ...sqlPrograms,
  ...uploadPrograms,
  ...named("aws gcloud az gh heroku", cloudTool),
  ...named("redis-cli valkey-cli keydb-cli", redisClient),
  ...named("mongosh mongo", mongoShell),
  "ssh-keygen": sshKeygen,
};
