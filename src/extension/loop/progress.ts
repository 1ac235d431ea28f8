// A status bar item for each folder that has a loop, and one notice when a loop needs the person or ends.
import { watch } from "node:fs";
import { basename } from "node:path";
import * as vscode from "vscode";
import { hasLoopFile, LOOP_FILE, loopsFolder } from "../../loop/place.ts";
import type { LoopStatus, Phase } from "../../loop/status.ts";
import { makePrivateFolder } from "../../store/private-files.ts";
import { inBackground, openFolders, tell, type Context } from "../context.ts";
import { inert } from "../visible-text.ts";
import { clip } from "../wording.ts";
import { loopFolderOf } from "./folders.ts";

const SETTLE_MS = 100;
/** A hook that is killed during a run changes no file. */
const RUNNING_POLL_MS = 5000;

const LOOKS: Partial<Record<Phase, readonly [icon: string, words: string]>> = {
  waiting: ["sync", "waiting"],
  running: ["sync~spin", "checking"],
  failing: ["sync", "sent back"],
  stalled: ["warning", "stalled"],
  refused: ["circle-slash", "does not run"],
};

const NOTICES: Partial<Record<Phase, "Information" | "Warning">> = {
  passed: "Information",
  spent: "Warning",
  stalled: "Warning",
  refused: "Warning",
};

interface Shown {
  readonly item: vscode.StatusBarItem;
  /** The last phase but `running`, so that a stall is told once and not after each run. */
  settled?: Phase;
}

function draw(
  item: vscode.StatusBarItem,
  folder: string,
  status: LoopStatus,
  [icon, words]: readonly [string, string],
): void {
  const { phase, iteration, maxIterations, oracle, summary } = status;
  const name = openFolders().length > 1 ? `Loop in ${inert(basename(folder))}` : "Loop";
  const label = `${name}${iteration === undefined ? "" : ` ${iteration}/${maxIterations}`}: ${words}`;
  item.name = "Belay Verification Loop";
  item.text = `$(${icon}) ${label}`;
  item.tooltip = [oracle && clip(oracle, 200), summary].flatMap((line) => (line ? inert(line) : [])).join("\n");
  item.command = { command: "belay.showLoop", title: "Show Verification Loop", arguments: [folder] };
  item.accessibilityInformation = { label: `${label}. ${summary}`, role: "button" };
  item.backgroundColor = phase === "stalled" ? new vscode.ThemeColor("statusBarItem.warningBackground") : undefined;
  item.show();
}

export function followLoops({ caller, log, monitor, extension }: Context): void {
  const shown = new Map<string, Shown>();
  let timer: NodeJS.Timeout | undefined;
  let queue = Promise.resolve();

  function drop(folder: string): void {
    shown.get(folder)?.item.dispose();
    shown.delete(folder);
  }

  async function update(folder: string): Promise<void> {
    const status = await (await import("../../loop/status.ts")).loopStatus(caller, folder);
    const { phase, summary } = status;
    const before = shown.get(folder);
    const severity = NOTICES[phase];
    // A loop that never ran is the scan's to report.
    if (severity && before && before.settled !== phase && before.settled !== "refused") {
      tell(severity, `Verification loop: ${summary}`, { Show: ["belay.showLoop", folder] });
    }
    const look = LOOKS[phase];
    if (!look) return drop(folder);
    const item = before?.item ?? vscode.window.createStatusBarItem("loop", vscode.StatusBarAlignment.Left, 0);
    shown.set(folder, { item, settled: phase === "running" ? before?.settled : phase });
    draw(item, folder, status, look);
    if (phase === "running" && !timer) refreshIn(RUNNING_POLL_MS);
  }

  async function refresh(): Promise<void> {
    const folders = vscode.workspace.isTrusted
      ? openFolders().flatMap((folder) => loopFolderOf(caller, folder) ?? [])
      : [];
    for (const folder of new Set([...folders, ...shown.keys()])) {
      if (folders.includes(folder) || !hasLoopFile(folder)) await update(folder);
      else drop(folder);
    }
  }

  function refreshIn(delay: number): void {
    clearTimeout(timer);
    timer = setTimeout(() => {
      timer = undefined;
      queue = queue.then(refresh, refresh);
      inBackground(log, queue);
    }, delay);
  }

  const changed = (): void => refreshIn(SETTLE_MS);
  makePrivateFolder(loopsFolder(caller));
  const counters = watch(loopsFolder(caller), changed).on("error", (error) => log.error(error));
  const files = vscode.workspace.createFileSystemWatcher(`**/${LOOP_FILE}`);
  const dispose = (): void => {
    clearTimeout(timer);
    counters.close();
    for (const folder of shown.keys()) drop(folder);
  };
  // The log tells of approvals and refusals, and of a change in the window's folders or their trust.
  const listeners = [files.onDidCreate, files.onDidChange, files.onDidDelete, monitor.onLog].map((on) => on(changed));
  extension.subscriptions.push(files, ...listeners, { dispose });
  changed();
}
