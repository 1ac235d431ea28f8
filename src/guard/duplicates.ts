// Hosts run each other's hook files, so one call can fire several times, at once or in turn. The first firing
// settles it and leaves a receipt; the others give the same answer.
import { join } from "node:path";
import * as z from "zod/mini";
import { belayHome } from "../store/caller.ts";
import { sha256 } from "../store/hash.ts";
import { withLock } from "../store/lock.ts";
import { readState, writeState } from "../store/state-file.ts";
import { DECLINED, type Outcome } from "./call.ts";
import type { Case } from "./case.ts";
import { ifPossible } from "./faults.ts";
import { OUT_OF_TIME } from "./refusals.ts";
import { ageOf, removeOlderThan } from "./tidy.ts";

/** Later than this, a call with the same id is taken for a new one. */
const RECEIPT_LIFE_MS = 30_000;
/** Longer than any call can last. */
const LOCK_LIFE_MS = 15 * 60_000;

const receiptFormat = {
  version: 1,
  schema: z.object({
    evidence: z.string(),
    answer: z.union([
      z.object({ kind: z.enum(["pass", "approved"]) }),
      z.object({ kind: z.enum(["ask", "deny"]), reason: z.string() }),
    ]),
  }),
};

export interface Firing {
  /** What the verdict rests on. A receipt is void once that has changed. */
  readonly evidence: string;
  /** The person has answered an earlier try since, so an earlier refusal no longer stands. */
  isAnswered(): boolean;
  settle(): Promise<{ readonly outcome: Outcome; readonly evidence: string }>;
}

export async function oncePerCall(item: Case, firing: Firing): Promise<Outcome> {
  const { scene, conversation, tool, fingerprint, options, deadline } = item;
  const id = tool.id ?? tool.stamp;
  if (id === undefined) return (await firing.settle()).outcome;
  const folder = join(belayHome(scene.caller), "calls");
  const path = join(folder, sha256(JSON.stringify([conversation.id, id, fingerprint])).slice(0, 32));
  let hasLock = false;

  async function settleOrRepeat(): Promise<Outcome> {
    hasLock = true;
    const receipt = (ageOf(path) ?? Infinity) < RECEIPT_LIFE_MS ? readState(path, receiptFormat).value : undefined;
    const isRetry = receipt?.answer.kind === "deny" && firing.isAnswered();
    if (receipt?.evidence === firing.evidence && !isRetry) return receipt.answer;
    const { outcome, evidence } = await firing.settle();
    if (outcome.kind === "declined") return outcome;
    await ifPossible(() => {
      // A host that retries under the same id must not have an approval count twice.
      writeState(path, receiptFormat, { evidence: isRetry ? "" : evidence, answer: outcome }, { durable: false });
      removeOlderThan(folder, LOCK_LIFE_MS);
    });
    return outcome;
  }

  try {
    return await withLock(path, settleOrRepeat, { waitMs: options.doNotWait ? 0 : deadline - performance.now() });
  } catch (error) {
    const isBusy = !hasLock && error instanceof Error && !("code" in error);
    if (isBusy) return options.doNotWait ? DECLINED : OUT_OF_TIME;
    throw error;
  }
}
