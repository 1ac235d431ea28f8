import * as vscode from "vscode";
import * as mcp from "../../mcp-sync/index.ts";
import { type Context, tell } from "../context.ts";
import { confirmInPanel } from "../panel/confirm.ts";
import { findPlaces } from "./places.ts";
import { changedFiles } from "./sheets.ts";

export async function flagLeaks(
  context: Context,
  document: vscode.TextDocument,
  diagnostics: vscode.DiagnosticCollection,
): Promise<void> {
  const { caller } = findPlaces(context);
  const { uri, version } = document;
  const file = mcp.parseTarget(mcp.locateSource(caller, uri.fsPath), document.getText());
  const leaks = await mcp.findLeaks(caller, file, await mcp.openRedactor(caller));
  if (document.version !== version || document.isClosed) return;
  const warnings = leaks.map(({ start, end, message, variable }) => ({
    range: new vscode.Range(document.positionAt(start), document.positionAt(end)),
    message,
    severity: vscode.DiagnosticSeverity.Warning,
    source: "Belay",
    code: variable && "mcp.credential",
  }));
  diagnostics.set(uri, warnings);
}

export async function fix(context: Context, path?: string): Promise<void> {
  const { caller, source: list } = findPlaces(context);
  const source = path === undefined ? list : mcp.locateSource(caller, path);
  if (vscode.workspace.textDocuments.some(({ uri, isDirty }) => isDirty && uri.fsPath === source.path)) {
    return tell("Warning", "Save the file first.");
  }
  const redactor = await mcp.openRedactor(caller);
  const { change, variables, unfixable } = mcp.planFix(caller, mcp.openSource(source), redactor);
  if (unfixable.length > 0)
    tell("Warning", `This file cannot refer to a variable for the credential of ${unfixable.join(", ")}.`);
  if (!change)
    return unfixable.length > 0 ? undefined : tell("Information", "No server in the list holds a credential.");
  const agreed = await confirmInPanel(context.panel, {
    title: "Replace credentials with environment references",
    subtitle: `You will need to set ${variables.join(", ")}.`,
    files: changedFiles(caller, [change], redactor),
    assurance: { tone: "safe", text: "A private backup keeps the values." },
    action: "Replace",
  });
  const backup = agreed && (await mcp.writeChanges(caller, "replaced credentials with references", [change]));
  if (backup) tell("Information", mcp.afterFix(variables, backup.id));
}
