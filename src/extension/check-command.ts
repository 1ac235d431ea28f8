import * as vscode from "vscode";
import type { Decision } from "../engine/verdict.ts";
import { checkCommand } from "../guard/check.ts";
import { userHome } from "../store/caller.ts";
import { loadRedactor } from "../store/redact/redactor.ts";
import { openFolders, type Context } from "./context.ts";
import { changedFiles, markedCommand, sheetFinding } from "./findings.ts";
import { confirmInPanel } from "./panel/confirm.ts";
import { homePath } from "./wording.ts";

const TITLES: Readonly<Record<Decision, string>> = {
  allow: "Belay would let this pass",
  ask: "Belay would ask you first",
  deny: "Belay would deny this",
};

async function pickFolder({ caller }: Context): Promise<string | undefined> {
  const folders = openFolders();
  if (folders.length < 2) return folders[0] ?? userHome(caller);
  return (await vscode.window.showWorkspaceFolderPick({ placeHolder: "Where would the command run?" }))?.uri.fsPath;
}

export async function askForCommand(context: Context): Promise<void> {
  const { caller, panel } = context;
  const cwd = await pickFolder(context);
  if (!cwd) return;
  const editor = vscode.window.activeTextEditor;
  const typed = await vscode.window.showInputBox({
    title: "Check a Command",
    prompt: "See what Belay would say to an agent. Nothing is run.",
    placeHolder: "git reset --hard",
    value: editor?.selection.isSingleLine ? editor.document.getText(editor.selection) : "",
  });
  if (!typed?.trim()) return;
  const { decision, findings, command, snapshot, roots, problems } = await checkCommand(caller, {
    command: typed,
    cwd,
  });
  const faults = problems.map(({ message }) => ({ name: message, note: "", status: "failed" }) as const);
  await confirmInPanel(panel, {
    title: TITLES[decision],
    subtitle: `In ${homePath(caller, cwd)} · nothing was run`,
    command: markedCommand(command ?? (await loadRedactor(caller, roots)).text(typed), findings),
    findings: findings.map((finding) => sheetFinding(finding, roots)),
    files: changedFiles(findings, roots),
    sections: faults.length > 0 ? [{ heading: "Policy that is not in force", items: faults }] : [],
    assurance:
      snapshot && decision !== "deny" ? { tone: "safe", text: "Belay would take a snapshot first." } : undefined,
  });
}
