import * as vscode from "vscode";
import type { Folders } from "../guard/view.ts";
import type { Caller } from "../store/caller.ts";
import { errorMessage } from "../store/errors.ts";
import type { Monitor } from "./monitor.ts";
import type { ReviewPanel } from "./panel/review-panel.ts";
import { inert } from "./visible-text.ts";

/** What every part of the extension is given. */
export interface Context {
  readonly extension: vscode.ExtensionContext;
  readonly caller: Caller;
  readonly log: vscode.LogOutputChannel;
  readonly panel: ReviewPanel;
  readonly monitor: Monitor;
}

export const openFolders = (): string[] =>
  (vscode.workspace.workspaceFolders ?? []).filter(({ uri }) => uri.scheme === "file").map(({ uri }) => uri.fsPath);

/** What the views cover: a window without a folder shows every workspace. */
export const watchedFolders = (): Folders => (openFolders().length > 0 ? openFolders() : "all");

/** Shows a message, and runs the action that the person picks from it. It does not wait for them. */
export function tell(
  severity: "Information" | "Warning" | "Error",
  message: string,
  actions: Readonly<Record<string, readonly [command: string, ...args: unknown[]]>> = {},
): void {
  void vscode.window[`show${severity}Message`](inert(message), ...Object.keys(actions)).then((picked) => {
    const action = picked && actions[picked];
    return action && vscode.commands.executeCommand(...action);
  });
}

/** For work that nobody awaits: a failure goes to the extension's log. */
export function inBackground(log: vscode.LogOutputChannel, work: PromiseLike<unknown>): void {
  work.then(undefined, (error: unknown) => log.error(errorMessage(error)));
}

export const withProgress = async <T>(title: string, work: () => Promise<T>): Promise<T> =>
  vscode.window.withProgress({ location: vscode.ProgressLocation.Window, title }, work);

export function setFlag(name: "paused" | "away" | "filtered" | "setUp" | "scanned", value: boolean): void {
  void vscode.commands.executeCommand("setContext", `belay.${name}`, value);
}
