// The Memory view, and the watch for what agents propose. Activation loads only this file of the feature.
import * as vscode from "vscode";
import { countProposals } from "../../memory/proposals.ts";
import { inBackground, type Context } from "../context.ts";
import { Tree } from "../views/tree.ts";
import { counted } from "../wording.ts";
import type { MemorySubject } from "./rows.ts";

/** A pull can change thousands of records at once. */
const SETTLE_MS = 300;

export function memoryView(context: Context): vscode.Disposable {
  const { caller, monitor, log } = context;
  const tree = new Tree<MemorySubject>("belay.memory", async () => (await import("./rows.ts")).memoryRows(context));
  const files = vscode.workspace.createFileSystemWatcher("**/{.agent,.agents}/{memory,handoff}/**");
  let timer: NodeJS.Timeout | undefined;
  let looks = 0;
  let waiting = 0;

  async function update(): Promise<void> {
    tree.refresh();
    // What already waited when the window opened is queued, and does not open the panel.
    const isFirst = looks++ === 0;
    if (waiting === 0 && countProposals(caller) === 0) return;
    waiting = await (await import("./review.ts")).presentProposals(context, !isFirst);
    tree.view.badge = { value: waiting, tooltip: waiting > 0 ? `${counted(waiting, "memory change")} waiting` : "" };
  }

  function soon(): void {
    timer ??= setTimeout(() => {
      timer = undefined;
      inBackground(log, update());
    }, SETTLE_MS);
  }

  return vscode.Disposable.from(
    tree,
    files,
    ...[files.onDidCreate, files.onDidChange, files.onDidDelete].map((event) => event(soon)),
    monitor.onLog(soon),
    { dispose: () => clearTimeout(timer) },
  );
}
