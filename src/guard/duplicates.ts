// Hosts run each other's hook files, so one call can fire several times, at once or in turn. The first firing
// settles it and leaves a receipt; the others give the same answer.
import { lstatSync, rmSync } from "node:fs";
import { join } from "node:path";
import * as z from "zod/mini";
import type { Verdict } from "../engine/verdict.ts";
import { belayHome } from "../store/caller.ts";
import { unlessMissing } from "../store/errors.ts";
import { sha256 } from "../store/hash.ts";
import { withLock } from "../store/lock.ts";
import { readState, writeState } from "../store/state-file.ts";
import { hasQueuedAnswer } from "./ask.ts";
import { DECLINED, type Outcome } from "./call.ts";
import type { Case } from "./case.ts";
import { evidenceOf } from "./draft.ts";
import { ifPossible } from "./faults.ts";
import { readMode } from "./mode.ts";
import { OUT_OF_TIME } from "./refusals.ts";
import { ageOf, removeOlderThan } from "./tidy.ts";

/** Later than this, a call with the same id is taken for a new one. */
const RECEIPT_LIFE_MS = 30_000;
/** Longer than any call can last. */
const LOCK_LIFE_MS = 15 * 60_000;
/** A firing that waited longer than this for another judges again. */
const VERDICT_LIFE_MS = 1000;
const MOST_PATHS_COMPARED = 200;

const receiptFormat = {
  version: 1,
  schema: z.object({
    basis: z.string(),
    answer: z.union([
      z.object({ kind: z.enum(["pass", "approved"]) }),
      z.object({ kind: z.enum(["ask", "deny"]), reason: z.string() }),
    ]),
  }),
};

/** An outcome, with the verdict that it rests on. */
export type Settled = readonly [Outcome, Verdict];

/** A receipt is void once any of this has changed: the files at risk would need a new snapshot. */
function basisOf({ scene }: Case, verdict: Verdict): string {
  const changeTime = (path: string): number | undefined => unlessMissing(() => lstatSync(path))?.ctimeMs;
  const times = verdict.atRisk?.paths.slice(0, MOST_PATHS_COMPARED).map(changeTime);
  const { pausedUntil, away } = readMode(scene.caller);
  return sha256(JSON.stringify([evidenceOf(verdict), times, scene.policy.level, pausedUntil, away]));
}

export async function oncePerCall(
  item: Case,
  first: Verdict,
  settle: (verdict: Verdict) => Promise<Settled>,
): Promise<Outcome> {
  const { scene, conversation, tool, fingerprint, options, deadline } = item;
  const id = tool.id ?? tool.stamp;
  if (id === undefined) return (await settle(first))[0];
  const folder = join(belayHome(scene.caller), "calls");
  const path = join(folder, sha256(JSON.stringify([conversation.id, id, fingerprint])).slice(0, 32));
  const arrivedAt = performance.now();
  let hasLock = false;

  async function settleOrRepeat(): Promise<Outcome> {
    hasLock = true;
    const verdict = performance.now() - arrivedAt > VERDICT_LIFE_MS ? await item.judge() : first;
    const receipt = (ageOf(path) ?? Infinity) < RECEIPT_LIFE_MS ? readState(path, receiptFormat).value : undefined;
    const isRetry = receipt?.answer.kind === "deny" && hasQueuedAnswer(item);
    if (receipt?.basis === basisOf(item, verdict) && !isRetry) return receipt.answer;
    const [answer, last] = await settle(verdict);
    if (answer.kind === "declined" || "text" in answer) return answer;
    await ifPossible(() => {
      // A host that retries under the same id must not have an approval count twice.
      if (!isRetry) writeState(path, receiptFormat, { basis: basisOf(item, last), answer }, { durable: false });
      else rmSync(path, { force: true });
      removeOlderThan(folder, LOCK_LIFE_MS);
    });
    return answer;
  }

  try {
    return await withLock(path, settleOrRepeat, { waitMs: options.doNotWait ? 0 : deadline - performance.now() });
  } catch (error) {
    const isBusy = !hasLock && error instanceof Error && !("code" in error);
    if (isBusy) return options.doNotWait ? DECLINED : OUT_OF_TIME;
    throw error;
  }
}
