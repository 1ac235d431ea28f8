// The three ways to ask, in order: hold the call for a window, use the host's own prompt, or refuse and queue.
import type { Answer } from "../hosts/protocol.ts";
import { DECLINED, type Outcome } from "./call.ts";
import type { Case } from "./case.ts";
import { draftRequest, type Question } from "./draft.ts";
import { awaitDecision, holdEnd } from "./hold.ts";
import { readMode, startAway } from "./mode.ts";
import { readDecision, removeExpired, removeRequest, requestsFor, withQueue, writeRequest } from "./queue.ts";
import { DEMO_OVER, deniedByPerson, hostQuestion, queued } from "./refusals.ts";
import { needsConfirming, type ReviewDecision, type ReviewRequest } from "./request.ts";
import { noUndo, save, snapshotId } from "./saving.ts";
import { DEMO_CONVERSATION } from "./staged.ts";
import { hasWindow } from "./windows.ts";

/** The person approved what this request showed. */
export interface Approval {
  readonly kind: "approval";
  readonly request: ReviewRequest;
}

const follow = (request: ReviewRequest, decision: ReviewDecision): Approval | Answer =>
  decision.kind === "deny" ? deniedByPerson(request, decision.note) : { kind: "approval", request };

/** Those of this action that no hook waits on. */
const queuedRequests = ({ scene, fingerprint }: Case): ReviewRequest[] =>
  requestsFor(scene.caller, fingerprint).filter(({ hold }) => !hold);

export const hasQueuedAnswer = (item: Case): boolean =>
  queuedRequests(item).some(({ id }) => readDecision(item.scene.caller, id));

/** Uses up the answer that the person gave to an earlier try of this action. */
export function takeQueuedAnswer(item: Case): Promise<Approval | Answer | undefined> {
  const { caller } = item.scene;
  return withQueue(caller, () => {
    for (const request of queuedRequests(item)) {
      const decision = readDecision(caller, request.id);
      if (!decision) continue;
      removeRequest(caller, request.id);
      return follow(request, decision);
    }
    return undefined;
  });
}

/** For a step that now goes ahead without a question: nothing is left to decide, and no approval to use later. */
export async function dropQueued(item: Case): Promise<void> {
  const { caller } = item.scene;
  if (queuedRequests(item).length === 0) return;
  await withQueue(caller, () => queuedRequests(item).forEach(({ id }) => removeRequest(caller, id)));
}

export function wouldHold(item: Case): boolean {
  const { caller } = item.scene;
  return (item.conversation.id === DEMO_CONVERSATION || !readMode(caller).away) && hasWindow(caller, item.site);
}

/** A retry takes the place of its earlier try, and keeps its id if it shows the same. */
function enqueue(
  item: Case,
  { open }: Question,
  draft: ReviewRequest,
  hold: ReviewRequest["hold"],
): Promise<ReviewRequest> {
  const { caller } = item.scene;
  const shown = ({ evidence, undo, conversation, grants }: ReviewRequest): string =>
    JSON.stringify([evidence, undo.possible, conversation, grants]);
  return withQueue(caller, async () => {
    removeExpired(caller);
    const earlier = queuedRequests(item).filter(({ id }) => !readDecision(caller, id));
    const same = earlier.find((request) => shown(request) === shown(draft));
    for (const { id } of earlier) if (id !== same?.id) removeRequest(caller, id);
    const request = { ...(same ?? draft), hold };
    // Before anyone can answer it, so that the log tells the story in order.
    const outcome = hold ? "pending" : "queued";
    await item.log({ kind: "ask", outcome, request: request.id, findings: open, note: item.reason });
    writeRequest(caller, request);
    return request;
  });
}

async function leaveToHost(item: Case, { verdict, open, failure }: Question, request: ReviewRequest): Promise<Answer> {
  const saved = failure === undefined ? await save(item, verdict) : ({ kind: "failed", reason: failure } as const);
  const snapshot = snapshotId(saved);
  await item.log({ kind: "ask", outcome: "delegated", findings: open, note: item.reason, snapshot });
  const warning = saved.kind === "failed" ? (await item.redactor()).text(noUndo(saved.reason)) : undefined;
  const promise = request.undo.possible ? snapshot && `Can be undone with: belay undo ${snapshot}` : request.undo.why;
  return hostQuestion(request.findings, warning ?? promise);
}

async function hold(item: Case, question: Question, draft: ReviewRequest, until: number): Promise<Approval | Answer> {
  const request = await enqueue(item, question, draft, { pid: process.pid, until });
  const end = await awaitDecision(item, request);
  if (end.kind === "approve" || end.kind === "allow" || end.kind === "deny") return follow(request, end);
  if (request.demo) return DEMO_OVER;
  if (end.kind === "unanswered") await startAway(item.scene.caller, "unanswered");
  const note = end.kind === "unanswered" ? "Nobody answered in time." : "Nobody was left to answer or to wait.";
  await item.log({ kind: "decision", outcome: "queued", request: request.id, rule: question.open[0]?.rule, note });
  return queued(request);
}

export async function ask(item: Case, question: Question): Promise<Approval | Outcome> {
  const until = wouldHold(item) ? holdEnd(item) : undefined;
  if (until !== undefined && item.options.doNotWait) return DECLINED;
  const draft = await draftRequest(item, question);
  if (until !== undefined) return hold(item, question, draft, until);
  if (draft.demo) return DEMO_OVER;
  const hostMayAsk = item.tool.hostPrompts && !question.open.some(needsConfirming);
  if (hostMayAsk && !readMode(item.scene.caller).away) return leaveToHost(item, question, draft);
  const request = await enqueue(item, question, draft, undefined);
  return queued(request);
}
