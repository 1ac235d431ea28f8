import { isRestricted } from "../guard/windows.ts";
import { visible } from "../store/hidden-text.ts";
import { advisoryBlock, recordLine } from "./advisory.ts";
import { approvedRecords } from "./catalog.ts";
import { readHandoff, type Handoff } from "./handoff.ts";
import { updateLedger } from "./ledger.ts";
import { readMemoryMode } from "./mode.ts";
import type { MemoryScope } from "./places.ts";
import type { KnownRecord } from "./record.ts";
import { sessionNotes } from "./session.ts";

const MAX_RECALLED_LENGTH = 4000;
const UNREVIEWED = "this conversation, not reviewed";

function assertReadable(scope: MemoryScope): void {
  if (readMemoryMode(scope) === "off") throw new Error("The person has turned memory off here.");
  if (isRestricted(scope.caller, scope.root)) throw new Error("The folder is open in Restricted Mode.");
}

function scoreOf({ title, tags, body }: KnownRecord, words: readonly string[]): number {
  const found = (text: string): number => {
    const folded = text.toLowerCase();
    return words.filter((word) => folded.includes(word)).length;
  };
  return 3 * found(title) + 2 * found(tags.join(" ")) + found(body);
}

export interface RecallOptions {
  readonly limit?: number;
  /** Also searches what this conversation noted in `session` mode. */
  readonly conversation?: string;
}

/** The approved records that match best, by keyword. Each that is found ranks higher in later digests. */
export async function recall(scope: MemoryScope, query: string, options: RecallOptions = {}): Promise<KnownRecord[]> {
  const { limit = 5, conversation } = options;
  assertReadable(scope);
  const words = [...new Set(query.toLowerCase().match(/[\p{L}\p{M}\p{N}_]+/gu))].slice(0, 50);
  if (words.length === 0) throw new Error("Give at least one word to look for.");
  const notes = conversation === undefined ? [] : sessionNotes(scope.caller, conversation);
  const found = [
    ...notes.map((note) => ({ ...note, file: "", source: UNREVIEWED, hits: 0 })),
    ...(await approvedRecords(scope)),
  ]
    .filter(({ status }) => status !== "archived")
    .map((record) => ({ record, score: words.includes(record.id) ? Infinity : scoreOf(record, words) }))
    .filter(({ score }) => score > 0)
    .sort((a, b) => b.score - a.score || b.record.confirmedAt - a.record.confirmedAt)
    .slice(0, limit)
    .map(({ record }) => record);
  const count = (): Promise<void> =>
    updateLedger(scope, ({ records }) => {
      for (const { id, file } of found) if (file) records[id] = { ...records[id], hits: (records[id]?.hits ?? 0) + 1 };
    });
  // An agent's sandbox may let it read Belay's home and not write there.
  if (found.length > 0) await count().catch(() => undefined);
  return found;
}

/** For a model to read. */
export const recalledText = (records: readonly KnownRecord[]): string =>
  advisoryBlock(records.map((record) => recordLine(record, MAX_RECALLED_LENGTH)));

/** The approved handoff, with its `text` for a model to read. Undefined when there is none; throws if unapproved. */
export async function recallHandoff(
  scope: MemoryScope,
): Promise<(Extract<Handoff, { standing: "approved" }> & { text: string }) | undefined> {
  assertReadable(scope);
  const handoff = await readHandoff(scope);
  if (handoff.standing === "unapproved") throw new Error(handoff.problem);
  return handoff.standing === "absent"
    ? undefined
    : { ...handoff, text: advisoryBlock([visible(handoff.page.replaceAll("\r\n", "\n").trimEnd())]) };
}
