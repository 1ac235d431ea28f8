import { counted, shortRef } from "../engine/loss/describe.ts";
import { below, isWithin } from "../engine/paths.ts";
import type { FileState } from "../engine/verdict.ts";
import type { ShownFinding } from "../guard/request.ts";
import { formatDiff } from "../store/diff/diff.ts";
import { oneLine, print, printDiff, styled } from "./output.ts";

const STATES: Readonly<Record<FileState, string>> = {
  modified: "uncommitted changes",
  staged: "staged changes",
  untracked: "never committed",
  ignored: "ignored by git",
  outside: "outside the workspace",
};

const shortPath = (path: string, [root]: readonly string[]): string =>
  oneLine(root !== undefined && path !== root && isWithin(path, root) ? below(path, root) : path);

export function printField(label: string, text: string | undefined): void {
  if (text) print(styled("dim", `  ${`${label}:`.padEnd(10)}`), oneLine(text));
}

function printLoss(loss: NonNullable<ShownFinding["loss"]>, roots: readonly string[], mostFiles: number): void {
  const printItem = (name: string, note: string): void => print(`    ${name}  `, styled("dim", note));
  for (const { ref, count, subject } of loss.commits) {
    printItem(oneLine(`${shortRef(ref)}: ${subject}`), counted(count, "commit"));
  }
  for (const { path, state, lines } of loss.files.slice(0, mostFiles)) {
    printItem(shortPath(path, roots), lines ? `${STATES[state]}, ${counted(lines, "line")}` : STATES[state]);
  }
  if (loss.files.length > mostFiles) printItem(`and ${loss.files.length - mostFiles} more`, "(--json lists them)");
}

/** Each finding in plain words, then the diff of each file that is written. */
export function printFindings(findings: readonly ShownFinding[], roots: readonly string[], mostFiles = 20): void {
  for (const { rule, route, detail, reason, instead, loss } of findings) {
    print();
    print(styled("bold", oneLine([...route, detail].join(" → "))), styled("dim", `  [${rule}]`));
    printField("Why", reason);
    printField("Instead", instead);
    if (!loss) continue;
    printField("At stake", detail.includes(loss.summary) ? " " : loss.summary);
    printLoss(loss, roots, mostFiles);
  }
  const writes = findings.flatMap(({ change, diff }) => (change ? [{ ...change, diff }] : []));
  for (const { path, before, diff } of new Map(
    writes.map((write) => [`${write.path}\0${write.after}`, write]),
  ).values()) {
    print();
    print(styled("bold", shortPath(path, roots)), before === undefined ? " (new file)" : "");
    if (diff) printDiff(formatDiff(diff).join("\n"));
    else print("The new text cannot be known before the step runs.");
  }
}

/** For `--json`: the diff says what changes, so the file's whole texts are left out. */
export const findingData = ({ change, ...finding }: ShownFinding): object => ({ ...finding, file: change?.path });
