// In `session` mode, what an agent notes lies here, unreviewed, and only its own conversation can recall it.
import { rmSync } from "node:fs";
import * as z from "zod/mini";
import { ageOf, removeOlderThan } from "../guard/tidy.ts";
import type { Caller } from "../store/caller.ts";
import { readState, updateState } from "../store/state-file.ts";
import { sessionPath, statePath } from "./places.ts";
import { recordSchema, type MemoryRecord } from "./record.ts";

/** For a host that is killed, or that reports no end. */
const IDLE_LIFE_MS = 12 * 60 * 60_000;
const MOST_NOTES = 200;

const FORMAT = { version: 1, schema: z.object({ notes: z.array(recordSchema) }) };

export const endIdleSessions = (caller: Caller): void => removeOlderThan(statePath(caller, "sessions"), IDLE_LIFE_MS);

export function sessionNotes(caller: Caller, conversation: string): MemoryRecord[] {
  const path = sessionPath(caller, conversation);
  return (ageOf(path) ?? Infinity) < IDLE_LIFE_MS ? (readState(path, FORMAT).value?.notes ?? []) : [];
}

export async function keepForSession(caller: Caller, conversation: string, note: MemoryRecord): Promise<void> {
  endIdleSessions(caller);
  await updateState(sessionPath(caller, conversation), FORMAT, (current) => ({
    notes: [...(current?.notes ?? []).filter(({ id }) => id !== note.id), note].slice(-MOST_NOTES),
  }));
}

export function endSession(caller: Caller, conversation: string): void {
  rmSync(sessionPath(caller, conversation), { force: true });
  endIdleSessions(caller);
}
