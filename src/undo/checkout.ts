import { mkdirSync, type Stats } from "node:fs";
import { below, fromNative } from "../engine/paths.ts";
import { capture } from "./capture.ts";
import type { Obstacle } from "./change.ts";
import { inspect, modeOf, onDisk } from "./disk.ts";
import type { Entry } from "./format.ts";
import type { Git } from "./git.ts";
import type { Job } from "./job.ts";

const EXECUTABLE = 0o100;

interface CheckedOut {
  readonly entries: Entry[];
  readonly obstacles: Obstacle[];
}

/** Git knows only whether a file is executable, so a private file must not come back readable to all. */
function withPresentMode(entry: Entry, now: Stats | undefined): Entry {
  const agrees = entry.type === "file" && now?.isFile() && (now.mode & EXECUTABLE) === (entry.mode & EXECUTABLE);
  return agrees && now ? { ...entry, mode: modeOf(now) } : entry;
}

/** Stores files of a commit as git would check them out, with their line endings converted. No filter is run. */
export async function checkOut(job: Job, git: Git, commit: string, paths: readonly string[]): Promise<CheckedOut> {
  const result: CheckedOut = { entries: [], obstacles: [] };
  if (paths.length === 0) return result;
  using draft = job.blobs.draft();
  mkdirSync(draft.path, { recursive: true, mode: 0o700 });
  const folder = fromNative(draft.path, job.caller.platform);
  const env = { GIT_INDEX_FILE: `${folder}/index` };
  const input = onDisk(paths.map((path) => `${below(path, git.root)}\0`).join(""));
  await git.run(["read-tree", commit], { env });
  await git.run(["checkout-index", `--prefix=${folder}/tree/`, "-z", "--stdin"], { env, input });
  const filters = await git.fields(["check-attr", "--cached", "-z", "--stdin", "filter"], [], { env, input });
  for (const [at, path] of paths.entries()) {
    const filter = filters[3 * at + 2];
    if (filter !== "unspecified" && filter !== "unset") {
      const reason = `it needs git's ${filter} filter; use git restore --source=${commit.slice(0, 8)}`;
      result.obstacles.push({ path, reason });
      continue;
    }
    const copy = `${folder}/tree/${below(path, git.root)}`;
    const entry = await capture(job, { path: copy, stats: inspect(copy) });
    result.entries.push(withPresentMode({ ...entry, path }, inspect(path)));
  }
  return result;
}
