import { type Backup, listBackups, readBackup } from "../store/backups.ts";
import type { Caller } from "../store/caller.ts";
import { readExactText } from "../store/changes.ts";
import { sha256 } from "../store/hash.ts";
import { realPath } from "../store/real-path.ts";
import { LABEL, writeChanges } from "./apply.ts";
import { type FileChange, planEdits, type ServerFile } from "./documents/file.ts";
import { locateSource, parseTarget } from "./source.ts";
import type { Target } from "./targets.ts";

type Saved = Backup["files"][number];

export interface RestoreChange extends FileChange {
  /** How it differs from putting the saved bytes back. */
  readonly note?: string;
}

export interface RestorePlan {
  readonly backup: Backup;
  readonly changes: readonly RestoreChange[];
}

function filesFor(backup: Backup, targets?: readonly Target[]): Saved[] {
  const paths = targets && new Set(targets.map(({ path }) => realPath(path)));
  return backup.label.startsWith(LABEL) ? backup.files.filter(({ path }) => paths?.has(realPath(path)) ?? true) : [];
}

/** Newest first, each with only the files of those targets. */
export const listSyncBackups = (caller: Caller, targets?: readonly Target[]): Backup[] =>
  listBackups(caller)
    .map((backup) => ({ ...backup, files: filesFor(backup, targets) }))
    .filter(({ files }) => files.length > 0);

function planFile(caller: Caller, { path, text, mode, writtenHash, parts = [] }: Saved): RestoreChange | undefined {
  const before = readExactText(path);
  if (before === text) return undefined;
  const whole = { path, before, after: text, mode, parts };
  if (before === undefined || sha256(before) === writtenHash) return whole;
  const target = locateSource(caller, path);
  let now: ServerFile;
  try {
    now = parseTarget(target, before);
  } catch {
    return { ...whole, note: "It no longer parses, so the whole file is put back." };
  }
  const then = parseTarget(target, text);
  const edits = new Map(parts.map((name) => [name, then.servers.get(name)]));
  const change = planEdits(now, edits, { dropEmptySection: !then.hasSection });
  return change && { ...change, note: `It has changed since, so only these go back: ${change.parts.join(", ")}.` };
}

/** By default the newest backup of those targets. */
export function planSyncRestore(
  caller: Caller,
  { id, targets }: { id?: string; targets?: readonly Target[] },
): RestorePlan {
  const backup = id === undefined ? listSyncBackups(caller, targets)[0] : readBackup(caller, id);
  const files = backup ? filesFor(backup, targets) : [];
  if (!backup || files.length === 0) {
    const of = targets ? ` of ${targets.map(({ name }) => name).join(" or ")}` : "";
    throw new Error(`${id === undefined ? "There is no" : `${id} is not an`} MCP backup${of}.`);
  }
  return { backup, changes: files.flatMap((file) => planFile(caller, file) ?? []) };
}

export const applySyncRestore = (caller: Caller, { backup, changes }: RestorePlan): Promise<Backup | undefined> =>
  writeChanges(caller, `restored backup ${backup.id}`, changes);
