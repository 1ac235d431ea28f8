// What the hook knows of the job whose worker calls it. The job's runner writes it, in a folder that no agent may change.
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import * as z from "zod/mini";
import { belayHome, type Caller } from "../store/caller.ts";
import { readState, writeState } from "../store/state-file.ts";

export const JOB_ID = /^job_[a-z0-9]{8}$/;

const termsSchema = z.object({ project: z.string(), worktree: z.string(), scratch: z.string(), writes: z.boolean() });

export type JobTerms = z.infer<typeof termsSchema>;

const FORMAT = { version: 1, schema: termsSchema };

export const jobsFolder = (caller: Caller): string => join(belayHome(caller), "jobs");

/** Every path of a job comes from its id, never from its record. */
export function jobFile(caller: Caller, id: string, name = ""): string {
  if (!JOB_ID.test(id)) throw new Error(`${JSON.stringify(id.slice(0, 40))} is not a job's id, such as job_4f7k2m9x.`);
  return join(jobsFolder(caller), id, name);
}

export const HOOK_SEEN = "hook-seen";

export const writeTerms = (caller: Caller, id: string, terms: JobTerms): void =>
  writeState(jobFile(caller, id, "terms.json"), FORMAT, terms);

/** For the hook, which thereby also shows that it fires. Undefined for a job that is not there. */
export function takeTerms(caller: Caller, id: string): JobTerms | undefined {
  const terms = JOB_ID.test(id) ? readState(jobFile(caller, id, "terms.json"), FORMAT).value : undefined;
  if (terms) writeFileSync(jobFile(caller, id, HOOK_SEEN), "", { mode: 0o600 });
  return terms;
}
