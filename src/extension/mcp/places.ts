import { existsSync } from "node:fs";
import { join } from "node:path";
import * as vscode from "vscode";
import * as mcp from "../../mcp-sync/index.ts";
import { type Caller, userHome } from "../../store/caller.ts";
import { type Context, openFolders } from "../context.ts";

export interface Places {
  /** In the folder that holds the list. */
  readonly caller: Caller;
  readonly source: mcp.Target;
  readonly targets: readonly mcp.Target[];
}

/** Of several open folders, the first that has a list. */
export function findPlaces({ caller: own, extension }: Context): Places {
  const setting = vscode.workspace.getConfiguration("belay").get<string>("mcpSource") || undefined;
  const word = setting?.replace(/^~(?=[\\/])/, () => userHome(own));
  const inFolder = (cwd: string) => ({ caller: { ...own, cwd }, source: mcp.locateSource({ ...own, cwd }, word) });
  const folders = openFolders().map(inFolder);
  const { caller, source } = folders.find((it) => existsSync(it.source.path)) ?? folders[0] ?? inFolder(userHome(own));
  // A portable, Insiders or remote VS Code keeps its profile elsewhere.
  const isVscode = /Visual Studio Code|Code - OSS|VSCodium|code-server/.test(vscode.env.appName);
  const here = (target: mcp.Target): mcp.Target =>
    isVscode && target.id === "vscode"
      ? { ...target, path: join(extension.globalStorageUri.fsPath, "..", "..", "mcp.json") }
      : target;
  return { caller, source: here(source), targets: mcp.allTargets(caller).map(here) };
}
