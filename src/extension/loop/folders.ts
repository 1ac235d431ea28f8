import * as vscode from "vscode";
import { findLoopFolder } from "../../loop/place.ts";
import type { Caller } from "../../store/caller.ts";
import { findWorkspace } from "../../workspace/index.ts";
import { openFolders, tell } from "../context.ts";

/** Where a hook would find the loop for an agent that works in this folder. */
export const loopFolderOf = (caller: Caller, folder: string): string | undefined =>
  findLoopFolder(undefined, [folder, ...findWorkspace({ ...caller, cwd: folder }).roots]);

/** Undefined, having said why, when there is no folder whose programs may be approved. */
export async function pickTrustedFolder(placeHolder: string): Promise<string | undefined> {
  const folders = openFolders();
  if (folders.length === 0) {
    tell("Information", "Open a project's folder first.", { "Open Folder": ["workbench.action.files.openFolder"] });
    return undefined;
  }
  if (!vscode.workspace.isTrusted) {
    tell("Warning", "Belay runs nothing from a folder in Restricted Mode.", {
      "Manage Trust": ["workbench.trust.manage"],
    });
    return undefined;
  }
  return folders.length === 1 ? folders[0] : (await vscode.window.showWorkspaceFolderPick({ placeHolder }))?.uri.fsPath;
}
