import type { Caller } from "../store/caller.ts";
import { loadRedactor } from "../store/redact/redactor.ts";
import { log } from "./log.ts";
import { endAway } from "./mode.ts";
import { grantPermissions } from "./permissions.ts";
import { readPending, withQueue, writeDecision } from "./queue.ts";
import { needsConfirming, SCOPES, type ReviewDecision, type ReviewRequest, type Scope } from "./request.ts";

const MAX_NOTE_LENGTH = 4000;

/** The scopes for which "allow this rule" can be offered. */
export const scopesOffered = ({ grants, conversation }: ReviewRequest): Scope[] =>
  grants.length === 0 ? [] : SCOPES.filter((scope) => scope === "repository" || conversation !== undefined);

export function requirePending(caller: Caller, id: string): ReviewRequest {
  const request = readPending(caller, id);
  if (!request) throw new Error(`Request ${id} is not pending: it was decided, replaced by a newer one, or expired.`);
  return request;
}

async function redactNote(caller: Caller, request: ReviewRequest, decision: ReviewDecision): Promise<ReviewDecision> {
  if (decision.kind !== "deny") return decision;
  const note = decision.note?.trim();
  if (!note) return { kind: "deny" };
  if (note.length > MAX_NOTE_LENGTH) throw new Error(`A note can hold up to ${MAX_NOTE_LENGTH} characters.`);
  return { kind: "deny", note: (await loadRedactor(caller, request.roots)).text(note) };
}

async function record(caller: Caller, request: ReviewRequest, decision: ReviewDecision): Promise<void> {
  await log(caller, {
    kind: "decision",
    outcome: decision.kind === "deny" ? "denied" : "approved",
    summary: request.command ?? request.title,
    agent: request.host,
    conversation: request.conversation,
    workspace: request.roots[0],
    rule: request.findings[0]?.rule,
    request: request.id,
    note: decision.kind === "deny" ? decision.note : undefined,
  });
  if (decision.kind === "allow") await grantPermissions(caller, request, decision.scope);
}

/**
 * Records the person's answer. A waiting hook takes it at once; for a queued request it waits a day for the agent's
 * next identical call. The first answer counts: a later one throws, as does one that the request does not offer.
 */
export async function decide(caller: Caller, id: string, given: ReviewDecision): Promise<void> {
  const request = requirePending(caller, id);
  if (given.kind === "allow" && !scopesOffered(request).includes(given.scope)) {
    throw new Error(`Request ${id} cannot be allowed for the ${given.scope}. Approve it once, or deny it.`);
  }
  if (given.kind === "approve" && !given.confirmed && request.findings.some(needsConfirming)) {
    throw new Error(
      `Request ${id} changes a protected folder. Confirm it a second time: belay review ${id} --yes --confirm`,
    );
  }
  const decision = await redactNote(caller, request, given);
  // The record comes first: the hook acts on the answer as soon as it is there.
  await withQueue(caller, async () => {
    requirePending(caller, id);
    if (!request.demo) await record(caller, request, decision);
    writeDecision(caller, id, decision);
  });
  await endAway(caller);
}
