import { basename } from "node:path";
import * as vscode from "vscode";
import { memoryScope, type MemoryScope } from "../../memory/places.ts";
import { openFolders, type Context } from "../context.ts";
import { inert } from "../visible-text.ts";

export const openScopes = ({ caller }: Context): MemoryScope[] =>
  [...new Set(openFolders().map((folder) => memoryScope(caller, folder).root))].map((root) => ({ caller, root }));

/** Asks only in a window with several. Undefined when the person cancels. */
export async function pickScope(context: Context, title: string): Promise<MemoryScope | undefined> {
  const scopes = openScopes(context);
  if (scopes.length === 0) throw new Error("Memory belongs to a project. Open its folder first.");
  if (scopes.length === 1) return scopes[0];
  const choices = scopes.map((scope) => ({ label: inert(basename(scope.root)), detail: inert(scope.root), scope }));
  return (await vscode.window.showQuickPick(choices, { title }))?.scope;
}
