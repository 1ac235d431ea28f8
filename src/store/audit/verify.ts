import type { Caller } from "../caller.ts";
import { readState } from "../state-file.ts";
import * as chain from "./chain.ts";
import { readSegment } from "./read.ts";

interface LogProblem {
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

interface Line {
  readonly text: string;
  readonly place: string;
}

interface Gap {
  from: number;
  readonly to: number;
  readonly place: string;
}

const describeGap = ({ from, to }: Omit<Gap, "place">): string =>
  from === to ? `entry ${from} is missing` : `entries ${from} to ${to} are missing`;

async function* linesOf(segments: readonly chain.Segment[]): AsyncGenerator<Line[]> {
  for (const segment of segments) {
    const lines = (await readSegment(segment)).toString().split("\n");
    // What follows the last newline is nothing, or a write that is under way or was interrupted.
    if (!chain.openLine(lines.at(-1) ?? "")) lines.pop();
    yield lines.map((text, index) => ({ text, place: `${segment.path}:${index + 1}` }));
  }
}

/** Follows the chain from entry `first`, which must pass through the head. */
async function followChain(caller: Caller, first: number, head: chain.Link | undefined): Promise<LogReport> {
  const problems: LogProblem[] = [];
  const report = (kind: LogProblem["kind"], place: string, fault: string): void =>
    void problems.push({ kind, message: `${place}: ${fault}.` });
  const gaps: Gap[] = [];
  const misplaced = new Set<number>();
  let entries = 0;
  let last: { seq: number; hash?: string } = first === 1 ? chain.START : { seq: first - 1 };
  /** Edited lines since `last`. Each stands for one entry, which then does not also count as missing. */
  let edited = 0;
  for await (const lines of linesOf(chain.listSegments(caller).filter((segment) => segment.first >= first))) {
    for (const { text, place } of lines) {
      const link = chain.openLine(text);
      if (!link) {
        report("edited", place, "the line does not match its hash");
        edited++;
        continue;
      }
      entries++;
      if (link.seq <= last.seq) {
        report("reordered", place, `entry ${link.seq} comes after entry ${last.seq}`);
        misplaced.add(link.seq);
        continue;
      }
      if (link.seq > last.seq + edited + 1) gaps.push({ from: last.seq + edited + 1, to: link.seq - 1, place });
      if (link.seq === last.seq + 1 && last.hash && link.prev !== last.hash) {
        report("edited", place, `entry ${last.seq} is not the one that this entry followed`);
      }
      if (link.seq === head?.seq && link.hash !== head.hash) {
        report("edited", place, `entry ${link.seq} is not the one that the head records`);
      }
      if (text.includes(',"kind":"tamper",')) {
        report("head", place, "the head was lost before this entry, so earlier ones may have been cut off");
      }
      [last, edited] = [link, 0];
    }
  }
  for (const gap of gaps) {
    while (gap.from <= gap.to && misplaced.has(gap.from)) gap.from++;
    if (gap.from <= gap.to) report("removed", gap.place, `${describeGap(gap)} before this line`);
  }
  const end = { from: last.seq + edited + 1, to: head?.seq ?? 0 };
  if (end.from <= end.to) report("cut-off", chain.logFolder(caller), `${describeGap(end)} from the end`);
  return { entries, hash: entries > 0 ? last.hash : undefined, problems };
}

/** Takes no lock: the head is read first, and entries past it are ones that were added meanwhile. */
export async function verifyLog(caller: Caller): Promise<LogReport> {
  const path = chain.headPath(caller);
  const [oldest] = chain.listSegments(caller);
  const head = readState(path, chain.headFormat);
  const report = await followChain(caller, head.value?.first ?? oldest?.first ?? 1, head.value);
  // A file that rotation removed during the check would look like removed entries.
  if (readState(path, chain.headFormat).value?.first !== head.value?.first) return verifyLog(caller);
  if (head.kind === "ok" || (head.kind === "missing" && !oldest)) return report;
  const message = head.kind === "missing" ? `${path} is missing, so the log may have been cut off.` : head.problem;
  return { ...report, problems: [{ kind: "head", message }, ...report.problems] };
}
