// The list of snapshots. A snapshot exists from the moment its record appears, after all that it refers to.
import { randomInt } from "node:crypto";
import { existsSync, rmSync, writeFileSync } from "node:fs";
import { isWithin } from "../engine/paths.ts";
import type { Caller } from "../store/caller.ts";
import { listFolder, makePrivateFolder, writePrivate } from "../store/private-files.ts";
import { readState, requireState, writeState } from "../store/state-file.ts";
import { Blobs } from "./blobs.ts";
import { CONTENTS_FORMAT, type Contents, isFile, type Snapshot, SNAPSHOT_FORMAT, SNAPSHOT_ID } from "./format.ts";
import type { Job } from "./job.ts";
import { storePath } from "./scope.ts";

const MOST_TITLE = 300;

export type Label = Pick<Snapshot, "kind" | "title" | "agent" | "conversation" | "onlyCopy" | "start" | "undoes">;

/** A snapshot in the making. Until it is disposed, a sweep leaves alone each blob that is written or claimed. */
export interface Draft extends Disposable {
  commit(label: Label, contents: Contents): Promise<Snapshot>;
}

export const recordPath = (caller: Caller, id: string): string => storePath(caller, "snapshots", `${id}.json`);

/** Sorts by time. */
const idAt = (time: number): string => time.toString(36).padStart(8, "0") + randomInt(36 ** 3, 36 ** 4).toString(36);

export const serialise = (contents: Contents): Buffer =>
  Buffer.from(JSON.stringify({ version: CONTENTS_FORMAT.version, ...contents }));

async function redactTitle({ caller, workspace }: Job, title: string): Promise<string> {
  const { loadRedactor } = await import("../store/redact/redactor.ts");
  const redacted = (await loadRedactor(caller, workspace)).text(title);
  return redacted.length > MOST_TITLE ? `${redacted.slice(0, MOST_TITLE)}…` : redacted;
}

export function beginSnapshot(job: Job): Draft {
  const time = Date.now();
  const id = idAt(time);
  const lease = storePath(job.caller, "writing", id);
  makePrivateFolder(job.blobs.folder);
  makePrivateFolder(storePath(job.caller, "writing"));
  writeFileSync(lease, "", { mode: 0o600 });
  return {
    async commit(label, contents) {
      const snapshot: Snapshot = {
        ...label,
        id,
        time,
        title: label.kind === "action" ? await redactTitle(job, label.title) : label.title,
        workspace: [...job.workspace],
        files: contents.entries.filter((entry) => isFile(entry) || entry.type === "link").length,
        bytes: contents.entries.reduce((sum, entry) => sum + (isFile(entry) ? entry.size : 0), 0),
        contents: job.blobs.putBytes(serialise(contents)).blob,
      };
      writeState(recordPath(job.caller, id), SNAPSHOT_FORMAT, snapshot, { durable: false });
      return snapshot;
    },
    [Symbol.dispose]: () => rmSync(lease, { force: true }),
  };
}

/** Newest first. */
export const snapshotIds = (caller: Caller): string[] =>
  listFolder(storePath(caller, "snapshots"))
    .map((name) => name.replace(/\.json$/, ""))
    .filter((id) => SNAPSHOT_ID.test(id))
    .reverse();

/** Throws when its record is damaged. */
export const findSnapshot = (caller: Caller, id: string): Snapshot | undefined =>
  SNAPSHOT_ID.test(id) ? requireState(recordPath(caller, id), SNAPSHOT_FORMAT) : undefined;

function concerns({ workspace }: Snapshot, folders: readonly string[]): boolean {
  if (workspace.length === 0) return folders.length === 0;
  return workspace.some((root) => folders.some((folder) => isWithin(folder, root) || isWithin(root, folder)));
}

/** Newest first, read as they are asked for. Without a workspace, those of all workspaces. */
export function* listSnapshots(caller: Caller, workspace?: readonly string[]): Generator<Snapshot, undefined> {
  for (const id of snapshotIds(caller)) {
    const snapshot = readState(recordPath(caller, id), SNAPSHOT_FORMAT).value;
    if (snapshot && (!workspace || concerns(snapshot, workspace))) yield snapshot;
  }
}

export function contentsOf(caller: Caller, { id, contents }: Snapshot): Contents {
  try {
    const found = requireState(new Blobs(storePath(caller, "blobs")).pathOf(contents), CONTENTS_FORMAT);
    if (found) return found;
  } catch (cause) {
    throw new Error(`Snapshot ${id} is damaged: its list of files cannot be read.`, { cause });
  }
  throw new Error(`Snapshot ${id} has just been removed.`);
}

export const isUndone = (caller: Caller, id: string): boolean =>
  SNAPSHOT_ID.test(id) && existsSync(storePath(caller, "undone", id));

/** Undoing an undo puts the loss that it mended back in line, and so on down the chain. */
export function markUndone(caller: Caller, id: string, undone = true): void {
  const mark = storePath(caller, "undone", id);
  if (undone) writePrivate(mark, "", { durable: false });
  else rmSync(mark, { force: true });
  const earlier = readState(recordPath(caller, id), SNAPSHOT_FORMAT).value?.undoes ?? [];
  for (const other of earlier) markUndone(caller, other, !undone);
}
