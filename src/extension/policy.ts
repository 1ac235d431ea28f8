import { existsSync, mkdirSync, writeFileSync } from "node:fs";
import { basename, dirname } from "node:path";
import * as vscode from "vscode";
import { loadPolicy, userPolicyPath, workspacePolicyPath } from "../policy/load.ts";
import { approve, readSubject } from "../trust/trust.ts";
import { openFolders, tell, type Context } from "./context.ts";
import { confirmInPanel } from "./panel/confirm.ts";
import { inert } from "./visible-text.ts";
import { homePath } from "./wording.ts";

const STARTER = `{
  // Press Ctrl+Space to see what can be set. A rule of your own looks like this:
  // { "id": "acme.wipe", "when": ["acmectl db wipe"], "decision": "ask", "reason": "It erases the database." }
  "rules": []
}
`;

export async function openPolicy({ caller }: Context): Promise<void> {
  const choice = (label: string, description: string, path: string, isPrivate: boolean) => ({
    label,
    description: existsSync(path) ? description : `${description} (creates the file)`,
    detail: inert(path),
    path,
    isPrivate,
  });
  const choices = [
    choice("Your policy", "for every workspace", userPolicyPath(caller), true),
    ...openFolders().map((folder) =>
      choice(`Policy of ${inert(basename(folder))}`, "to share with its team", workspacePolicyPath(folder), false),
    ),
  ];
  const picked = await vscode.window.showQuickPick(choices, { title: "Open Policy" });
  if (!picked) return;
  const { path, isPrivate } = picked;
  if (!existsSync(path)) {
    mkdirSync(dirname(path), { recursive: true, mode: isPrivate ? 0o700 : undefined });
    writeFileSync(path, STARTER, { flag: "wx", mode: isPrivate ? 0o600 : undefined });
  }
  await vscode.window.showTextDocument(vscode.Uri.file(path));
}

/** A workspace's policy loosens nothing until the person has read that very text and agreed. */
export async function approvePolicy({ caller, panel }: Context): Promise<void> {
  if (!vscode.workspace.isTrusted) {
    const actions = { "Manage Trust": ["workbench.trust.manage"] } as const;
    return tell("Warning", "A workspace's policy cannot be approved in Restricted Mode.", actions);
  }
  const { problems } = await loadPolicy(caller, openFolders());
  if (problems.length === 0) return tell("Information", "No policy here is waiting for your approval.");
  for (const { kind, file, message } of problems) {
    if (kind === "invalid") {
      tell("Error", message);
      continue;
    }
    const subject = readSubject(file);
    const agreed = await confirmInPanel(panel, {
      title: "Let this workspace's policy loosen Belay?",
      subtitle: message,
      files: [{ name: homePath(caller, file), note: "", load: () => ({ path: file, after: subject.text }) }],
      assurance: { tone: "neutral", text: "Any change to the file withdraws your approval." },
      action: "Approve Policy",
    });
    if (agreed) await approve(caller, subject);
  }
}
