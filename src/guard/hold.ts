import { setTimeout as sleep } from "node:timers/promises";
import type { Case } from "./case.ts";
import { readMode } from "./mode.ts";
import { isDecided, readDecision, removeRequest, withQueue, writeRequest } from "./queue.ts";
import type { ReviewDecision, ReviewRequest } from "./request.ts";
import { hasWindow } from "./windows.ts";

const LONGEST_HOLD_MS = 5 * 60_000;
/** Of the call's whole time, this is kept for the second verdict and the snapshot. */
const SHARE_AFTER_HOLD = 1 / 5;
const ANSWER_POLL_MS = 25;
const WINDOW_POLL_MS = 500;
/** A window that is reloaded is gone for a moment. */
const RELOAD_MS = 4000;

/** `withdrawn`: the window closed, the person went away or the host stopped waiting. */
export type HoldEnd = ReviewDecision | { readonly kind: "unanswered" | "withdrawn" };

/** When a hold that began now would end, in milliseconds since 1970. Undefined when no time is left for one. */
export function holdEnd({ scene, tool, deadline }: Case): number | undefined {
  const wanted = Number(scene.caller.env.BELAY_HOLD_SECONDS) * 1000;
  const left = deadline - tool.deadlineMs * SHARE_AFTER_HOLD - performance.now();
  return left > 0 ? Math.round(Date.now() + Math.min(left, LONGEST_HOLD_MS, wanted > 0 ? wanted : left)) : undefined;
}

async function watch({ scene, site, options }: Case, request: ReviewRequest): Promise<"unanswered" | "withdrawn"> {
  const { caller } = scene;
  // The wall clock can be set back, and the host's timeout does not follow it.
  const end = performance.now() + (request.hold?.until ?? 0) - Date.now();
  let looked = performance.now();
  let windowSeen = looked;
  while (performance.now() < end && !isDecided(caller, request.id)) {
    await sleep(ANSWER_POLL_MS);
    if (options.isAbandoned?.()) return "withdrawn";
    if (performance.now() - looked < WINDOW_POLL_MS) continue;
    looked = performance.now();
    if (hasWindow(caller, site)) windowSeen = looked;
    if (looked - windowSeen > RELOAD_MS || (!request.demo && readMode(caller).away)) return "withdrawn";
  }
  return looked === windowSeen ? "unanswered" : "withdrawn";
}

/** Waits on a request that is in the queue as held. Without an answer it is left there as queued. */
export async function awaitDecision(item: Case, request: ReviewRequest): Promise<HoldEnd> {
  const { caller } = item.scene;
  const kind = await watch(item, request);
  return withQueue(caller, () => {
    // An answer that nobody would receive is kept for the agent's next try.
    const decision = item.options.isAbandoned?.() ? undefined : readDecision(caller, request.id);
    if (decision || request.demo) removeRequest(caller, request.id);
    else writeRequest(caller, { ...request, hold: undefined, unanswered: kind === "unanswered" });
    return decision ?? { kind };
  });
}
