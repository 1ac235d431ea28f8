import type { Caller } from "../../store/caller.ts";
import { findVanished, isUndone, listSnapshots } from "../../undo/index.ts";
import { oneLine, print, printJson, styled } from "../output.ts";
import { count, localTime } from "../wording.ts";
import type { UndoOptions } from "./run.ts";

const TITLE_WIDTH = 80;

/** Checkpoints are many, so only those that start a conversation or hold a vanished file are listed by default. */
export function listUndo(caller: Caller, workspace: readonly string[], { all, json }: UndoOptions): void {
  const vanished = new Map(findVanished(caller, workspace).map(({ checkpoint, paths }) => [checkpoint.id, paths.size]));
  const snapshots = listSnapshots(caller, all ? undefined : workspace)
    .filter(({ kind, start, id }) => all || kind !== "checkpoint" || start || vanished.has(id))
    .map(({ contents: _contents, ...snapshot }) => ({
      ...snapshot,
      time: new Date(snapshot.time).toISOString(),
      undone: isUndone(caller, snapshot.id),
      vanished: vanished.get(snapshot.id),
    }))
    .toArray();
  if (json) return printJson({ snapshots });
  if (snapshots.length === 0) print(all ? "There are no snapshots." : "This workspace has no snapshots.");
  for (const item of snapshots) {
    const title = oneLine(item.title);
    const notes = [
      count(item.files, "file"),
      item.vanished && `${item.vanished} gone since`,
      item.agent,
      item.start && item.conversation,
      all && item.workspace.join(", "),
      item.undone && "undone",
    ];
    print(
      styled("cyan", item.id),
      styled("dim", `  ${localTime(item.time)}  `),
      title.length > TITLE_WIDTH ? `${title.slice(0, TITLE_WIDTH)}…` : title,
      styled("dim", `  (${oneLine(notes.filter(Boolean).join(", "))})`),
    );
  }
}
