// Replaces a folder as a whole. The new tree is made beside it, and two renames exchange them. The journal lets the
// next start finish or take back an exchange that was cut off.
import { lstatSync, mkdirSync, renameSync, rmSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import * as z from "zod/mini";
import type { Caller } from "../store/caller.ts";
import { unlessMissing } from "../store/errors.ts";
import { withLock } from "../store/lock.ts";
import { writePrivate } from "../store/private-files.ts";
import { requireState, writeState } from "../store/state-file.ts";
import { hasJournal, journalPath } from "./journal.ts";

const journalSchema = z.object({
  target: z.string(),
  /** A new folder on the same disk. The old tree ends up in it, under its own name. */
  work: z.string(),
  /** `work` stays afterwards, as a backup. */
  keep: z.boolean(),
  /** There is no new tree. */
  removes: z.boolean(),
  /** A file of Belay's own that changes along with the tree. No text removes it. */
  record: z.optional(z.object({ path: z.string(), text: z.optional(z.string()) })),
  /** The new tree is whole, and the renames may have begun. */
  ready: z.boolean(),
});

type Journal = z.infer<typeof journalSchema>;

const FORMAT = { version: 1, schema: journalSchema };

export const exists = (path: string): boolean => unlessMissing(() => lstatSync(path)) !== undefined;

const stagedOf = ({ work }: Journal): string => join(work, ".staged");
const oldOf = ({ work, target }: Journal): string => join(work, basename(target));
const erase = (path: string): void => rmSync(path, { recursive: true, force: true });

function finish(caller: Caller, { work, keep, record }: Journal): void {
  if (record?.text !== undefined) writePrivate(record.path, record.text);
  else if (record) erase(record.path);
  if (!keep) erase(work);
  erase(journalPath(caller));
}

function takeBack(caller: Caller, journal: Journal): void {
  const { target, work } = journal;
  // First, since a ready journal without a staged tree reads as done.
  writeState(journalPath(caller), FORMAT, { ...journal, ready: false });
  if (exists(oldOf(journal))) {
    // Something has made the folder anew in the meantime.
    if (exists(target)) renameSync(target, `${work}-displaced`);
    renameSync(oldOf(journal), target);
  }
  erase(work);
  erase(journalPath(caller));
}

function settle(caller: Caller): string | undefined {
  const journal = requireState(journalPath(caller), FORMAT);
  if (!journal) return undefined;
  const isDone = journal.ready && !exists(journal.removes ? journal.target : stagedOf(journal));
  (isDone ? finish : takeBack)(caller, journal);
  return `A change to ${journal.target} was cut off. ${isDone ? "It is now complete" : "The earlier files are in place"}.`;
}

/** Says what it did, when there was something to do. */
export const recover = async (caller: Caller): Promise<string | undefined> =>
  hasJournal(caller) ? withLock(journalPath(caller), () => settle(caller)) : undefined;

export interface Swap extends Omit<Journal, "ready"> {
  /** Makes the new tree at `staged`. */
  readonly prepare: (staged: string) => Promise<void>;
}

export function swapFolder(caller: Caller, { prepare, ...swap }: Swap): Promise<void> {
  return withLock(journalPath(caller), async () => {
    settle(caller);
    const journal = { ...swap, ready: false };
    const { target, work } = journal;
    if (exists(work)) throw new Error(`${work} is in the way. Nothing was changed.`);
    writeState(journalPath(caller), FORMAT, journal);
    try {
      mkdirSync(work, { recursive: true });
      await prepare(stagedOf(journal));
      mkdirSync(dirname(target), { recursive: true });
      writeState(journalPath(caller), FORMAT, { ...journal, ready: true });
      if (exists(target)) renameSync(target, oldOf(journal));
      if (!journal.removes) renameSync(stagedOf(journal), target);
    } catch (error) {
      takeBack(caller, journal);
      throw error;
    }
    finish(caller, journal);
  });
}
