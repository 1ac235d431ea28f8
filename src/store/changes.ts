// How Belay changes someone's files: plan, show the diff, back up, write atomically, be restorable.
import { isUtf8 } from "node:buffer";
import { chmodSync, mkdirSync, readFileSync, rmdirSync, rmSync, statSync } from "node:fs";
import { dirname, join } from "node:path";
import { readBackup, saveBackup, type Backup } from "./backups.ts";
import { belayHome, type Caller } from "./caller.ts";
import { errorMessage, unlessMissing } from "./errors.ts";
import { sha256 } from "./hash.ts";
import { withLock } from "./lock.ts";
import { replaceFile } from "./private-files.ts";
import { realPath } from "./real-path.ts";

const MAX_BYTES = 64 * 2 ** 20;

/** The texts are exact: a byte order mark and line endings are part of them. */
export interface PlannedChange {
  readonly path: string;
  /** Absent when the file is to be created. */
  readonly before?: string;
  /** Absent when the file is to be removed. */
  readonly after?: string;
  /** For a file that is created; by default 0600. An existing file keeps its mode. */
  readonly mode?: number;
  /** Names the parts of the file that change, so that they alone can be restored once others have written to it. */
  readonly parts?: readonly string[];
}

export interface PlannedRestore extends PlannedChange {
  /** Someone has edited the file since the backup, and restoring takes that edit back too. */
  readonly editedSince: boolean;
}

/** A file's exact text, or undefined when there is none. Throws for a file that could not be written back unharmed. */
export function readExactText(path: string): string | undefined {
  const stats = unlessMissing(() => statSync(path));
  if (!stats) return undefined;
  if (!stats.isFile()) throw new Error(`${path} is not a regular file.`);
  if (stats.size > MAX_BYTES) throw new Error(`${path} is larger than the limit of ${MAX_BYTES / 2 ** 20} MiB.`);
  const bytes = readFileSync(path);
  if (!isUtf8(bytes)) throw new Error(`${path} is not UTF-8 text. Save it as UTF-8 and try again.`);
  return bytes.toString();
}

/** Plans what `edit` makes of the file's text, where undefined stands for no file. Undefined when nothing changes. */
export function planChange(
  path: string,
  edit: (before: string | undefined) => string | undefined,
  mode?: number,
): PlannedChange | undefined {
  const before = readExactText(path);
  const after = edit(before);
  return after === before ? undefined : { path, before, after, mode };
}

interface Write extends PlannedChange {
  readonly target: string;
  readonly mode: number;
}

function assertUnchanged({ path, before }: PlannedChange): void {
  if (readExactText(path) !== before) throw new Error(`${path} has changed since this was planned. Try again.`);
}

function prepare(change: PlannedChange): Write {
  assertUnchanged(change);
  const target = realPath(change.path);
  const mode = (unlessMissing(() => statSync(target).mode) ?? change.mode ?? 0o600) & 0o7777;
  if ((mode & 0o200) === 0) throw new Error(`${change.path} is read-only.`);
  return { ...change, target, mode };
}

function put({ target, mode }: Write, text: string | undefined): void {
  if (text === undefined) return rmSync(target, { force: true });
  replaceFile(target, text, { mode });
  chmodSync(target, mode);
}

/** Makes the write, and adds the way back from each part of it to `undo`. */
function perform(write: Write, undo: (() => void)[]): void {
  assertUnchanged(write);
  const missing: string[] = [];
  for (let at = dirname(write.target); !unlessMissing(() => statSync(at)) && at !== dirname(at); at = dirname(at)) {
    missing.unshift(at);
  }
  for (const folder of missing) {
    mkdirSync(folder);
    undo.push(() => rmdirSync(folder));
  }
  put(write, write.after);
  undo.push(() => put(write, write.before));
}

function performAll(writes: readonly Write[], backup: Backup): void {
  const undo: (() => void)[] = [];
  for (const write of writes) {
    try {
      perform(write, undo);
    } catch (cause) {
      const stuck = undo.reverse().flatMap((step) => {
        try {
          step();
          return [];
        } catch (error) {
          return [errorMessage(error)];
        }
      });
      const outcome =
        stuck.length === 0
          ? "No file was changed."
          : `Not everything could be put back (${stuck.join("; ")}). Backup ${backup.id} holds the earlier files.`;
      throw new Error(`Could not write ${write.path}: ${errorMessage(cause)}\n${outcome}`, { cause });
    }
  }
}

/**
 * Backs the files up, then makes all of the changes or none. Links are followed and left in place.
 * `label` says what the change was for, in `listBackups`. Undefined when there was nothing to change.
 */
export async function applyChanges(
  caller: Caller,
  label: string,
  changes: readonly PlannedChange[],
): Promise<Backup | undefined> {
  const wanted = changes.filter(({ before, after }) => before !== after);
  if (wanted.length === 0) return undefined;
  return withLock(join(belayHome(caller), "backups"), () => {
    const writes = new Map<string, Write>();
    for (const write of wanted.map(prepare)) {
      const twin = writes.get(write.target);
      if (twin && twin.after !== write.after) {
        throw new Error(`${twin.path} and ${write.path} are one file, and would need different contents.`);
      }
      writes.set(write.target, write);
    }
    const backup = saveBackup(caller, label, [...writes.values()]);
    performAll([...writes.values()], backup);
    return backup;
  });
}

/** The changes that bring a backup's files back. Applying them makes a backup of its own. */
export function planRestore(caller: Caller, id: string): PlannedRestore[] {
  return readBackup(caller, id).files.flatMap(({ path, text, mode, writtenHash }) => {
    const change = planChange(path, () => text, mode);
    const hash = change?.before === undefined ? undefined : sha256(change.before);
    return change ? [{ ...change, editedSince: hash !== writtenHash }] : [];
  });
}
