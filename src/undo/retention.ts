// Removes old snapshots, then the blobs that none refers to. It takes no lock that a hook could wait for.
import { renameSync, rmSync, statSync } from "node:fs";
import { join } from "node:path";
import type { Caller } from "../store/caller.ts";
import { unlessMissing } from "../store/errors.ts";
import { withLock } from "../store/lock.ts";
import { listFolder, writePrivate } from "../store/private-files.ts";
import { readState } from "../store/state-file.ts";
import { DOOMED } from "./blobs.ts";
import { MEGABYTE } from "./budget.ts";
import { recordPath, snapshotIds } from "./catalog.ts";
import { blobsOf, CONTENTS_FORMAT, type Snapshot, SNAPSHOT_FORMAT } from "./format.ts";
import { loadLimits } from "./limits.ts";
import { storePath } from "./scope.ts";

const MINUTE = 60_000;
const HOUR = 60 * MINUTE;
const DAY = 24 * HOUR;
const SWEEP_EVERY_MS = 10 * MINUTE;
/** No hook is held this long, so a snapshot that has been in the making for longer has crashed. */
const ABANDONED_AFTER_MS = HOUR;
const CLOCK_GRAIN_MS = 2000;
/** Checkpoints come often, and must not push out the snapshots of losses. */
const SHARE_OF_CHECKPOINTS = 1 / 2;

const timeOf = (path: string): number | undefined => statSync(path, { throwIfNoEntry: false })?.mtimeMs;
const filesIn = (folder: string): string[] => listFolder(folder).map((name) => join(folder, name));
const remove = (path: string): void => rmSync(path, { force: true, recursive: true });

/** Removes what is older than the time, and gives the times of the rest. */
function removeOlder(folder: string, time: number): number[] {
  return filesIn(folder).flatMap((path) => {
    const modified = timeOf(path) ?? 0;
    if (modified >= time) return [modified];
    remove(path);
    return [];
  });
}

const isPassing = ({ kind, start }: Snapshot): boolean => kind === "checkpoint" && !start;

/** Those within the age limit, the most valuable first. Of older passing checkpoints, each hour's last one. */
function worthKeeping(snapshots: readonly Snapshot[], now: number, expiry: number): Snapshot[] {
  const recent = snapshots.filter(({ time }) => time >= expiry);
  const slots = Map.groupBy(recent.filter(isPassing), ({ id, time, conversation }) =>
    now - time < HOUR ? id : `${Math.floor(time / HOUR)} ${conversation}`,
  );
  return [...recent.filter((snapshot) => !isPassing(snapshot)), ...slots.values().flatMap((slot) => slot.slice(0, 1))];
}

/** Drops the snapshots that are past a limit, and gives the blobs of the others. Undefined when those cannot be known. */
function dropSnapshots(caller: Caller, now: number, expiry: number, mostBytes: number): Set<string> | undefined {
  const records = snapshotIds(caller).map((id) => ({ id, ...readState(recordPath(caller, id), SNAPSHOT_FORMAT) }));
  if (records.some(({ kind }) => kind === "newer")) return undefined;
  const pathOf = (blob: string): string => storePath(caller, "blobs", blob);
  const sizeOf = (blob: string): number => statSync(pathOf(blob), { throwIfNoEntry: false })?.size ?? 0;
  const [needed, kept, kinds] = [new Set<string>(), new Set<string>(), new Set<string>()];
  const used = { all: 0, checkpoints: 0 };
  const snapshots = records.flatMap(({ value }) => value ?? []);
  for (const snapshot of worthKeeping(snapshots, now, expiry)) {
    const contents = readState(pathOf(snapshot.contents), CONTENTS_FORMAT);
    if (contents.kind === "newer") return undefined;
    if (!contents.value) continue;
    const blobs = new Set([snapshot.contents, ...blobsOf(contents.value)]).difference(needed);
    const bytes = blobs.values().reduce((sum, blob) => sum + sizeOf(blob), 0);
    const asCheckpoint = snapshot.kind === "checkpoint" ? bytes : 0;
    const fits = used.all + bytes <= mostBytes && used.checkpoints + asCheckpoint <= mostBytes * SHARE_OF_CHECKPOINTS;
    // The newest of each kind stays, however large.
    const kind = isPassing(snapshot) ? "passing" : snapshot.kind;
    if (!fits && kinds.has(kind)) continue;
    kinds.add(kind);
    kept.add(snapshot.id);
    used.all += bytes;
    used.checkpoints += asCheckpoint;
    for (const blob of blobs) needed.add(blob);
  }
  for (const { id } of records.filter((record) => !kept.has(record.id))) {
    remove(recordPath(caller, id));
    remove(storePath(caller, "undone", id));
  }
  return needed;
}

/**
 * A snapshot in the making claims a blob by touching it. So a blob is first moved out of reach, and only then is its
 * time read for good: either the claim came before and shows, or it fails and the blob is written anew.
 */
function dropBlob(path: string, unusedSince: number): void {
  const isUnused = (at: string): boolean => (timeOf(at) ?? Infinity) < unusedSince;
  if (!isUnused(path)) return;
  unlessMissing(() => renameSync(path, path + DOOMED));
  if (isUnused(path + DOOMED)) remove(path + DOOMED);
  else unlessMissing(() => renameSync(path + DOOMED, path));
}

function sweepAlone(caller: Caller): void {
  const now = Date.now();
  const { keepDays, keepMegabytes } = loadLimits(caller);
  const expiry = now - keepDays * DAY;
  const folder = storePath(caller, "blobs");
  // Left by a sweep that was killed.
  for (const path of filesIn(folder)) if (path.endsWith(DOOMED)) renameSync(path, path.slice(0, -DOOMED.length));
  // Before the records are read: a snapshot that is finished meanwhile is then seen in one place or the other.
  const inTheMaking = removeOlder(storePath(caller, "writing"), now - ABANDONED_AFTER_MS);
  const needed = dropSnapshots(caller, now, expiry, keepMegabytes * MEGABYTE);
  removeOlder(storePath(caller, "conversations"), expiry);
  if (!needed) return;
  const unusedSince = Math.min(now, ...inTheMaking) - CLOCK_GRAIN_MS;
  for (const name of listFolder(folder)) if (!needed.has(name)) dropBlob(join(folder, name), unusedSince);
}

/** Until the first sweep, the time runs from the first snapshot. */
export function isSweepDue(caller: Caller): boolean {
  const since = timeOf(storePath(caller, "swept")) ?? timeOf(filesIn(storePath(caller, "snapshots"))[0] ?? "");
  return since !== undefined && Math.abs(Date.now() - since) >= SWEEP_EVERY_MS;
}

export async function sweep(caller: Caller): Promise<void> {
  const stamp = storePath(caller, "swept");
  writePrivate(stamp, "", { durable: false });
  await withLock(stamp, () => sweepAlone(caller));
}
