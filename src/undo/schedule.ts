// What an everyday call needs of undo. It loads nothing heavy.
import { statSync } from "node:fs";
import type { Authorship } from "../engine/situation.ts";
import type { Caller } from "../store/caller.ts";
import { fileNameFor } from "../store/file-name.ts";
import { storePath, type UndoScope } from "./scope.ts";

/** No pause between checkpoints is this long, so a later time means that the clock was set back. */
const LONGEST_PAUSE_MS = 3_600_000;

export interface CheckpointCall {
  readonly conversation: string;
  readonly agent?: string;
  /** On the `performance.now()` clock. */
  readonly deadline: number;
  /** The hook's bundle, which hands `undo-work JSON` to `runUndoWork`. */
  readonly hookProgram: string;
}

/** The time of this file says when the conversation's next checkpoint is due. */
export const conversationPath = (caller: Caller, conversation: string): string =>
  storePath(caller, "conversations", `${fileNameFor(conversation)}.json`);

/** Costs one `stat`. The `first` holds up the call; a `later` one only starts a process. */
export function checkpointDue(caller: Caller, conversation: string): "first" | "later" | undefined {
  const stats = statSync(conversationPath(caller, conversation), { throwIfNoEntry: false });
  if (!stats) return "first";
  const pause = stats.mtimeMs - Date.now();
  return pause <= 0 || pause > LONGEST_PAUSE_MS ? "later" : undefined;
}

/** To be awaited on each call before it is judged. Throws when Belay's home cannot be written. */
export async function keepCheckpoints(scope: UndoScope, call: CheckpointCall): Promise<void> {
  const due = scope.workspace.length > 0 && checkpointDue(scope.caller, call.conversation);
  if (!due) return;
  const { beginConversation, startUndoWork } = await import("./conversations.ts");
  if (due === "first") await beginConversation(scope, call);
  else startUndoWork(scope, call);
}

/** Reads nothing until it is asked. When in doubt, the conversation did not make it. */
export function authorshipOf(scope: UndoScope, conversation: string): Authorship {
  let loading: Promise<Authorship | undefined> | undefined;
  const ask = (question: (authorship: Authorship) => Promise<boolean>): Promise<boolean> => {
    loading ??= import("./authorship.ts").then(({ loadAuthorship }) => loadAuthorship(scope, conversation));
    return loading.then((authorship) => (authorship ? question(authorship) : false)).catch(() => false);
  };
  return {
    madeFile: (path) => ask((authorship) => authorship.madeFile(path)),
    madeRef: (repository, ref, tip) => ask((authorship) => authorship.madeRef(repository, ref, tip)),
  };
}
