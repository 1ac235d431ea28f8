import { isUnapprovedMemory } from "../memory/files.ts";
import { sha256 } from "../store/hash.ts";
import { Budget, MEGABYTE } from "./budget.ts";
import { capture, parentsOf } from "./capture.ts";
import { beginSnapshot, contentsOf, serialise } from "./catalog.ts";
import { identityOf, stateOf } from "./disk.ts";
import type { Baseline, Contents, Entry, SavedRepository, Snapshot } from "./format.ts";
import { saveRepository } from "./git-save.ts";
import type { Git } from "./git.ts";
import { type Job, startJob } from "./job.ts";
import { loadLimits } from "./limits.ts";
import type { UndoScope } from "./scope.ts";
import type { SnapshotRequest } from "./snapshot.ts";
import type { Found } from "./survey.ts";
import { findUnsaved, type Unsaved } from "./unsaved.ts";

/** One file may take this share of a checkpoint's limit, so that a dump or a video does not crowd out the rest. */
const SHARE_OF_ONE_FILE = 1 / 4;
/** Finding the files may take this share of the time; the rest is for saving them. */
const SHARE_OF_LISTING = 2 / 3;
/** A file's times can stay the same over two writes as close together as this. */
const CLOCK_GRAIN_MS = 2000;

export interface CheckpointRequest extends SnapshotRequest {
  /** The conversation's newest checkpoint. Files that have not changed since are not read again. */
  readonly previous?: Snapshot;
  readonly start?: boolean;
}

interface Stock extends Pick<Baseline, "complete" | "repositories"> {
  readonly unsaved: Unsaved;
  readonly indexes: SavedRepository[];
}

async function describe(git: Git): Promise<Baseline["repositories"][number]> {
  const [head, branch, refs, stashes] = await Promise.all([git.head(), git.branch(), git.refs(), git.stashes()]);
  const own = [...refs].filter(([ref]) => /^refs\/(?:heads|tags)\//.test(ref));
  return { root: git.root, head, branch, refs: Object.fromEntries(own), stashes: stashes.toReversed() };
}

async function takeStock(job: Job): Promise<Stock> {
  const unsaved: Unsaved = { found: [], buildOutput: [], repositories: [] };
  const stock: Stock = { unsaved, complete: false, repositories: [], indexes: [] };
  try {
    await findUnsaved(job, unsaved);
    for (const git of unsaved.repositories) {
      const saving = saveRepository(job, git, { index: true, refs: [], stashes: [] });
      const [described, saved] = await Promise.all([describe(git), saving]);
      stock.repositories.push(described);
      stock.indexes.push(saved);
    }
    return { ...stock, complete: true };
  } catch {
    // Out of time, or git failed: what has been found is still worth saving.
    return stock;
  }
}

function unchangedSince(job: Job, previous: Contents | undefined): (item: Found) => Entry | undefined {
  const earlier = new Map(previous?.entries.map((entry) => [entry.path, entry]));
  return ({ path, stats }) => {
    const entry = earlier.get(path);
    if (!stats || entry?.type !== "file" || previous?.baseline?.stamps[path]?.state !== stateOf(stats))
      return undefined;
    return job.blobs.claim(entry) ? entry : undefined;
  };
}

/** Small files first, as they are most likely to be someone's work. What does not fit or cannot be read is left out. */
async function saveWhatFits(job: Job, found: readonly Found[], previous?: Contents): Promise<Map<string, Entry>> {
  const bytesOf = ({ stats }: Found): number => (stats?.isFile() ? stats.size : 0);
  const largest = job.budget.bytesLeft * SHARE_OF_ONE_FILE;
  const unchanged = unchangedSince(job, previous);
  const saved = new Map<string, Entry>();
  for (const item of found.toSorted((one, other) => bytesOf(one) - bytesOf(other))) {
    if (bytesOf(item) > Math.min(largest, job.budget.bytesLeft) || performance.now() > job.budget.deadline) break;
    job.budget.spend(bytesOf(item));
    const entry = unchanged(item) ?? (await capture(job, item).catch(() => undefined));
    if (entry) saved.set(item.path, entry);
  }
  return saved;
}

function stampsOf(found: readonly Found[], startedAt: number): Baseline["stamps"] {
  const stamps: Baseline["stamps"] = {};
  for (const { path, stats } of found) {
    if (!stats?.isFile()) continue;
    const settled = stats.ctimeMs < startedAt - CLOCK_GRAIN_MS;
    stamps[path] = { identity: identityOf(stats), state: settled ? stateOf(stats) : undefined };
  }
  return stamps;
}

/** Saves the workspace's unsaved files and its index. Gives back `previous` when nothing has changed since. */
export async function takeCheckpoint(scope: UndoScope, request: CheckpointRequest): Promise<Snapshot> {
  const { deadline, previous, ...label } = request;
  const startedAt = Date.now();
  const mostBytes = loadLimits(scope.caller).checkpointMegabytes * MEGABYTE;
  const listingEnds = performance.now() + (deadline - performance.now()) * SHARE_OF_LISTING;
  const job = startJob(scope, new Budget(deadline, mostBytes));
  using draft = beginSnapshot(job);
  const { unsaved, indexes, ...known } = await takeStock(startJob(scope, new Budget(listingEnds, mostBytes)));
  const keepable = unsaved.found.filter(
    ({ path, stats }) => !stats?.isFile() || !isUnapprovedMemory(scope.caller, scope.workspace, path),
  );
  const saved = await saveWhatFits(job, keepable, previous && contentsOf(scope.caller, previous));
  const entries = [...saved.values()];
  const leftOut = [...unsaved.buildOutput, ...unsaved.found.flatMap(({ path }) => (saved.has(path) ? [] : [path]))];
  const baseline = { ...known, leftOut, stamps: stampsOf(unsaved.found, startedAt) };
  const contents = { entries, parents: parentsOf(entries), repositories: indexes, baseline };
  if (previous?.contents === sha256(serialise(contents))) return previous;
  return await draft.commit({ ...label, kind: "checkpoint", onlyCopy: true }, contents);
}
