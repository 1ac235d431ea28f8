import type { Programs } from "../step.ts";
import { mongoShell } from "./mongo.ts";
import { redisClient } from "./redis.ts";
import { sqlPrograms } from "./sql-clients.ts";

/** Database clients, judged by the statements that they are given. */
export const dataPrograms: Programs = {
  ...sqlPrograms,
  "redis-cli": redisClient,
  "valkey-cli": redisClient,
  "keydb-cli": redisClient,
  mongosh: mongoShell,
  mongo: mongoShell,
};
