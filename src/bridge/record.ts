// A record tells what happened. It holds no process id and no path to delete, and its `cmd` is never run.
import { createHmac, randomBytes } from "node:crypto";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import * as z from "zod/mini";
import { isWithin } from "../engine/paths.ts";
import { ageOf } from "../guard/tidy.ts";
import type { Folders } from "../guard/view.ts";
import { JOB_ID, jobFile, jobsFolder } from "../manifest/job-terms.ts";
import { belayHome, type Caller } from "../store/caller.ts";
import { errorCode } from "../store/errors.ts";
import { listFolder, makePrivateFolder } from "../store/private-files.ts";
import { readState, requireState, updateState, writeState } from "../store/state-file.ts";
import { realPath } from "../workspace/index.ts";
import { JOB_MODES } from "./modes.ts";

export const FILES = {
  record: "job.json",
  log: "log.txt",
  result: "result.md",
  patch: "changes.patch",
  stat: "changes.stat.txt",
  /** The runner touches it while it lives. */
  pulse: "pulse",
  cancel: "cancel",
} as const;

const SILENT_FOR_MS = 30_000;

const text = z.optional(z.string());

const orderSchema = z.object({
  id: z.string(),
  agent: z.string(),
  mode: z.enum(JOB_MODES),
  task: z.string(),
  /** The root of the checkout. */
  project: z.string(),
  oracle: text,
  minutes: z.number(),
  allowRisky: z.boolean(),
  /** "mcp:<client>"; absent for the person. */
  requestedBy: text,
});

const jobSchema = z.extend(orderSchema, {
  seal: z.string(),
  cmd: z.array(z.string()),
  status: z.enum(["prepared", "running", "done", "failed", "cancelled"]),
  createdAt: z.string(),
  startedAt: text,
  endedAt: text,
  appliedAt: text,
  exitCode: z.optional(z.number()),
  oraclePassed: z.optional(z.boolean()),
  changedFiles: z.optional(z.number()),
  /** Why it failed, or what else the person must know. */
  problem: text,
});

/** What was asked for. */
export type Order = z.infer<typeof orderSchema>;
export type Job = z.infer<typeof jobSchema>;

const FORMAT = { version: 1, schema: jobSchema };

function sealingKey(caller: Caller): Buffer {
  const path = join(belayHome(caller), "jobs.key");
  makePrivateFolder(belayHome(caller));
  try {
    writeFileSync(path, randomBytes(32), { flag: "wx", mode: 0o600 });
  } catch (error) {
    if (errorCode(error) !== "EEXIST") throw error;
  }
  return readFileSync(path);
}

const sealOf = (caller: Caller, order: Order): string =>
  createHmac("sha256", sealingKey(caller))
    .update(JSON.stringify(orderSchema.parse(order)))
    .digest("hex");

export const isSealed = (caller: Caller, job: Job): boolean => job.seal === sealOf(caller, job);

export function requireSealed(caller: Caller, job: Job): Job {
  if (isSealed(caller, job)) return job;
  throw new Error(`The record of ${job.id} was changed after it was prepared. Clean it up, and prepare the job again.`);
}

export function createJob(caller: Caller, order: Order, cmd: string[]): Job {
  const job = {
    ...order,
    seal: sealOf(caller, order),
    cmd,
    status: "prepared",
    createdAt: new Date().toISOString(),
  } as const;
  writeState(jobFile(caller, order.id, FILES.record), FORMAT, job);
  return job;
}

export const hasRunner = (caller: Caller, id: string): boolean =>
  (ageOf(jobFile(caller, id, FILES.pulse)) ?? Infinity) < SILENT_FOR_MS;

function asItStands(caller: Caller, id: string, job: Job | undefined): Job {
  if (!job) throw new Error(`There is no job ${id}. "belay job status" lists them.`);
  if (job.status !== "running" || hasRunner(caller, id)) return { ...job, id };
  return { ...job, id, status: "failed", problem: "Its runner ended without a result, as after a restart." };
}

export function readJob(caller: Caller, id: string): Job {
  const read = (): Job | undefined => requireState(jobFile(caller, id, FILES.record), FORMAT);
  const job = read();
  // The runner may have finished between the reading and the look at its pulse.
  return asItStands(caller, id, job?.status === "running" && !hasRunner(caller, id) ? read() : job);
}

export function changeJob(caller: Caller, id: string, change: (job: Job) => Partial<Job>): Promise<Job> {
  readJob(caller, id);
  return updateState(jobFile(caller, id, FILES.record), FORMAT, (stored) => {
    const job = asItStands(caller, id, stored);
    return { ...job, ...change(job) };
  });
}

/** Newest first. A record that cannot be read is left out. */
export function listJobs(caller: Caller, folders: Folders): Job[] {
  const places = folders === "all" ? undefined : folders.map((folder) => realPath(caller, folder));
  return listFolder(jobsFolder(caller))
    .filter((id) => JOB_ID.test(id) && readState(jobFile(caller, id, FILES.record), FORMAT).value)
    .map((id) => readJob(caller, id))
    .filter(({ project }) => places?.some((place) => isWithin(place, project) || isWithin(project, place)) ?? true)
    .sort((a, b) => b.createdAt.localeCompare(a.createdAt));
}
