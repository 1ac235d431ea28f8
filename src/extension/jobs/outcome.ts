import { basename } from "node:path";
import * as vscode from "vscode";
import {
  cancelJob,
  cleanUpJob,
  describeJob,
  hasPatchToReview,
  readJob,
  readJobResult,
  type Job,
} from "../../bridge/index.ts";
import { applyPatch, reviewPatch } from "../../bridge/patch.ts";
import type { Caller } from "../../store/caller.ts";
import type { SheetContent } from "../../webview/protocol.ts";
import { tell, withProgress, type Context } from "../context.ts";
import { sheetFinding } from "../findings.ts";
import { confirmInPanel } from "../panel/confirm.ts";
import { confirmProtected } from "../protected-folder.ts";
import { inert } from "../visible-text.ts";
import { clip, counted } from "../wording.ts";

function account(
  caller: Caller,
  job: Job,
  reportLength: number,
): Pick<SheetContent, "subtitle" | "quote" | "sections"> {
  const report = readJobResult(caller, job.id).text.trim();
  const items = [
    ...(job.oracle && job.oraclePassed !== undefined
      ? [{ name: job.oracle, note: "the oracle", status: job.oraclePassed ? "passed" : "failed" } as const]
      : []),
    ...(job.problem ? [{ name: job.problem, note: "", status: "failed" } as const] : []),
  ];
  return {
    subtitle: `${clip(job.task, 200)} · in ${basename(job.project)}`,
    quote: report ? { heading: "The worker's own report, unchecked", text: clip(report, reportLength) } : undefined,
    sections: items.length > 0 ? [{ heading: "Checks", items }] : undefined,
  };
}

export async function showResult({ caller, panel }: Context, { id }: Job): Promise<void> {
  const job = readJob(caller, id);
  await confirmInPanel(panel, { title: `${job.agent}'s job: ${describeJob(job)}`, ...account(caller, job, 100_000) });
}

export async function reviewJob({ caller, panel }: Context, { id }: Job): Promise<void> {
  const review = await withProgress("Reading the patch", () => reviewPatch(caller, id));
  const { job, findings } = review;
  const files = counted(review.files.length, "file");
  const agreed = await confirmInPanel(panel, {
    title: `Apply ${job.agent}'s patch to ${files}?`,
    ...account(caller, job, 600),
    findings: findings.map((finding) => sheetFinding(finding, [job.project])),
    files: review.files.map(({ name, note, change }) => ({
      name,
      note,
      load: () => change ?? "A binary file, which cannot be shown.",
    })),
    assurance: { tone: "safe", text: "Can be undone: Belay takes a snapshot first. Nothing is staged or committed." },
    action: "Apply Patch",
  });
  if (!agreed || !(await confirmProtected(findings))) return;
  const snapshot = await withProgress("Applying the patch", () => applyPatch(caller, review));
  tell(
    "Information",
    `Applied the patch to ${files}.`,
    snapshot ? { Undo: ["belay.undo", { subject: { snapshot } }] } : {},
  );
}

export const cancel = ({ caller }: Context, { id }: Job): Promise<Job> =>
  withProgress("Ending the job", () => cancelJob(caller, id));

export async function cleanUp({ caller }: Context, { id }: Job): Promise<void> {
  const job = readJob(caller, id);
  const question = inert(`Discard the patch for "${clip(job.task, 60)}"? It was never applied.`);
  if (hasPatchToReview(job) && !(await vscode.window.showWarningMessage(question, { modal: true }, "Discard"))) return;
  await withProgress("Removing the job", () => cleanUpJob(caller, id));
}
