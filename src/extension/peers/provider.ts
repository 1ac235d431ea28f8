import * as vscode from "vscode";
import manifest from "../../../package.json" with { type: "json" };
import type { Context } from "../context.ts";

/** Offers the editor's own agent one server for each folder. Some editors built on VS Code lack this API. */
export function offerMcpServer({ extension, caller }: Context): vscode.Disposable {
  const program = vscode.Uri.joinPath(extension.extensionUri, "dist", "extension-mcp.cjs").fsPath;
  const env = { ELECTRON_RUN_AS_NODE: "1", ...(caller.env.BELAY_HOME && { BELAY_HOME: caller.env.BELAY_HOME }) };
  const changed = new vscode.EventEmitter<void>();
  const registration = vscode.lm?.registerMcpServerDefinitionProvider?.("belay.tools", {
    onDidChangeMcpServerDefinitions: changed.event,
    provideMcpServerDefinitions() {
      const folders = vscode.workspace.isTrusted ? (vscode.workspace.workspaceFolders ?? []) : [];
      return folders.map(({ name, uri }) => {
        const label = folders.length > 1 ? `Belay (${name})` : "Belay";
        return Object.assign(
          new vscode.McpStdioServerDefinition(label, process.execPath, [program], env, manifest.version),
          { cwd: uri },
        );
      });
    },
  });
  return vscode.Disposable.from(
    changed,
    vscode.workspace.onDidChangeWorkspaceFolders(() => changed.fire()),
    vscode.workspace.onDidGrantWorkspaceTrust(() => changed.fire()),
    { dispose: () => registration?.dispose() },
  );
}
