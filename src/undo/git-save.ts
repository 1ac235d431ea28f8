// Saves a repository's index, refs and stashes. The objects behind them are copied out as packs, so that they
// outlive `git gc` while nothing in the repository changes.
import { chmodSync, mkdirSync, renameSync, writeFileSync } from "node:fs";
import { join, nameOf } from "../engine/paths.ts";
import { inspect, pathsIn } from "./disk.ts";
import type { SavedRepository } from "./format.ts";
import type { Git } from "./git.ts";
import type { Job } from "./job.ts";

export interface GitAtRisk {
  readonly index: boolean;
  /** The branch that is checked out, where another is about to be. */
  readonly branch?: string;
  /** `to` is a commit that the ref will still lead to. */
  readonly refs: readonly { readonly ref: string; readonly tip?: string; readonly to?: string }[];
  readonly stashes: readonly string[];
}

/** What goes with an index: a merge, rebase or cherry-pick in progress, and the shared half of a split index. */
const INDEX_COMPANIONS =
  /^(?:MERGE_(?:HEAD|MSG|MODE)|(?:CHERRY_PICK|REVERT|REBASE)_HEAD|SQUASH_MSG|rebase-(?:merge|apply)|sequencer|sharedindex\.\w+)$/;

export const companionsOfIndex = ({ gitDir }: Git): string[] =>
  pathsIn(gitDir).filter((path) => INDEX_COMPANIONS.test(nameOf(path)));

const LIST_OBJECTS = ["rev-list", "--objects", "--no-object-names"];

function stagedObjects(git: Git, head: string | undefined): Promise<Buffer> {
  const committed = head ? [`^${head}^{tree}`] : [];
  return git.run([...LIST_OBJECTS, "--single-worktree", "--indexed-objects", ...committed]);
}

async function objectsOnlyBehind(git: Git, { refs, stashes }: GitAtRisk): Promise<Buffer> {
  const tips = [...refs.flatMap(({ tip }) => tip ?? []), ...stashes];
  if (tips.length === 0) return Buffer.alloc(0);
  const going = new Set(refs.map(({ ref }) => ref));
  const staying = [...(await git.refs())].flatMap(([ref, tip]) => (going.has(ref) ? [] : [tip]));
  const kept = [...staying, ...refs.flatMap(({ to }) => to ?? [])];
  const input = [...tips, ...kept.map((tip) => `^${tip}`), ""].join("\n");
  return git.run([...LIST_OBJECTS, "--stdin"], { input });
}

async function savePack(job: Job, git: Git, objects: Buffer): Promise<string[]> {
  if (objects.length === 0) return [];
  using scratch = job.blobs.draft();
  // Git writes a pack in its object folder first. So it gets one in the store, which borrows from the repository's.
  mkdirSync(`${scratch.path}/info`, { recursive: true, mode: 0o700 });
  writeFileSync(`${scratch.path}/info/alternates`, `${join(git.commonDir, "objects")}\n`);
  // One thread gives the same bytes for the same objects, so that a repeat costs no disk.
  const args = ["pack-objects", "--quiet", "--threads=1", "--compression=1", `${scratch.path}/saved`];
  const names = String(await git.run(args, { input: objects, env: { GIT_OBJECT_DIRECTORY: scratch.path } }));
  const packs: string[] = [];
  for (const name of names.trim().split("\n")) {
    using draft = job.blobs.draft();
    renameSync(`${scratch.path}/saved-${name}.pack`, draft.path);
    chmodSync(draft.path, 0o600);
    const { blob, size } = await job.blobs.keep(draft, job.budget);
    job.budget.spend(size);
    packs.push(blob);
  }
  return packs;
}

async function saveIndex(job: Job, git: Git): Promise<SavedRepository["index"]> {
  const path = join(git.gitDir, "index");
  const stats = inspect(path);
  if (!stats) return undefined;
  const { blob } = await job.blobs.putFile(path, stats, job.budget);
  return { blob, modified: stats.mtimeMs, head: await git.head() };
}

export async function saveRepository(job: Job, git: Git, atRisk: GitAtRisk): Promise<SavedRepository> {
  const index = atRisk.index ? await saveIndex(job, git) : undefined;
  const lists = await Promise.all([index ? stagedObjects(git, index.head) : [], objectsOnlyBehind(git, atRisk)]);
  const listed = atRisk.stashes.length > 0 ? await git.stashes() : [];
  const wanted = new Set(atRisk.stashes);
  const unlisted = [...wanted.difference(new Set(listed.map(({ tip }) => tip)))].map((tip) => ({ tip }));
  return {
    root: git.root,
    index,
    branch: atRisk.branch,
    refs: atRisk.refs.map(({ ref, tip }) => ({ ref, tip })),
    stashes: [...unlisted, ...listed.filter(({ tip }) => wanted.has(tip)).reverse()],
    stashOrder: listed.map(({ tip }) => tip).reverse(),
    packs: await savePack(job, git, Buffer.concat(lists.flat())),
  };
}
