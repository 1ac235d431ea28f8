import * as vscode from "vscode";
import { needsConfirming, type ShownFinding } from "../guard/request.ts";
import { formatDiff } from "../store/diff/diff.ts";
import { visibleLine } from "./visible-text.ts";
import { clip, sentence } from "./wording.ts";

const MOST_LINES = 24;

/** The second confirmation, with the diff. True at once where no protected folder is changed. */
export async function confirmProtected(findings: readonly ShownFinding[]): Promise<boolean> {
  const lines = findings
    .filter(needsConfirming)
    .flatMap(({ detail, diff }) => [sentence(detail), ...(diff ? formatDiff(diff) : [])]);
  if (lines.length === 0) return true;
  const rest = lines.length > MOST_LINES ? [`… and ${lines.length - MOST_LINES} more lines, as the review showed`] : [];
  const detail = [...lines.slice(0, MOST_LINES).map((line) => visibleLine(clip(line, 160))), ...rest].join("\n");
  const question = "This changes a protected folder. Are you sure?";
  return (await vscode.window.showWarningMessage(question, { modal: true, detail }, "Confirm Change")) !== undefined;
}
