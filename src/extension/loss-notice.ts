import * as vscode from "vscode";
import type { AuditEntry } from "../store/audit/entry.ts";
import { inBackground, watchedFolders, type Context } from "./context.ts";
import { readEntries } from "./views/events.ts";
import { inert } from "./visible-text.ts";
import { agentName, clip, oneLine } from "./wording.ts";

const SHOWN_FOR_MS = 20_000;

/** Shows each loss in the status bar for a moment, where one click undoes it. */
export function lossNotice({ caller, monitor, log }: Context): vscode.Disposable {
  const item = vscode.window.createStatusBarItem("notice", vscode.StatusBarAlignment.Left, 0);
  item.name = "Belay: Last Loss";
  const openedAt = Date.now();
  let shownSeq = 0;
  let timer: NodeJS.Timeout | undefined;

  function show({ summary, agent, snapshot }: AuditEntry): void {
    const step = oneLine(summary);
    item.text = `$(discard) Undo ${inert(clip(step, 40))}`;
    item.tooltip = `${agentName(agent)}: ${inert(clip(step, 300))}\nClick to put back what it destroyed.`;
    item.command = { title: "Undo", command: "belay.undo", arguments: [{ subject: { snapshot } }] };
    item.show();
    clearTimeout(timer);
    timer = setTimeout(() => item.hide(), SHOWN_FOR_MS);
  }

  async function look(): Promise<void> {
    const since = new Date(Math.max(openedAt, Date.now() - SHOWN_FOR_MS));
    const { entries } = await readEntries(caller, watchedFolders(), { since, limit: 100 });
    const newest = entries.find(({ kind, snapshot }) => kind === "restore" || (kind === "loss" && snapshot));
    if (!newest || newest.seq <= shownSeq) return;
    shownSeq = newest.seq;
    if (newest.kind === "loss") show(newest);
    else item.hide();
  }

  return vscode.Disposable.from(
    item,
    monitor.onLog(() => inBackground(log, look())),
    { dispose: () => clearTimeout(timer) },
  );
}
