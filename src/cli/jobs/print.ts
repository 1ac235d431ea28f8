import { describeJob, hasPatchToReview, type Job } from "../../bridge/index.ts";
import type { PatchReview } from "../../bridge/patch.ts";
import { commandLine } from "../../bridge/plan.ts";
import type { Caller } from "../../store/caller.ts";
import { diffChange, formatDiff } from "../../store/diff/diff.ts";
import { loadRedactor } from "../../store/redact/redactor.ts";
import { findingData, printField, printFindings } from "../findings.ts";
import { oneLine, print, printDiff, printJson, styled } from "../output.ts";
import { localTime } from "../wording.ts";

export const jobData = ({ seal: _seal, ...job }: Job): object => job;

function nextStep(job: Job): string | undefined {
  const { id, status } = job;
  if (status === "prepared") return `Nothing has run. To start it: belay job start ${id}`;
  if (status === "running") return `To follow it: belay job log ${id} --follow`;
  return hasPatchToReview(job) ? `Your files are unchanged. To review the patch: belay job apply ${id}` : undefined;
}

export function printJob(job: Job): void {
  print(styled("bold", job.id), `  ${describeJob(job)}`);
  printField("Agent", `${job.agent}, ${job.mode}`);
  printField("Task", job.task);
  printField("Asked by", job.requestedBy);
  printField("Oracle", job.oracle);
  printField("Command", job.status === "prepared" ? commandLine(job.cmd) : undefined);
  printField("Started", job.startedAt && localTime(job.startedAt));
  if (job.problem) print(styled("yellow", job.problem));
  const next = nextStep(job);
  if (next) print(next);
}

export function printJobLine(job: Job): void {
  const task = oneLine(job.task);
  print(
    `${job.id}  ${oneLine(job.agent).padEnd(9)} ${describeJob(job)}  `,
    styled("dim", task.length > 60 ? `${task.slice(0, 60)}…` : task),
  );
}

/** Every line of the patch, with secrets masked. */
export async function printPatch(caller: Caller, { job, files, findings }: PatchReview, json?: boolean): Promise<void> {
  const redactor = await loadRedactor(caller, [job.project]);
  const whole = { maxLines: Infinity, maxLineLength: Infinity };
  const shown = await Promise.all(
    files.map(async ({ name, note, change }) => ({
      name,
      note,
      diff: change && formatDiff(await diffChange(change, redactor, whole)).join("\n"),
    })),
  );
  if (json) return printJson({ id: job.id, files: shown, findings: findings.map(findingData) });
  for (const { name, note, diff } of shown) {
    print(styled("bold", oneLine(name)), note && ` (${note})`);
    if (diff) printDiff(diff);
  }
  printFindings(
    findings.map((finding) => ({ ...finding, change: undefined })),
    [job.project],
  );
  print(`\n${job.id}: ${describeJob(job)}`);
  if (job.problem) print(styled("yellow", job.problem));
}
