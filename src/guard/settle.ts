// The way of a call that is more than a plain allow: waivers, review, snapshot, log.
import type { Verdict } from "../engine/verdict.ts";
import type { Answer } from "../hosts/protocol.ts";
import { countAllow } from "../store/audit/allows.ts";
import { errorCode } from "../store/errors.ts";
import type { SnapshotResult } from "../undo/snapshot.ts";
import { ask, dropQueued, hasQueuedAnswer, takeQueuedAnswer, wouldHold } from "./ask.ts";
import { DECLINED, PASS, type Call, type Outcome } from "./call.ts";
import { openCase, type Case } from "./case.ts";
import { evidenceOf, type Question } from "./draft.ts";
import { oncePerCall, type Settled } from "./duplicates.ts";
import { ifPossible } from "./faults.ts";
import { describeHomeFault } from "./health.ts";
import { readMode } from "./mode.ts";
import { forbidden, hostQuestion, unjustified, unrecorded } from "./refusals.ts";
import { needsConfirming } from "./request.ts";
import { needsLargeSnapshot, noUndo, save, snapshotFailed, snapshotId } from "./saving.ts";
import { DEMO_CONVERSATION, PROBE_CONVERSATION } from "./staged.ts";
import { sift } from "./waivers.ts";

const APPROVED = { kind: "approved" } as const;

const forbid = async (item: Case, { findings }: Verdict): Promise<Answer> =>
  forbidden(await item.show(findings.filter(({ decision }) => decision === "deny")));

async function recordPass(
  item: Case,
  { findings, atRisk }: Verdict,
  saved: SnapshotResult,
  note?: string,
): Promise<void> {
  const snapshot = snapshotId(saved);
  if (saved.kind === "failed") {
    await item.log({ kind: "loss", outcome: "failed", findings, note: `Belay was paused. ${noUndo(saved.reason)}` });
  } else if (findings.length > 0 || (snapshot && atRisk?.onlyCopy)) {
    await item.log({ kind: snapshot ? "loss" : "decision", outcome: "allowed", findings, note, snapshot });
  } else await ifPossible(() => countAllow(item.scene.caller, item.conversation.host));
}

/** Answers what needs no person, and otherwise gives what to ask them. */
async function withoutAsking(item: Case, verdict: Verdict): Promise<Answer | Question> {
  if (verdict.decision === "deny") {
    await item.log({ kind: "deny", outcome: "denied", findings: verdict.findings, note: item.reason });
    return forbid(item, verdict);
  }
  const mode = readMode(item.scene.caller);
  const { open, note } = sift(item, verdict, mode);
  if (open.length > 0) return { verdict, open, changed: false };
  const saved = await save(item, verdict);
  if (saved.kind === "failed" && !mode.pausedUntil) return afterFailedSnapshot(verdict, saved.reason);
  await recordPass(item, verdict, saved, note);
  if (verdict.findings.length > 0) await dropQueued(item);
  return PASS;
}

const afterFailedSnapshot = (verdict: Verdict, failure: string): Question => ({
  verdict,
  open: verdict.findings.length > 0 ? verdict.findings : [snapshotFailed(verdict)],
  failure,
  changed: false,
});

/** A file tool has no place for a reason, so only a command is held to it. */
const lacksJustification = ({ scene, tool, reason, conversation }: Case): boolean =>
  scene.policy.level === "strict" &&
  reason === undefined &&
  conversation.id !== DEMO_CONVERSATION &&
  tool.actions.some(({ kind }) => kind === "run");

/** So that the scan does not take the write for one that no hook saw. */
async function noteApprovedWrites({ scene }: Case, { findings }: Verdict): Promise<void> {
  for (const { rule, change } of findings) {
    if (change && rule.startsWith("agent.")) (await import("../scan/own-edits.ts")).noteOwnEdit(scene.caller, change);
  }
}

/** Asks until an answer covers the call as it then is. */
async function review(given: Case, first: Verdict): Promise<Settled> {
  const isProtected = first.decision === "ask" && first.findings.some(needsConfirming);
  const item = isProtected ? await (await import("./justification.ts")).justify(given, first.findings) : given;
  if ("kind" in item) return [item, first];
  let verdict = first;
  let next = await withoutAsking(item, verdict);
  while ("open" in next) {
    if (lacksJustification(item)) {
      await item.log({ kind: "deny", outcome: "denied", findings: next.open, note: "No justification was given." });
      return [unjustified(await item.show(next.open)), verdict];
    }
    const reply = (await takeQueuedAnswer(item)) ?? (await ask(item, next));
    if (reply.kind !== "approval") return [reply, verdict];

    const { request } = reply;
    verdict = await item.judge();
    if (evidenceOf(verdict) !== request.evidence) {
      const fresh = await withoutAsking(item, verdict);
      next = "open" in fresh ? { ...fresh, changed: true } : fresh;
      continue;
    }
    const saved = await save(item, verdict);
    // The person agreed on the promise of an undo.
    if (saved.kind === "failed" && request.undo.possible) {
      next = { ...afterFailedSnapshot(verdict, saved.reason), changed: true };
      continue;
    }
    const entry = { request: request.id, snapshot: snapshotId(saved), findings: verdict.findings };
    if (entry.snapshot) await item.log({ kind: "loss", outcome: "approved", ...entry });
    await noteApprovedWrites(item, verdict);
    return [APPROVED, verdict];
  }
  return [next, verdict];
}

/** With no queue, snapshot or log to be had, only what git or a build can restore passes. */
async function withoutHome(item: Case, verdict: Verdict, error: unknown): Promise<Answer> {
  if (verdict.decision === "allow" && !verdict.atRisk?.onlyCopy) return PASS;
  const findings = await item.show(verdict.findings.length > 0 ? verdict.findings : [snapshotFailed(verdict)]);
  const fault = describeHomeFault(item.scene.caller, error);
  return item.tool.hostPrompts ? hostQuestion(findings, `There is no undo. ${fault}`) : unrecorded(findings, fault);
}

async function answerProbe(item: Case, verdict: Verdict): Promise<Answer> {
  if (verdict.decision === "deny") return forbid(item, verdict);
  return verdict.decision === "ask" ? hostQuestion(await item.show(verdict.findings)) : PASS;
}

async function mustWait(item: Case, verdict: Verdict): Promise<boolean> {
  if (verdict.decision === "deny") return false;
  if (await needsLargeSnapshot(item, verdict)) return true;
  // An answer is used up when it is taken, after which the call could no longer be declined.
  if (hasQueuedAnswer(item)) return true;
  return sift(item, verdict, readMode(item.scene.caller)).open.length > 0 && wouldHold(item);
}

export async function settle(call: Call, verdict: Verdict): Promise<Outcome> {
  const item = openCase(call);
  if (item.conversation.id === PROBE_CONVERSATION) return answerProbe(item, verdict);
  if (item.options.doNotWait && (await mustWait(item, verdict))) return DECLINED;
  try {
    // An everyday edit of a file that git holds leaves no entry and asks nobody, so it needs no receipt.
    const needsReceipt = verdict.findings.length > 0 || verdict.atRisk?.onlyCopy;
    if (!needsReceipt || item.conversation.id === DEMO_CONVERSATION) return (await review(item, verdict))[0];
    return await oncePerCall(item, verdict, (current) => review(item, current));
  } catch (error) {
    if (verdict.decision === "deny") return forbid(item, verdict);
    if (errorCode(error) === undefined) throw error;
    return withoutHome(item, verdict, error);
  }
}
