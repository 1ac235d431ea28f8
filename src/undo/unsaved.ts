import { join } from "../engine/paths.ts";
import { inspect, pathsIn } from "./disk.ts";
import type { Git } from "./git.ts";
import { gitAt, type Job } from "./job.ts";
import { type Survey, survey } from "./survey.ts";

export interface Unsaved extends Survey {
  readonly repositories: Git[];
}

/** In `git ls-files -v --stage`: a submodule, or a file that git has been told not to look at. */
const UNWATCHED = /^(?:. 160000|[a-zS] \d+) \w+ \d\t/;

/** Changed, untracked and ignored paths, and submodules. An untracked folder is one path. */
async function unsavedIn(git: Git, folder: string): Promise<string[]> {
  const status = ["status", "--porcelain", "-z", "--no-renames", "--untracked-files=no", "--ignore-submodules=all"];
  const tracked = await git.fields(["ls-files", "-z", "-v", "--stage"], [folder]);
  if (tracked.length === 0 && folder !== git.root) return pathsIn(folder);
  const [changed, others] = await Promise.all([
    git.fields(status, [folder]),
    git.paths(["ls-files", "-z", "--others", "--directory"], [folder]),
  ]);
  const unwatched = tracked
    .filter((line) => UNWATCHED.test(line))
    .map((line) => join(git.root, line.replace(UNWATCHED, "")))
    .filter((path) => inspect(path));
  return [...changed.map((line) => join(git.root, line.slice(3))), ...others, ...unwatched];
}

/**
 * All in the workspace that no commit holds, through nested repositories and in folders without git.
 * It is gathered into `into`, so that a caller whose time runs out keeps what has been found.
 * A repository that `trusted` refuses counts as plain folders.
 */
export async function findUnsaved(job: Job, into: Unsaved, trusted = (_git: Git) => true): Promise<void> {
  const waiting = [...job.workspace];
  const stopAt = (folder: string): boolean => {
    const git = inspect(join(folder, ".git")) && gitAt(job, folder);
    if (git && trusted(git)) waiting.push(folder);
    return git ? trusted(git) : folder.endsWith("/.git");
  };
  const seen = new Set<string>();
  for (const folder of waiting) {
    if (seen.has(folder)) continue;
    seen.add(folder);
    const around = job.gitAround(folder);
    const git = around && trusted(around) ? around : undefined;
    if (git && !into.repositories.includes(git)) into.repositories.push(git);
    const roots = git ? await unsavedIn(git, folder) : pathsIn(folder);
    await survey(job, roots, { stopAt, into });
  }
}
