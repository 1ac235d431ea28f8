// What memory does at a conversation's start and end. Without any, each costs a few `stat` calls.
import { existsSync } from "node:fs";
import { mayHoldMemory, memoryScope, statePath } from "../memory/places.ts";
import type { Caller } from "../store/caller.ts";
import { DECLINED, PASS, type Outcome } from "./call.ts";
import type { Scene } from "./scene.ts";

/** Each root's digest. */
export async function greet({ caller, places }: Scene, doNotWait?: boolean): Promise<Outcome> {
  const roots = [...new Set(places.workspace.map((folder) => memoryScope(caller, folder).root))].filter(mayHoldMemory);
  if (roots.length === 0) return PASS;
  const { buildDigest } = await import("../memory/digest.ts");
  const digests = await Promise.all(roots.map((root) => buildDigest({ caller, root }, doNotWait, roots.length)));
  if (digests.includes(undefined)) return DECLINED;
  const text = digests.filter(Boolean).join("\n");
  return text ? { kind: "context", text } : PASS;
}

/** Removes the notes of this conversation, and of any that has long been idle. */
export async function forgetSessions(caller: Caller, ended?: string): Promise<void> {
  if (!existsSync(statePath(caller, "sessions"))) return;
  const { endIdleSessions, endSession } = await import("../memory/session.ts");
  if (ended === undefined) endIdleSessions(caller);
  else endSession(caller, ended);
}
