// A checkpoint holds only what was unsaved. The rest of that moment's state follows from the commit it stood on.
import { mkdirSync } from "node:fs";
import { below, fromNative, isWithin, join } from "../engine/paths.ts";
import { capture } from "./capture.ts";
import type { Obstacle } from "./change.ts";
import { foldersAbove, inspect, isCovered, onDisk } from "./disk.ts";
import type { Baseline, Contents, Entry, SavedRepository } from "./format.ts";
import type { Git } from "./git.ts";
import { gitAt, type Job } from "./job.ts";
import { findUnsaved, type Unsaved } from "./unsaved.ts";

type Start = Baseline["repositories"][number];

export interface Target extends Contents {
  readonly obstacles?: readonly Obstacle[];
}

const nulSeparated = (names: readonly string[]): string | Buffer => onDisk(names.map((name) => `${name}\0`).join(""));

/** Stores the files as git would check them out, with their line endings converted. */
async function checkOut(job: Job, git: Git, head: string, paths: readonly string[], obstacles: Obstacle[]) {
  const entries: Entry[] = [];
  if (paths.length === 0) return entries;
  using draft = job.blobs.draft();
  mkdirSync(draft.path, { mode: 0o700 });
  const folder = fromNative(draft.path, job.caller.platform);
  const options = {
    env: { GIT_INDEX_FILE: `${folder}/index` },
    input: nulSeparated(paths.map((path) => below(path, git.root))),
  };
  await git.run(["read-tree", head], { env: options.env });
  await git.run(["checkout-index", `--prefix=${folder}/tree/`, "-z", "--stdin"], options);
  const filters = await git.fields(["check-attr", "--cached", "-z", "--stdin", "filter"], [], options);
  for (const [at, path] of paths.entries()) {
    const filter = filters[3 * at + 2];
    if (filter !== "unspecified" && filter !== "unset") {
      obstacles.push({ path, reason: `it needs git's ${filter} filter; use git restore --source=${head.slice(0, 8)}` });
      continue;
    }
    const copy = `${folder}/tree/${below(path, git.root)}`;
    entries.push({ ...(await capture(job, { path: copy, stats: inspect(copy) })), path });
  }
  return entries;
}

/** Other branches come back if they were deleted. One that has only moved may have moved in another worktree. */
async function gitTarget(git: Git, start: Start, saved: SavedRepository | undefined, rewind: boolean) {
  const now = await git.refs();
  const refs = Object.entries(start.refs)
    .filter(([ref]) => !now.has(ref) && !(rewind && ref === start.branch))
    .map(([ref, tip]) => ({ ref, tip }));
  if (rewind) refs.push(...(start.head ? [{ ref: start.branch ?? "HEAD", tip: start.head }] : []));
  const branch = rewind ? start.branch : undefined;
  return { ...saved, root: git.root, branch, refs, stashes: start.stashes, packs: saved?.packs ?? [] };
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
  const wanted = new Map(
    contents.entries.flatMap((entry) => (rewind || entry.type !== "absent" ? [[entry.path, entry]] : [])),
  );
  const unsavedThen = new Set(contents.entries.map(({ path }) => path));
  const leftOut = new Set(baseline.leftOut);
  const isAccountedFor = (path: string): boolean =>
    unsavedThen.has(path) || isCovered(path, leftOut) || !job.workspace.some((root) => isWithin(path, root));
  const starts = new Map(baseline.repositories.map((start) => [start.root, start]));
  const now: Unsaved = { found: [], buildOutput: [], repositories: [] };
  if (rewind) await findUnsaved(job, now, ({ root }) => starts.has(root));
  const changed = new Set(now.found.map(({ path }) => path).filter((path) => !path.endsWith("/.git")));
  const existed = new Set<string>();
  const repositories: SavedRepository[] = [];
  const obstacles: Obstacle[] = [];

  for (const start of baseline.repositories) {
    const git = gitAt(job, start.root);
    const head = await git?.head();
    if (!git || (start.head && !(await git.has(start.head)))) {
      obstacles.push({ path: start.root, reason: "its git history is gone, and a checkpoint does not hold that" });
      // What was committed can no longer be told from what is new.
      for (const path of changed) if (isWithin(path, start.root)) changed.delete(path);
      continue;
    }
    const tree = start.head ? await git.fields(["ls-tree", "-r", "-z", start.head]) : [];
    const committed = tree.map((line) => ({ line, path: join(git.root, line.slice(line.indexOf("\t") + 1)) }));
    for (const { path } of committed) for (const known of [path, ...foldersAbove(path)]) existed.add(known);
    if (rewind && head && head !== start.head) {
      const listing = start.head ? ["diff-tree", "--no-renames", start.head] : ["ls-tree"];
      for (const path of await git.paths([...listing, "-r", "-z", "--name-only", head])) {
        for (const made of [path, ...foldersAbove(path)]) changed.add(made);
      }
    }
    const sparse = new Set((await git.fields(["ls-files", "-z", "-t"])).filter((line) => line.startsWith("S ")));
    const paths = committed
      .filter(({ line, path }) => !line.startsWith("160000") && !sparse.has(`S ${below(path, git.root)}`))
      .map(({ path }) => path)
      .filter((path) => !isAccountedFor(path) && (changed.has(path) || !inspect(path)));
    for (const entry of await checkOut(job, git, start.head ?? "", paths, obstacles)) wanted.set(entry.path, entry);
    const saved = contents.repositories.find(({ root }) => root === git.root);
    repositories.push(await gitTarget(git, start, saved, rewind));
  }

  for (const path of changed) {
    const isNew = !existed.has(path) && !isAccountedFor(path) && !job.workspace.includes(path);
    if (isNew && typeof contents.parents[path] !== "number") wanted.set(path, { type: "absent", path });
  }
  return { entries: [...wanted.values()], parents: contents.parents, repositories, obstacles };
}
