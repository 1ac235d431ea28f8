import { accessSync, constants, existsSync, realpathSync, statfsSync } from "node:fs";
import { dirname } from "node:path";
import { fromNative, join, nameOf, parentOf } from "../engine/paths.ts";
import type { AtRisk, RepositoryAtRisk } from "../engine/verdict.ts";
import { unlessMissing } from "../store/errors.ts";
import { Budget, LimitError, MEGABYTE } from "./budget.ts";
import { capture, parentsOf } from "./capture.ts";
import { beginSnapshot } from "./catalog.ts";
import { findCommitted } from "./committed.ts";
import { isCovered, onDisk } from "./disk.ts";
import { explainFailure } from "./failure.ts";
import type { Entry, SavedRepository } from "./format.ts";
import { companionsOfIndex, type GitAtRisk, saveRepository } from "./git-save.ts";
import type { Git } from "./git.ts";
import { gitAt, type Job, startJob } from "./job.ts";
import { loadLimits } from "./limits.ts";
import type { UndoScope } from "./scope.ts";
import { type Found, survey } from "./survey.ts";

/** Up to here committed files are copied too, which spares starting git and outlasts the repository. */
const FEW_FILES = 2000;
const FEW_BYTES = 64 * MEGABYTE;
const GLANCE_MS = 30;
const QUICK_FILES = 200;
const QUICK_BYTES = 8 * MEGABYTE;

export interface SnapshotRequest {
  /** The command or tool call, unredacted. */
  readonly title: string;
  readonly agent?: string;
  readonly conversation?: string;
  /** On the `performance.now()` clock. */
  readonly deadline: number;
  /** Saves paths that do not exist yet too, so that a restore removes them. */
  readonly evenIfAbsent?: boolean;
}

export type SnapshotResult =
  | { readonly kind: "saved"; readonly id: string }
  /** All that is at risk is build output, or does not exist. */
  | { readonly kind: "nothing" }
  /** `reason` completes "There is no undo: …". */
  | { readonly kind: "failed"; readonly reason: string };

interface Inventory {
  readonly found: readonly Found[];
  readonly committed: ReadonlyMap<string, Entry>;
  /** The files whose bytes must be stored. */
  readonly toStore: readonly Found[];
  readonly repositories: readonly (readonly [Git, RepositoryAtRisk])[];
}

const sizeOf = (found: readonly Found[]): number => found.reduce((sum, { stats }) => sum + (stats?.size ?? 0), 0);

const startSaving = (scope: UndoScope, deadline: number): Job =>
  startJob(scope, new Budget(deadline, loadLimits(scope.caller).snapshotMegabytes * MEGABYTE));

/** A restore takes any link above an entry for one that was put in the way, so none may be there from the start. */
function withRealParent({ caller }: Job, path: string): string {
  const parent = unlessMissing(() => realpathSync.native(parentOf(path)));
  return parent ? join(fromNative(parent, caller.platform), nameOf(path)) : path;
}

async function takeInventory(job: Job, atRisk: AtRisk): Promise<Inventory> {
  const roots = new Set(atRisk.paths.map((path) => withRealParent(job, path)));
  const repositories = atRisk.repositories.flatMap((repository) => {
    const git = gitAt(job, repository.root);
    // A git folder that is itself at risk is saved as files.
    return git && !isCovered(git.commonDir, roots) ? [[git, repository] as const] : [];
  });
  const companions = repositories.flatMap(([git, { index }]) => (index ? companionsOfIndex(git) : []));
  const { found } = await survey(job, [...roots, ...companions]);
  const files = found.filter(({ stats }) => stats?.isFile());
  const few = files.length <= FEW_FILES && sizeOf(files) <= Math.min(FEW_BYTES, job.budget.bytesLeft);
  const losingCommits = repositories.flatMap(([git, { refs }]) => (refs.length > 0 ? [git.commonDir] : []));
  const committed = few ? new Map() : await findCommitted(job, files, roots.union(new Set(losingCommits)));
  const toStore = files.filter(({ path }) => !committed.has(path));
  job.budget.spend(sizeOf(toStore));
  return { found, committed, toStore, repositories };
}

/** `HEAD` stands for the branch that is checked out, which then is also to be checked out again. */
async function resolveRefs(git: Git, { index, refs }: RepositoryAtRisk): Promise<GitAtRisk> {
  const isStash = ({ ref }: { readonly ref: string }): boolean => ref.startsWith("stash@{");
  const head = refs.some(({ ref }) => ref === "HEAD") ? await git.branch() : undefined;
  return {
    index,
    branch: head,
    refs: refs
      .filter((item) => !isStash(item))
      .map((item) => (item.ref === "HEAD" && head ? { ...item, ref: head } : item)),
    stashes: refs.filter(isStash).map(({ tip }) => tip),
  };
}

/** Saves what an action is about to destroy. When this returns, the snapshot is complete. It never throws. */
export async function takeSnapshot(
  scope: UndoScope,
  atRisk: AtRisk,
  request: SnapshotRequest,
): Promise<SnapshotResult> {
  const { deadline, evenIfAbsent, ...label } = request;
  try {
    const job = startSaving(scope, deadline);
    const inventory = await takeInventory(job, atRisk);
    const isEmpty = inventory.repositories.length === 0 && !inventory.found.some(({ stats }) => stats);
    if (isEmpty && !evenIfAbsent) return { kind: "nothing" };
    // Finding out by trying would leave the person with a full disk.
    checkRoom(job.blobs.folder, sizeOf(inventory.toStore));
    using draft = beginSnapshot(job);
    const entries: Entry[] = [];
    for (const item of inventory.found) entries.push(inventory.committed.get(item.path) ?? (await capture(job, item)));
    const repositories: SavedRepository[] = [];
    for (const [git, risk] of inventory.repositories) {
      repositories.push(await saveRepository(job, git, await resolveRefs(git, risk)));
    }
    const contents = { entries, parents: parentsOf(entries), repositories };
    const { id } = await draft.commit({ ...label, kind: "action", onlyCopy: atRisk.onlyCopy }, contents);
    return { kind: "saved", id };
  } catch (error) {
    return { kind: "failed", reason: explainFailure(error) };
  }
}

function checkRoom(folder: string, bytes: number): void {
  if (!existsSync(folder) && dirname(folder) !== folder) return checkRoom(dirname(folder), bytes);
  accessSync(folder, constants.W_OK);
  const { bavail, bsize } = statfsSync(folder);
  if (bavail * bsize < bytes) throw new LimitError("the disk that holds Belay's folder has too little room");
}

/** Why a snapshot would fail, as far as can be told without writing anything. */
export async function whyNoUndo(scope: UndoScope, atRisk: AtRisk, deadline: number): Promise<string | undefined> {
  try {
    const job = startSaving(scope, deadline);
    const { toStore } = await takeInventory(job, atRisk);
    for (const { path } of toStore) accessSync(onDisk(path), constants.R_OK);
    checkRoom(job.blobs.folder, sizeOf(toStore));
    return undefined;
  } catch (error) {
    return explainFailure(error);
  }
}

/** Whether saving would take more than a moment. It looks at sizes only, and stops as soon as it knows. */
export async function isLarge(scope: UndoScope, { paths }: AtRisk): Promise<boolean> {
  try {
    const { found } = await survey(startJob(scope, new Budget(performance.now() + GLANCE_MS)), paths);
    return found.length > QUICK_FILES || sizeOf(found) > QUICK_BYTES;
  } catch {
    return true;
  }
}
