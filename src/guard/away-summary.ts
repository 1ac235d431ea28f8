import type { AuditEntry } from "../store/audit/entry.ts";
import { readLog } from "../store/audit/read.ts";
import type { Caller } from "../store/caller.ts";
import { readMode } from "./mode.ts";
import { listRequests } from "./queue.ts";
import type { ReviewRequest } from "./request.ts";

/** Each list is oldest first. */
export interface AwaySummary {
  readonly since: number;
  /** Losses that went ahead, each with the snapshot that undoes it. */
  readonly wentAhead: readonly AuditEntry[];
  /** Steps that still wait for a decision. */
  readonly queued: readonly ReviewRequest[];
  /** Steps that policy forbids. */
  readonly denied: readonly AuditEntry[];
}

/** What happened since the person went away, in every workspace. It waits until `dismissAwaySummary`. */
export async function readAwaySummary(caller: Caller): Promise<AwaySummary | undefined> {
  const since = readMode(caller).unseenSince;
  if (since === undefined) return undefined;
  const entries = (await readLog(caller, { since: new Date(since), limit: Infinity })).entries.toReversed();
  return {
    since,
    wentAhead: entries.filter(({ kind, outcome }) => kind === "loss" && outcome === "allowed"),
    queued: listRequests(caller).filter(({ hold }) => !hold),
    denied: entries.filter(({ kind }) => kind === "deny"),
  };
}
