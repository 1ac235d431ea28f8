import * as vscode from "vscode";
import { readAwaySummary, type AwaySummary } from "../guard/away-summary.ts";
import { dismissAwaySummary, endAway, pause, startAway } from "../guard/mode.ts";
import type { AuditEntry } from "../store/audit/entry.ts";
import type { Item, Section } from "../webview/protocol.ts";
import { inBackground, setFlag, tell, type Context } from "./context.ts";
import type { Review } from "./panel/review.ts";
import { agentName, clip, counted, when } from "./wording.ts";

const PAUSES = [
  { label: "5 minutes", minutes: 5 },
  { label: "15 minutes", minutes: 15 },
  { label: "1 hour", minutes: 60 },
  { label: "4 hours", minutes: 240 },
];

export async function askToPause({ caller }: Context): Promise<void> {
  const placeHolder = "While paused, Belay asks nothing. It still denies, takes snapshots and logs.";
  const picked = await vscode.window.showQuickPick(PAUSES, { title: "Pause Belay", placeHolder });
  if (picked) await pause(caller, picked.minutes);
}

export async function goAway({ caller }: Context): Promise<void> {
  await startAway(caller);
  tell("Information", "Away: no agent is held up. What a snapshot undoes goes ahead, and the rest is queued for you.");
}

const step = (title: string, agent: string | undefined, time: number | string): Item => ({
  name: clip(title, 200),
  note: `${agentName(agent)}, ${when(time)}`,
});

const logged = ({ summary, agent, time }: AuditEntry): Item => step(summary, agent, time);

function summarySections({ wentAhead, queued, denied }: AwaySummary): Section[] {
  const waiting = queued.map(({ title, host, createdAt }) => step(title, host, createdAt));
  return [
    { heading: `${counted(waiting.length, "step")} queued for you`, items: waiting },
    { heading: `${counted(wentAhead.length, "step")} went ahead and can be undone`, items: wentAhead.map(logged) },
    { heading: `${counted(denied.length, "step")} denied by policy`, items: denied.map(logged) },
  ].filter(({ items }) => items.length > 0);
}

async function showSummary({ caller, panel }: Context): Promise<void> {
  const summary = await readAwaySummary(caller);
  const sections = summary ? summarySections(summary) : [];
  await dismissAwaySummary(caller);
  if (!summary || sections.length === 0) return;
  const review: Review = {
    id: "away-summary",
    label: "While you were away",
    content: () => ({
      title: "While you were away",
      subtitle: `Since ${when(summary.since)}, in every workspace`,
      sections,
      accept: [{ label: "Show Activity", button: "Show Activity" }],
      reject: { button: "Close" },
    }),
    files: [],
    accept: async () => vscode.commands.executeCommand("belay.activity.focus"),
    reject() {},
  };
  panel.offer(review);
  panel.surface(review.id);
}

/** Ends an away that began by itself as soon as the person stirs, and then shows what they missed. */
export function followModes(context: Context): vscode.Disposable {
  const { caller, monitor, log } = context;
  let summarising = false;

  function onPersonActive(): void {
    if (monitor.state.mode.away?.cause === "unanswered") inBackground(log, endAway(caller));
  }

  function update(): void {
    const { pausedUntil, away, unseenSince } = monitor.state.mode;
    setFlag("paused", pausedUntil !== undefined);
    setFlag("away", away !== undefined);
    if (away || unseenSince === undefined || summarising || !vscode.window.state.focused) return;
    summarising = true;
    inBackground(
      log,
      showSummary(context).finally(() => (summarising = false)),
    );
  }

  const { Keyboard, Mouse } = vscode.TextEditorSelectionChangeKind;
  return vscode.Disposable.from(
    monitor.onChange(update),
    vscode.window.onDidChangeWindowState(({ focused, active }) => {
      if (focused && active) onPersonActive();
      update();
    }),
    vscode.window.onDidChangeTextEditorSelection(
      ({ kind }) => (kind === Keyboard || kind === Mouse) && onPersonActive(),
    ),
  );
}
