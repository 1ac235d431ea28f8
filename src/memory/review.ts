// The person's answer to one pending change.
import { existsSync, rmSync } from "node:fs";
import { log } from "../guard/log.ts";
import { isRestricted } from "../guard/windows.ts";
import { withLock } from "../store/lock.ts";
import { writePrivate } from "../store/private-files.ts";
import { loadRedactor } from "../store/redact/redactor.ts";
import { realPath } from "../workspace/index.ts";
import { dropIndex } from "./catalog.ts";
import { pathInside, readMemoryFile } from "./files.ts";
import { readMemoryMode } from "./mode.ts";
import { parseMemory } from "./parse.ts";
import type { Pending } from "./pending.ts";
import { statePath } from "./places.ts";
import { readProposal, removeProposal } from "./proposals.ts";
import { saveApproved } from "./save.ts";

function assertWaiting({ scope, id, source }: Pending): void {
  if (source !== undefined && !readProposal(scope.caller, id)) throw new Error("This was already decided elsewhere.");
}

function assertAsShown({ scope, name, path, current }: Pending): void {
  const now = existsSync(path) ? readMemoryFile(scope, name).subject?.text : undefined;
  if (now !== current) throw new Error(`${name} has changed since it was shown. Review it again.`);
}

const answering = (pending: Pending, answer: () => Promise<void>): Promise<void> =>
  withLock(statePath(pending.scope.caller, "review"), answer);

/** Saves and approves what was shown, or the person's own version of it. */
export async function acceptPending(pending: Pending, edited?: string): Promise<void> {
  const { scope, id, name, path, source, current } = pending;
  const { caller, root } = scope;
  const mode = readMemoryMode(scope);
  if (mode !== "longterm")
    throw new Error(`Nothing was saved: the memory mode is "${mode}". Set it to "longterm" first.`);
  if (isRestricted(caller, root)) throw new Error("Memory cannot be accepted while the folder is in Restricted Mode.");
  const text = edited === undefined ? pending.after : (await loadRedactor(caller, [root])).text(edited);
  const isUnreadable = existsSync(path) && current === undefined;
  const problem = edited === undefined || isUnreadable ? pending.problem : parseMemory(name, text).problem;
  if (problem) throw new Error(`${problem} Edit it, or reject it.`);
  await answering(pending, async () => {
    assertWaiting(pending);
    assertAsShown(pending);
    if (realPath(caller, path) !== path) throw new Error(`${name} now leads elsewhere through a link. Reject it.`);
    const backUp = text === current || current === undefined || current === pending.approved;
    await saveApproved(scope, { path, text, backUp, source: source && (edited ? `${source}, edited` : source) });
    removeProposal(caller, id);
    await log(caller, { kind: "memory", outcome: "approved", summary: `Saved ${name}`, workspace: root, request: id });
  });
}

/** What rejecting does, for the person to read first. */
export function rejectionOf({ source, approved }: Pending): string {
  if (source !== undefined) return "Rejecting leaves no copy of it.";
  const effect = approved === undefined ? "deletes the file" : "puts back the text that you last approved";
  return `Rejecting ${effect}, and keeps no copy of this one.`;
}

export async function rejectPending(pending: Pending): Promise<void> {
  const { scope, id, name, path, source, approved } = pending;
  await answering(pending, async () => {
    assertWaiting(pending);
    if (source === undefined) {
      assertAsShown(pending);
      // What is behind a linked folder outside the workspace is not the workspace's to lose.
      if (name !== path) pathInside(scope, `${name}/..`);
      if (approved === undefined) rmSync(path, { force: true });
      else writePrivate(path, approved);
      dropIndex(scope);
    }
    removeProposal(scope.caller, id);
    const summary = "Rejected a change to memory";
    await log(scope.caller, { kind: "memory", outcome: "denied", summary, workspace: scope.root, request: id });
  });
}
