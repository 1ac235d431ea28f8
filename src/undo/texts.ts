import { isUtf8 } from "node:buffer";
import { readFileSync } from "node:fs";
import type { FileChange } from "../engine/verdict.ts";
import { errorMessage } from "../store/errors.ts";
import { MEGABYTE } from "./budget.ts";
import type { FileStep, RestorePlan } from "./change.ts";
import { committedReader } from "./committed.ts";
import { inspect, onDisk } from "./disk.ts";
import { isFile } from "./format.ts";
import { jobFor } from "./plan.ts";
import type { UndoScope } from "./scope.ts";

const MOST_BYTES = 2 * MEGABYTE;

/**
 * The file's text now (`before`) and once restored (`after`), or a sentence on why there is nothing to compare.
 * The texts are not redacted.
 */
export async function textsOfStep(scope: UndoScope, plan: RestorePlan, step: FileStep): Promise<FileChange | string> {
  const { path, entry } = step;
  const now = step.stats?.isFile() ? inspect(path) : undefined;
  if (step.action === "mode") return "Its content stays as it is.";
  if (!now?.isFile() && !isFile(entry)) return "It is not a file, so there is no text to compare.";
  if (Math.max(now?.size ?? 0, isFile(entry) ? entry.size : 0) > MOST_BYTES) return "It is too large to compare.";
  try {
    const job = jobFor(scope, plan.snapshot);
    const before = now?.isFile() ? readFileSync(onDisk(path)) : undefined;
    let after: Buffer = Buffer.alloc(0);
    if (entry.type === "file") after = readFileSync(job.blobs.pathOf(entry.blob));
    if (entry.type === "committed") after = await committedReader(job, [entry])(entry);
    if ([before, after].some((bytes) => bytes && (bytes.includes(0) || !isUtf8(bytes)))) return "It is not text.";
    return { path, before: before?.toString(), after: after.toString() };
  } catch (error) {
    return `It cannot be compared: ${errorMessage(error)}.`;
  }
}
