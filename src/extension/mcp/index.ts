// What MCP sync needs at activation. The rest loads when the view is seen, a command runs or an MCP file opens.
import { unwatchFile, watchFile } from "node:fs";
import * as vscode from "vscode";
import type { TargetId } from "../../mcp-sync/target-names.ts";
import { type Context, inBackground } from "../context.ts";
import { type Row, Tree } from "../views/tree.ts";

/** What a row of the view stands for. */
export interface Scope {
  readonly target: TargetId;
  readonly server?: string;
}

const MCP_FILES = {
  scheme: "file",
  pattern: "**/{mcp_config.json,mcp-config.json,mcp.json,.mcp.json,.gemini/settings.json,.codex/config.toml}",
};

const sync = () => import("./sync.ts");

export const mcpCommands = (context: Context): Record<string, (argument: never) => unknown> => ({
  mcpCheck: async (row?: Row<Scope>) => (await sync()).check(context, row?.subject),
  mcpApply: async (row?: Row<Scope>) => (await sync()).apply(context, row?.subject),
  mcpImport: async (row?: Row<Scope>) => (await sync()).importServers(context, row?.subject),
  mcpRestore: async (id?: unknown) =>
    (await import("./restore.ts")).restore(context, typeof id === "string" ? id : undefined),
  mcpFix: async (path?: unknown) =>
    (await import("./leaks.ts")).fix(context, typeof path === "string" ? path : undefined),
});

/** Polls, since most of the files lie outside the workspace and may not exist yet; but only while it can be seen. */
function mcpView(context: Context): vscode.Disposable {
  let watched: readonly string[] = [];
  const refresh = (): void => tree.refresh();
  const watch = (paths: readonly string[]): void => {
    for (const path of watched) if (!paths.includes(path)) unwatchFile(path, refresh);
    for (const path of paths)
      if (!watched.includes(path)) watchFile(path, { interval: 1000, persistent: false }, refresh);
    watched = paths;
  };
  const tree: Tree<Scope> = new Tree("belay.mcp", async () => {
    const { filesShown, readRows } = await import("./rows.ts");
    if (tree.view.visible) watch(filesShown(context));
    return readRows(context);
  });
  return vscode.Disposable.from(
    tree,
    { dispose: () => watch([]) },
    tree.view.onDidChangeVisibility(({ visible }) => (visible ? refresh() : watch([]))),
    vscode.workspace.onDidChangeWorkspaceFolders(refresh),
    vscode.workspace.onDidChangeConfiguration((change) => change.affectsConfiguration("belay.mcpSource") && refresh()),
  );
}

function leakWarnings(context: Context): vscode.Disposable {
  const diagnostics = vscode.languages.createDiagnosticCollection("belay.mcp");
  const inspect = (document: vscode.TextDocument): void => {
    if (!vscode.languages.match(MCP_FILES, document)) return;
    inBackground(
      context.log,
      import("./leaks.ts").then(({ flagLeaks }) => flagLeaks(context, document, diagnostics)),
    );
  };
  const provideCodeActions = ({ uri }: vscode.TextDocument, range: vscode.Range): vscode.CodeAction[] => {
    const fixable = diagnostics
      .get(uri)
      ?.filter(
        (leak) =>
          leak.code === "mcp.credential" &&
          leak.range.start.line <= range.end.line &&
          range.start.line <= leak.range.end.line,
      );
    const title = "Replace credentials with environment references";
    const command = { title, command: "belay.mcpFix", arguments: [uri.fsPath] };
    return fixable?.length ? [{ title, kind: vscode.CodeActionKind.QuickFix, diagnostics: fixable, command }] : [];
  };
  const starting = setTimeout(() => vscode.workspace.textDocuments.forEach(inspect));
  return vscode.Disposable.from(
    diagnostics,
    { dispose: () => clearTimeout(starting) },
    vscode.workspace.onDidOpenTextDocument(inspect),
    vscode.workspace.onDidSaveTextDocument(inspect),
    vscode.workspace.onDidChangeTextDocument(({ document }) => document.isDirty || inspect(document)),
    vscode.workspace.onDidCloseTextDocument(({ uri }) => diagnostics.delete(uri)),
    vscode.languages.registerCodeActionsProvider(MCP_FILES, { provideCodeActions }),
  );
}

export const mcpSync = (context: Context): vscode.Disposable =>
  vscode.Disposable.from(mcpView(context), leakWarnings(context));
