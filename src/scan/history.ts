// How a file's present text relates to what the person has approved, seen or written.
import { memoryStanding } from "../memory/files.ts";
import { sha256 } from "../store/hash.ts";
import { approvedText, standingOf, type Standing, type Subject } from "../trust/trust.ts";
import { isGenerated, type Candidate } from "./kinds.ts";
import type { Seen } from "./seen.ts";
import type { Session } from "./session.ts";

export interface History {
  readonly standing: Standing;
  readonly seen: Seen | undefined;
  /** The latest text that was approved or raised nothing. It may be the present one. */
  readonly accepted: string | undefined;
  /** The person's own edits lead from an accepted text, or from none, to the present one. */
  readonly own: boolean;
}

/** Belay itself acts on these files, so nothing short of an approval will do. */
export const needsApproval = ({ kind, name }: Candidate): boolean =>
  kind === "loop" || (kind === "memory" && !isGenerated(name));

export function historyOf(session: Session, file: Candidate, subject: Subject): History {
  const standing = (file.kind === "memory" ? memoryStanding : standingOf)(session.caller, subject);
  const record = file.kind === "memory" ? undefined : session.seen.read(file.name);
  const seen = record?.approved && standing === "unknown" ? undefined : record;
  if (standing === "trusted") return { standing, seen, accepted: subject.text, own: false };
  const approved = standing === "changed" ? approvedText(session.caller, subject.path) : undefined;
  const texts = [needsApproval(file) ? undefined : seen?.text, approved].filter((text) => text !== undefined);
  const hashes = texts.map((text) => sha256(text));
  const own = texts[0] !== subject.text && session.isOwn(subject.path, subject.text, hashes);
  return { standing, seen, accepted: texts[0], own };
}

const lines = (text: string): string[] => text.split(/\r?\n/);

/** The offset of the first line that differs. Undefined when only the line endings do. */
export function firstDifference(before: string, after: string): number | undefined {
  const [old, next] = [lines(before), lines(after)];
  const at = next.findIndex((line, index) => line !== old[index]);
  if (at < 0) return old.length === next.length ? undefined : after.length;
  return after.split("\n", at).reduce((offset, line) => offset + line.length + 1, 0);
}

/** Where the file was changed by something other than the person, a write they agreed to, or git. */
export async function unseenChange(
  session: Session,
  { path, text }: Subject,
  history: History,
): Promise<number | undefined> {
  const { accepted, seen, own } = history;
  if (own || (accepted === undefined && !session.seen.isKnown)) return undefined;
  const wasFlagged = seen !== undefined && seen.text === undefined;
  if (wasFlagged && (seen.sha256 === sha256(text) || session.isOwn(path, text, [seen.sha256]))) return undefined;
  const offset = firstDifference(accepted ?? "", text);
  return offset === undefined || (await session.commits.holds(path, text)) ? undefined : offset;
}

export async function hasEarlierText(
  { commits }: Session,
  { path, text }: Subject,
  { accepted }: History,
): Promise<boolean> {
  if (accepted !== undefined) return accepted !== text;
  return (await commits.has(path)) && !(await commits.holds(path, text));
}
