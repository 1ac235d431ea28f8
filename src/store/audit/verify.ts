import type { Caller } from "../caller.ts";
import { readState } from "../state-file.ts";
import * as chain from "./chain.ts";
import { readSegment } from "./read.ts";

export interface LogProblem {
  readonly kind: "edited" | "removed" | "reordered" | "cut-off" | "head";
  /** A sentence that names the file, and the line where there is one. */
  readonly message: string;
}

export interface LogReport {
  /** Entries that match their hash. */
  readonly entries: number;
  /** The newest entry's hash. Kept elsewhere, it shows later whether the whole chain was rewritten. */
  readonly hash?: string;
  /** Empty when the log is intact. */
  readonly problems: readonly LogProblem[];
}

const describeRange = (from: number, to: number): string =>
  from === to ? `entry ${from} is` : `entries ${from} to ${to} are`;

async function* linesOf(segments: readonly chain.Segment[]): AsyncGenerator<{ line: string; place: string }> {
  for (const segment of segments) {
    const lines = (await readSegment(segment)).toString().split("\n");
    // What follows the last newline is nothing, or a write that is under way or was interrupted.
    if (!chain.openLine(lines.at(-1) ?? "")) lines.pop();
    for (const [index, line] of lines.entries()) yield { line, place: `${segment.path}:${index + 1}` };
  }
}

/** Takes no lock: the head is read first, and entries past it are ones that were added meanwhile. */
export async function verifyLog(caller: Caller): Promise<LogReport> {
  const headPath = chain.headPath(caller);
  const segmentsBefore = chain.listSegments(caller);
  const stored = readState(headPath, chain.headFormat);
  const head = stored.value;
  const first = head?.first ?? segmentsBefore[0]?.first ?? 1;
  const problems: LogProblem[] = [];
  const report = (kind: LogProblem["kind"], message: string): void => void problems.push({ kind, message });
  if ("problem" in stored) report("head", stored.problem);
  else if (!head && segmentsBefore.length > 0) report("head", `${headPath} is missing, so the log may be cut off.`);

  let entries = 0;
  /** Without a hash after a line that cannot be trusted, and before the oldest entry that rotation kept. */
  let last: { seq: number; hash?: string } = first === 1 ? chain.START : { seq: first - 1 };
  let unreadable = 0;
  for await (const { line, place } of linesOf(chain.listSegments(caller).filter((segment) => segment.first >= first))) {
    const link = chain.openLine(line);
    if (!link) {
      report("edited", `${place}: the line does not match its hash.`);
      unreadable++;
      continue;
    }
    entries++;
    if (link.seq <= last.seq) {
      report("reordered", `${place}: entry ${link.seq} comes after entry ${last.seq}.`);
      continue;
    }
    if (link.seq > last.seq + 1 + unreadable) {
      report(
        "removed",
        `${place}: ${describeRange(last.seq + 1 + unreadable, link.seq - 1)} missing before this line.`,
      );
    } else if (link.seq === last.seq + 1 && last.hash !== undefined && link.prev !== last.hash) {
      report("edited", `${place}: entry ${last.seq} is not the one that this entry followed.`);
    }
    if (link.seq === head?.seq && link.hash !== head.hash) {
      report("edited", `${place}: entry ${link.seq} is not the one that the head records.`);
    }
    if (line.includes(',"kind":"tamper",')) {
      report("head", `${place}: the head was lost before this entry, so earlier ones may have been cut off.`);
    }
    [last, unreadable] = [link, 0];
  }
  if (head && head.seq > last.seq + unreadable) {
    const missing = describeRange(last.seq + unreadable + 1, head.seq);
    report("cut-off", `${chain.logFolder(caller)}: ${missing} missing from the end.`);
  }
  // A file that rotation removed during the check looks like removed entries.
  if (readState(headPath, chain.headFormat).value?.first !== head?.first) return verifyLog(caller);
  return { entries, hash: entries > 0 ? last.hash : undefined, problems };
}
