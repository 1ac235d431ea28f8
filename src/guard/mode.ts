import { join } from "node:path";
import * as z from "zod/mini";
import { belayHome, type Caller } from "../store/caller.ts";
import { withLock } from "../store/lock.ts";
import { readState, writeState } from "../store/state-file.ts";
import { log } from "./log.ts";

export const MAX_PAUSE_MINUTES = 24 * 60;

const modeSchema = z.object({
  /** Times are milliseconds since 1970. */
  pausedUntil: z.optional(z.number()),
  away: z.optional(z.object({ since: z.number(), cause: z.enum(["person", "unanswered"]) })),
  /** The person has not yet seen the summary of the time away that began then. */
  unseenSince: z.optional(z.number()),
});

export type Mode = z.infer<typeof modeSchema>;

const modeFormat = { version: 1, schema: modeSchema };
const modePath = (caller: Caller): string => join(belayHome(caller), "mode.json");

/** A damaged file counts as neither paused nor away, which is the strictest mode. */
export function readMode(caller: Caller): Mode {
  const mode = readState(modePath(caller), modeFormat).value ?? {};
  return (mode.pausedUntil ?? 0) > Date.now() ? mode : { ...mode, pausedUntil: undefined };
}

/** Gives the mode as it was before. */
const changeMode = (caller: Caller, change: (mode: Mode) => Mode): Promise<Mode> =>
  withLock(modePath(caller), () => {
    const before = readMode(caller);
    writeState(modePath(caller), modeFormat, { ...before, ...change(before) });
    return before;
  });

const logMode = (caller: Caller, summary: string): Promise<void> =>
  log(caller, { kind: "mode", outcome: "done", summary });

/** Asks nothing for so long, in every workspace. Zero ends a pause. */
export async function pause(caller: Caller, minutes: number): Promise<void> {
  if (!(minutes >= 0 && minutes <= MAX_PAUSE_MINUTES)) {
    throw new RangeError(`A pause lasts from 0 to ${MAX_PAUSE_MINUTES} minutes.`);
  }
  await endAway(caller);
  const pausedUntil = minutes > 0 ? Date.now() + minutes * 60_000 : undefined;
  const before = await changeMode(caller, () => ({ pausedUntil }));
  if (pausedUntil) await logMode(caller, `Paused for ${minutes} min`);
  else if (before.pausedUntil) await logMode(caller, "Pause ended");
}

/** Ends a pause too: nobody is there to watch what it would let through. */
export async function startAway(caller: Caller, cause: "person" | "unanswered" = "person"): Promise<void> {
  const since = Date.now();
  const before = await changeMode(caller, (mode) => ({
    pausedUntil: undefined,
    away: mode.away ?? { since, cause },
    unseenSince: mode.unseenSince ?? since,
  }));
  if (!before.away) await logMode(caller, cause === "person" ? "Away" : "Away, as a request was not answered");
}

/** For any action of the person. It costs one small read when they were not away. */
export async function endAway(caller: Caller): Promise<void> {
  if (!readMode(caller).away) return;
  const before = await changeMode(caller, () => ({ away: undefined }));
  if (before.away) await logMode(caller, "Back from away");
}

/** Call it once the person has been shown the summary of their time away. */
export async function dismissAwaySummary(caller: Caller): Promise<void> {
  if (readMode(caller).unseenSince === undefined) return;
  await changeMode(caller, (mode) => ({ unseenSince: mode.away && Date.now() }));
}
