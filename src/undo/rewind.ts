// A checkpoint holds only what was unsaved. The rest of that moment's state follows from the commit it stood on.
import { isWithin, join } from "../engine/paths.ts";
import type { Obstacle } from "./change.ts";
import { checkOut } from "./checkout.ts";
import { foldersAbove, inspect, isCovered } from "./disk.ts";
import type { Baseline, Contents, Entry, SavedRepository } from "./format.ts";
import type { Git } from "./git.ts";
import { gitAt, type Job } from "./job.ts";
import { findUnsaved, type Unsaved } from "./unsaved.ts";

type Start = Baseline["repositories"][number];

export interface Target extends Contents {
  readonly obstacles?: readonly Obstacle[];
}

const withFolders = (paths: readonly string[]): string[] => paths.flatMap((path) => [path, ...foldersAbove(path)]);

/** Every path of the commit, and those among them that are files on disk: not submodules, nor outside a sparse checkout. */
async function pathsOfCommit(git: Git, commit: string | undefined): Promise<{ all: string[]; files: string[] }> {
  const lines = commit ? await git.fields(["ls-tree", "-r", "-z", commit]) : [];
  const index = new Set(await git.fields(["ls-files", "-z", "-t"]));
  const nameIn = (line: string): string => line.slice(line.indexOf("\t") + 1);
  const pathIn = (line: string): string => join(git.root, nameIn(line));
  const files = lines.filter((line) => !line.startsWith("160000") && !index.has(`S ${nameIn(line)}`));
  return { all: lines.map(pathIn), files: files.map(pathIn) };
}

async function committedSince(git: Git, commit: string | undefined): Promise<string[]> {
  const head = await git.head();
  if (!head || head === commit) return [];
  const listing = commit ? ["diff-tree", "--no-renames", commit] : ["ls-tree"];
  return withFolders(await git.paths([...listing, "-r", "-z", "--name-only", head]));
}

async function unsavedNow(job: Job, { repositories }: Baseline): Promise<string[]> {
  const now: Unsaved = { found: [], buildOutput: [], repositories: [] };
  await findUnsaved(job, now, (git) => repositories.some(({ root }) => root === git.root));
  return now.found.map(({ path }) => path).filter((path) => !path.endsWith("/.git"));
}

/** Other branches come back if they were deleted. One that has only moved may have moved in another worktree. */
async function gitTarget(git: Git, start: Start, contents: Contents, rewind: boolean): Promise<SavedRepository> {
  const { index, packs = [] } = contents.repositories.find(({ root }) => root === git.root) ?? {};
  const now = await git.refs();
  const refs = Object.entries(start.refs)
    .filter(([ref]) => !now.has(ref) && !(rewind && ref === start.branch))
    .map(([ref, tip]) => ({ ref, tip }));
  return {
    root: git.root,
    index,
    packs,
    branch: rewind ? start.branch : undefined,
    refs: rewind ? [...refs, { ref: start.branch ?? "HEAD", tip: start.head }] : refs,
    stashes: start.stashes,
    stashOrder: start.stashes.map(({ tip }) => tip),
  };
}

/**
 * The state to go back to. Without `rewind`, that is what the checkpoint holds and the committed files that are gone.
 * With it, also every other file is as it was, and what has arisen since is absent.
 */
export async function checkpointTarget(
  job: Job,
  contents: Contents,
  baseline: Baseline,
  rewind: boolean,
): Promise<Target> {
  const entries: Entry[] = contents.entries.filter(({ type }) => rewind || type !== "absent");
  const unsavedThen = new Set(contents.entries.map(({ path }) => path));
  const leftOut = new Set(baseline.leftOut);
  const isOpen = (path: string): boolean =>
    !unsavedThen.has(path) &&
    !isCovered(path, leftOut) &&
    job.workspace.some((root) => path !== root && isWithin(path, root));
  const changed = new Set(rewind ? await unsavedNow(job, baseline) : []);
  const committed = new Set<string>();
  const repositories: SavedRepository[] = [];
  const obstacles: Obstacle[] = [];

  for (const start of baseline.repositories) {
    const git = gitAt(job, start.root);
    if (!git || (start.head && !(await git.has(start.head)))) {
      obstacles.push({ path: start.root, reason: "its git history is gone, and a checkpoint does not hold that" });
      // What was committed can no longer be told from what is new.
      for (const path of changed) if (isWithin(path, start.root)) changed.delete(path);
      continue;
    }
    for (const path of rewind ? await committedSince(git, start.head) : []) changed.add(path);
    const { all, files } = await pathsOfCommit(git, start.head);
    for (const path of all) committed.add(path);
    const differing = files.filter((path) => (changed.has(path) || !inspect(path)) && isOpen(path));
    const checkedOut = await checkOut(job, git, start.head ?? "", differing);
    for (const entry of checkedOut.entries) entries.push(entry);
    for (const obstacle of checkedOut.obstacles) obstacles.push(obstacle);
    repositories.push(await gitTarget(git, start, contents, rewind));
  }

  const folders = new Set([...committed, ...unsavedThen, ...leftOut].flatMap((path) => [...foldersAbove(path)]));
  for (const path of changed) {
    const isAsItWas = folders.has(path) && inspect(path)?.isDirectory();
    if (isOpen(path) && !committed.has(path) && !isAsItWas) entries.push({ type: "absent", path });
  }
  return { entries, parents: contents.parents, repositories, obstacles };
}
