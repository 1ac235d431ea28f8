import * as vscode from "vscode";
import { viewOf } from "../guard/view.ts";
import { isUndone, listSnapshots, type Snapshot } from "../undo/index.ts";
import { tell, watchedFolders, type Context } from "./context.ts";
import { previewConversation, previewSnapshot } from "./restore.ts";
import { inert } from "./visible-text.ts";
import { agentName, clip, counted, oneLine, when } from "./wording.ts";

/** Older ones are reached from Activity or with `belay undo`. */
const MOST_LISTED = 2000;

function recentSnapshots({ caller }: Context): Snapshot[] {
  const view = viewOf(caller, watchedFolders());
  return [...listSnapshots(caller, view === "all" ? undefined : view.roots).take(MOST_LISTED)];
}

const titleOf = ({ title }: Snapshot): string => inert(clip(oneLine(title), 120));

export async function pickSnapshot(context: Context): Promise<void> {
  const items = recentSnapshots(context).map((snapshot) => ({
    id: snapshot.id,
    label: titleOf(snapshot),
    description: [
      inert(agentName(snapshot.agent)),
      when(snapshot.time),
      ...(snapshot.files > 0 ? [counted(snapshot.files, "file")] : []),
      ...(isUndone(context.caller, snapshot.id) ? ["undone"] : []),
    ].join(" · "),
  }));
  if (items.length === 0) return tell("Information", "Belay has not had to take a snapshot here yet.");
  const options = { title: "Restore Files", placeHolder: "Go back to before…", matchOnDescription: true };
  const picked = await vscode.window.showQuickPick(items, options);
  if (picked) await previewSnapshot(context, picked.id);
}

export async function pickConversation(context: Context): Promise<void> {
  const conversations = Map.groupBy(recentSnapshots(context), ({ conversation }) => conversation);
  const items = [...conversations].flatMap(([conversation, snapshots]) => {
    const start = snapshots.findLast(({ kind }) => kind === "checkpoint");
    if (!conversation || !start) return [];
    const steps = snapshots.filter(({ kind }) => kind === "action").slice(0, 3);
    const label = `${inert(agentName(start.agent))}, from ${when(start.time)}`;
    return [{ conversation, label, description: inert(clip(conversation, 9)), detail: steps.map(titleOf).join(" · ") }];
  });
  if (items.length === 0) return tell("Information", "No conversation with an agent has a checkpoint here yet.");
  const options = { title: "Undo a Conversation", placeHolder: "You see the changes first", matchOnDetail: true };
  const picked = await vscode.window.showQuickPick(items, options);
  if (picked) await previewConversation(context, picked.conversation);
}
