import { counted } from "../engine/loss/describe.ts";
import type { AwaySummary } from "../guard/away-summary.ts";
import type { ReviewRequest } from "../guard/request.ts";
import { HOST_NAMES } from "../hosts/protocol.ts";
import { findingData, printField, printFindings } from "./findings.ts";
import { oneLine, print, styled } from "./output.ts";

const MOST_FILES = 50;

export function clockTime(time: number): string {
  const date = new Date(time);
  const isToday = date.toDateString() === new Date().toDateString();
  return date.toLocaleString(undefined, { dateStyle: isToday ? undefined : "medium", timeStyle: "short" });
}

/** For `--json`, without the hashes that only the hook needs. */
export const requestData = ({ hold, findings, ...request }: ReviewRequest): object => ({
  ...request,
  fingerprint: undefined,
  evidence: undefined,
  state: hold ? "held" : "queued",
  until: hold?.until,
  findings: findings.map(findingData),
});

export function printRequestLine({ id, hold, host, title }: ReviewRequest): void {
  print(`${id}  `, styled(hold ? "yellow" : "dim", hold ? "held    " : "queued  "), `${host}  ${oneLine(title)}`);
}

/** All that an approval of the request covers. */
export function printRequest(request: ReviewRequest): void {
  const { id, host, hold, createdAt, cwd, reason, command, title, changed, findings, roots, undo } = request;
  const state = hold ? `waits until ${clockTime(hold.until)}` : `was refused at ${clockTime(createdAt)} and may retry`;
  print();
  print(styled("bold", `${HOST_NAMES[host]} ${state}`), styled("dim", `  ${id}`));
  printField("In", cwd);
  printField("Reason", reason);
  // The bar keeps a line of the command from passing for one of Belay's.
  for (const line of (command ?? title).split(/\r?\n/)) print(styled("dim", "  │ "), styled("cyan", line));
  if (changed) print(styled("yellow", "You approved this before, but what it would do has changed."));
  printFindings(findings, roots, MOST_FILES);
  print();
  print(undo.possible ? styled("green", "Can be undone: Belay takes a snapshot first.") : styled("red", undo.why));
}

export function printAwaySummary({ since, wentAhead, queued, denied }: AwaySummary): void {
  print(
    `Since ${clockTime(since)}: ${counted(wentAhead.length, "step")} went ahead behind a snapshot, `,
    `${queued.length} queued, ${denied.length} refused.`,
  );
  for (const { summary, snapshot } of wentAhead) {
    print(styled("dim", "  went ahead  "), oneLine(summary), styled("dim", `  (belay undo ${snapshot})`));
  }
  for (const { title, id } of queued) {
    print(styled("yellow", "  queued      "), oneLine(title), styled("dim", `  (belay review ${id})`));
  }
  for (const { summary } of denied) print(styled("red", "  refused     "), oneLine(summary));
}
