import type { AtRisk, Finding, Verdict } from "../engine/verdict.ts";
import type { SnapshotResult } from "../undo/snapshot.ts";
import { undoScopeOf } from "./call.ts";
import type { Case } from "./case.ts";
import type { ReviewRequest } from "./request.ts";
import { isStaged } from "./staged.ts";

/** Kept back from the deadline, for the log and the answer. */
const ANSWER_MS = 2000;
/** The person is not kept waiting longer for the forecast of a snapshot. */
const FORECAST_MS = 3000;

/** A write that is reviewed is saved too, even where it loses nothing, so that an approval by reflex can be undone. */
function toSave({ atRisk, findings }: Verdict): AtRisk | undefined {
  const changed = findings.flatMap(({ change }) => (change?.before === undefined ? [] : [change.path]));
  if (changed.length === 0) return atRisk;
  return { repositories: [], onlyCopy: false, ...atRisk, paths: [...new Set([...(atRisk?.paths ?? []), ...changed])] };
}

/** Too slow for a process that serves others too. Commits are, as git must pack them. */
export async function needsLargeSnapshot({ scene }: Case, { atRisk }: Verdict): Promise<boolean> {
  if (!atRisk) return false;
  if (atRisk.repositories.length > 0) return true;
  return (await import("../undo/snapshot.ts")).isLarge(undoScopeOf(scene), atRisk);
}

/** It fails only where that costs work which neither git nor a build holds. */
export async function save(item: Case, verdict: Verdict): Promise<SnapshotResult> {
  const atRisk = toSave(verdict);
  const { scene, conversation, summary, deadline } = item;
  if (!atRisk || isStaged(conversation.id)) return { kind: "nothing" };
  const { takeSnapshot } = await import("../undo/snapshot.ts");
  const request = { title: summary, agent: conversation.host, conversation: conversation.id };
  const result = await takeSnapshot(undoScopeOf(scene), atRisk, { ...request, deadline: deadline - ANSWER_MS });
  return result.kind === "failed" && !atRisk.onlyCopy ? { kind: "nothing" } : result;
}

export const snapshotId = (result: SnapshotResult): string | undefined =>
  result.kind === "saved" ? result.id : undefined;

export const noUndo = (reason: string): string => `There is no undo: ${reason}.`;

/** Stands in where the verdict has no finding of its own, as it was an allow. */
export const snapshotFailed = ({ atRisk }: Verdict): Finding => ({
  rule: "undo.unavailable",
  decision: "ask",
  undo: "none",
  reason: "Belay lets such a step pass only behind a snapshot, and could not take one.",
  detail: `destroys ${atRisk?.paths.slice(0, 5).join(", ") || "work in git"}${atRisk?.paths[5] ? " and more" : ""}`,
  instead: "Move the files aside, or commit them first.",
  route: [],
});

/** What the person is told about undo. `failure` is why a snapshot has already failed. */
export async function forecastUndo(item: Case, verdict: Verdict, failure?: string): Promise<ReviewRequest["undo"]> {
  const { findings } = verdict;
  const atRisk = toSave(verdict);
  const impossible = (reason: string): ReviewRequest["undo"] => ({ possible: false, why: noUndo(reason) });
  if (failure !== undefined) return impossible(failure);
  if (findings.some(({ rule }) => rule.startsWith("check."))) return impossible("Belay cannot tell what to save");
  const isSaved = ({ undo, change }: Finding): boolean =>
    undo === "snapshot" || (undo === "review" && change?.before !== undefined);
  if (!atRisk || !findings.every(isSaved)) return impossible("a snapshot does not cover all that this step does");
  const { whyNoUndo } = await import("../undo/snapshot.ts");
  const until = Math.min(item.deadline, performance.now() + FORECAST_MS);
  const reason = await whyNoUndo(undoScopeOf(item.scene), atRisk, until);
  // A forecast that ran out of time says nothing. Should the snapshot then fail, the person is asked again.
  return reason === undefined || performance.now() >= until ? { possible: true } : impossible(reason);
}
