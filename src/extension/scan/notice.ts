import * as vscode from "vscode";
import { setFlag, tell, type Context } from "../context.ts";
import { counted } from "../wording.ts";
import type { Watcher } from "./watcher.ts";

const TOLD = "scan.told";

/** Keeps the status bar's count, and raises one notice in a window's life, never for what an earlier one covered. */
export function announceFindings({ extension, monitor }: Context, watcher: Watcher): vscode.Disposable {
  let hasTold = false;
  return watcher.onChange(() => {
    const entries = watcher.entries().filter(({ file }) => !file.own);
    monitor.setFlagged(entries.length);
    setFlag("scanned", watcher.reports.size > 0);
    const told = new Set(extension.workspaceState.get<string[]>(TOLD));
    const prints = entries.flatMap(({ file }) => file.findings.map(({ fingerprint }) => fingerprint));
    if (prints.every((print) => told.has(print))) return;
    void extension.workspaceState.update(TOLD, prints);
    if (hasTold) return;
    hasTold = true;
    const what = `Belay flagged ${entries.length === 1 ? entries[0]?.name : counted(entries.length, "file")} that can steer agents`;
    if (vscode.workspace.isTrusted) tell("Warning", `${what}.`, { Review: ["belay.showFlagged"] });
    else
      tell("Warning", `${what}. Look before you trust this folder.`, { "See What Would Run": ["belay.previewFolder"] });
  });
}
