// A loop's counters. They live in Belay's home, where an agent cannot reset them and they change no approved file.
import { rmSync } from "node:fs";
import { join } from "node:path";
import * as z from "zod/mini";
import type { Caller } from "../store/caller.ts";
import { sha256 } from "../store/hash.ts";
import { realPath } from "../store/real-path.ts";
import { readState, writeState } from "../store/state-file.ts";
import { approvalOf } from "../trust/trust.ts";
import { loopsFolder } from "./place.ts";
import type { ApprovedLoop } from "./standing.ts";

/** From this many like failures in a row, the loop has stalled. */
export const STALL_AFTER = 3;

const schema = z.object({
  /** When the person approved the file. Each approval begins a new loop. */
  approvedAt: z.string(),
  /** How many times an agent was sent back. */
  iteration: z.number(),
  maxIterations: z.number(),
  /** Redacted, as is `output`. */
  oracle: z.string(),
  output: z.optional(z.string()),
  /** How the last run ended, such as "failed with exit code 1". */
  result: z.optional(z.string()),
  signature: z.optional(z.string()),
  streak: z.number(),
  /** The process that is running the oracle. */
  runner: z.optional(z.number()),
  ended: z.optional(z.enum(["passed", "spent", "stopped"])),
});

export type Progress = z.infer<typeof schema>;

const format = { version: 1, schema };

/** Without an extension: a folder's counters, its lock and its last answer lie side by side. */
export const stateStem = (caller: Caller, folder: string): string =>
  join(loopsFolder(caller), sha256(realPath(folder)));

export const readProgress = (caller: Caller, folder: string): Progress | undefined =>
  readState(`${stateStem(caller, folder)}.json`, format).value;

export function writeProgress(caller: Caller, folder: string, progress: Progress): void {
  writeState(`${stateStem(caller, folder)}.json`, format, progress, { durable: false });
}

export function forgetProgress(caller: Caller, folder: string): void {
  rmSync(`${stateStem(caller, folder)}.json`, { force: true });
}

/** The counters of this very approval. `oracle` is the redacted one. */
export function progressOf(caller: Caller, folder: string, { loop, subject }: ApprovedLoop, oracle: string): Progress {
  const approvedAt = approvalOf(caller, subject.path)?.time ?? "";
  const stored = readProgress(caller, folder);
  if (stored?.approvedAt === approvedAt) return stored;
  const { maxIterations, usedBefore } = loop;
  return { approvedAt, iteration: Math.min(usedBefore, maxIterations), maxIterations, oracle, streak: 0 };
}
