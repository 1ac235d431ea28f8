import { copyFileSync, mkdtempSync, rmSync, statSync, utimesSync } from "node:fs";
import { basename, join } from "node:path";
import { jobFile } from "../manifest/job-terms.ts";
import { belayHome, type Caller } from "../store/caller.ts";
import { unlessMissing } from "../store/errors.ts";
import { makePrivateFolder } from "../store/private-files.ts";
import { realPath } from "../store/real-path.ts";
import { openGit, type Git, type GitOptions } from "../workspace/git.ts";

const GIT_TIME_MS = 10 * 60_000;

export const gitIn = (caller: Caller, root: string, gitDir?: string): Git =>
  openGit(caller, { root, gitDir }, performance.now() + GIT_TIME_MS);

/** Beside Belay's home, since agents may not write in it. */
const yardOf = (caller: Caller, id: string): string =>
  join(realPath(`${belayHome(caller)}-jobs`), basename(jobFile(caller, id)));

export const worktreeOf = (caller: Caller, id: string): string => join(yardOf(caller, id), "work");

export const scratchOf = (caller: Caller, id: string): string => join(yardOf(caller, id), "tmp");

export const treeOf = async (git: Git, options?: GitOptions): Promise<string> =>
  (await git.text(["write-tree"], options)).trim();

/** Runs `body` with an index that holds the checkout's files as they are now. The real index is left alone. */
export async function withPresentIndex<T>(
  caller: Caller,
  id: string,
  git: Git,
  body: (options: GitOptions) => Promise<T>,
): Promise<T> {
  const folder = mkdtempSync(jobFile(caller, id, "index-"));
  const options = { env: { GIT_INDEX_FILE: join(folder, "index") } };
  try {
    const real = (await git.text(["rev-parse", "--path-format=absolute", "--git-path", "index"])).trim();
    unlessMissing(() => {
      // A copy spares reading unchanged files. Git goes by its time to spot a file that changed in the same instant.
      const { atime, mtime } = statSync(real);
      copyFileSync(real, options.env.GIT_INDEX_FILE);
      utimesSync(options.env.GIT_INDEX_FILE, atime, mtime);
    });
    await git.text(["add", "--all"], options);
    return await body(options);
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
}

export interface Worktree {
  readonly root: string;
  /** Noted before the worker runs, since it could change the `.git` file. */
  readonly gitDir: string;
}

/** A detached worktree with the checkout's present files. It makes no branch. */
export async function createWorktree(caller: Caller, id: string, project: string): Promise<Worktree> {
  const git = gitIn(caller, project);
  const root = worktreeOf(caller, id);
  const tree = await withPresentIndex(caller, id, git, (options) => treeOf(git, options));
  makePrivateFolder(scratchOf(caller, id));
  await git.text(["worktree", "add", "--detach", "--no-checkout", root, "HEAD"]);
  const inside = gitIn(caller, root);
  await inside.text(["read-tree", "--reset", "-u", tree]);
  return { root, gitDir: (await inside.text(["rev-parse", "--absolute-git-dir"])).trim() };
}

/** All that the worktree holds now: new files, and whatever was committed in it, included. */
export async function presentTree(caller: Caller, { root, gitDir }: Worktree): Promise<string> {
  const git = gitIn(caller, root, gitDir);
  await git.text(["add", "--all"]);
  return treeOf(git);
}

export async function changesSince(
  caller: Caller,
  worktree: Worktree,
  base: string,
): Promise<{ patch: Buffer; stat: string; count: number }> {
  const tree = await presentTree(caller, worktree);
  const git = gitIn(caller, worktree.root, worktree.gitDir);
  const diff = (...form: string[]): string[] => ["diff-tree", "-r", "--no-renames", ...form, base, tree];
  const [patch, stat, names] = await Promise.all([
    git.bytes(diff("--patch", "--binary", "--full-index")),
    git.text(diff("--stat=100")),
    git.text(diff("--name-only", "-z")),
  ]);
  return { patch, stat, count: names.split("\0").length - 1 };
}

export async function removeWorktree(caller: Caller, id: string, project: string | undefined): Promise<void> {
  rmSync(yardOf(caller, id), { recursive: true, force: true, maxRetries: 5 });
  if (project === undefined) return;
  // Fails when the job never had a worktree, or the project is gone. Either way nothing is left to forget.
  await gitIn(caller, project)
    .text(["worktree", "remove", "--force", "--force", worktreeOf(caller, id)])
    .catch(() => "");
}
