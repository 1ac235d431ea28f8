import { errorCode } from "../store/errors.ts";
import { foldersAbove, inspect, linkTarget, modeOf } from "./disk.ts";
import type { Contents, Entry } from "./format.ts";
import type { Job } from "./job.ts";
import type { Found } from "./survey.ts";

/** Stores what was found. A file or link that has gone since is absent. */
export async function capture(job: Job, { path, stats }: Found): Promise<Entry> {
  await job.budget.pace();
  if (!stats) return { type: "absent", path };
  const mode = modeOf(stats);
  if (stats.isDirectory()) return { type: "folder", path, mode };
  try {
    if (stats.isSymbolicLink()) return { type: "link", path, target: linkTarget(path) };
    return { type: "file", path, mode, ...(await job.blobs.putFile(path, stats, job.budget)) };
  } catch (error) {
    if (errorCode(error) === "ENOENT" && !inspect(path)) return { type: "absent", path };
    throw error;
  }
}

/** The folders above the entries, since git removes those that it empties and makes those that it needs. */
export function parentsOf(entries: readonly Entry[]): Contents["parents"] {
  const parents: Record<string, number | null> = {};
  const listed = new Set(entries.map(({ path }) => path));
  for (const { path } of entries) {
    for (const folder of foldersAbove(path)) {
      if (folder in parents || listed.has(folder)) break;
      const stats = inspect(folder);
      parents[folder] = stats?.isDirectory() ? modeOf(stats) : null;
    }
  }
  return parents;
}
