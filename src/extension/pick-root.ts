import * as vscode from "vscode";
import { realPath } from "../store/real-path.ts";
import { openFolders } from "./context.ts";

/** The real path of the window's folder, or of the one that the person picks among several. */
export async function pickRoot(): Promise<string | undefined> {
  const [first, second] = openFolders();
  if (first === undefined) throw new Error("Open a folder first.");
  const folder = second === undefined ? first : (await vscode.window.showWorkspaceFolderPick())?.uri.fsPath;
  return folder && realPath(folder);
}
