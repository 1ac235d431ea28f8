import { shortRef } from "../engine/loss/describe.ts";
import { below, isWithin } from "../engine/paths.ts";
import type { FileState } from "../engine/verdict.ts";
import type { ShownFinding } from "../guard/request.ts";
import type { Item, SheetContent, SheetFinding } from "../webview/protocol.ts";
import { commandLines } from "./panel/command-lines.ts";
import type { ReviewFile } from "./panel/review.ts";
import { counted, sentence } from "./wording.ts";

const STATES: Readonly<Record<FileState, string>> = {
  modified: "uncommitted changes",
  staged: "staged changes",
  untracked: "never committed",
  ignored: "ignored, the only copy",
  outside: "outside the workspace",
};

/** Relative to the workspace's first root where it lies in it, and whole otherwise. */
export const shortPath = (path: string, [root]: readonly string[]): string =>
  root !== undefined && path !== root && isWithin(path, root) ? below(path, root) : path;

function lossItems({ files, commits, partial }: NonNullable<ShownFinding["loss"]>, roots: readonly string[]): Item[] {
  return [
    ...commits.map(({ ref, count, subject }) => ({
      name: `${shortRef(ref)}: ${subject}`,
      note: `${counted(count, "commit")} found nowhere else`,
    })),
    ...files.map(({ path, state, lines }) => ({
      name: shortPath(path, roots),
      note: lines ? `${STATES[state]}, ${counted(lines, "line")}` : STATES[state],
    })),
    ...(partial ? [{ name: "…", note: "more than are listed here" }] : []),
  ];
}

export function sheetFinding(
  { rule, detail, reason, instead, route, loss }: Omit<ShownFinding, "change">,
  roots: readonly string[],
): SheetFinding {
  const items = loss ? lossItems(loss, roots) : [];
  const listed = loss && items.length > 0 ? loss : undefined;
  return {
    rule,
    // The summary heads the list instead.
    detail: sentence(listed ? detail.replace(`: ${listed.summary}`, "") : detail),
    reason,
    instead,
    route,
    loss: listed && { summary: sentence(listed.summary), items },
  };
}

export const markedCommand = (
  command: string,
  findings: readonly ShownFinding[],
  heading = "Command",
): SheetContent["command"] => ({
  heading,
  lines: commandLines(
    command,
    findings.flatMap(({ span }) => span ?? []),
  ),
});

/** Each written file once, though several rules may object to it. */
export function changedFiles(findings: readonly ShownFinding[], roots: readonly string[]): ReviewFile[] {
  const changes = findings.flatMap(({ change, diff }) => (change ? [{ ...change, diff }] : []));
  const distinct = new Map(changes.map((change) => [`${change.path}\0${change.after}`, change]));
  return [...distinct.values()].map((change) => ({
    name: shortPath(change.path, roots),
    note: change.before === undefined ? "new file" : "",
    load: () => (change.after === undefined ? "The new text cannot be known before the step runs." : change),
  }));
}
