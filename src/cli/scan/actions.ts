import { resolve } from "node:path";
import { describeVerdict } from "../../scan/part-findings.ts";
import { listQuarantined, quarantine, quarantineTarget, restoreQuarantined } from "../../scan/quarantine.ts";
import {
  approveReviewed,
  nameIn,
  planRevert,
  revert,
  reviewFiles,
  sinceAccepted,
  type FileReview,
} from "../../scan/review.ts";
import { planUntrack, untrack } from "../../scan/untrack.ts";
import type { FileChange } from "../../engine/verdict.ts";
import type { Caller } from "../../store/caller.ts";
import { diffChange, formatDiff } from "../../store/diff/diff.ts";
import { visible, visibleLine } from "../../store/hidden-text.ts";
import { realPath } from "../../store/real-path.ts";
import { loadRedactor } from "../../store/redact/redactor.ts";
import { confirm } from "../confirm.ts";
import { print, printDiff, printError, printJson } from "../output.ts";
import { localTime } from "../wording.ts";
import { fileData, printFile } from "./report.ts";

export interface Request {
  readonly caller: Caller;
  readonly folder: string;
  readonly json?: boolean;
  readonly yes?: boolean;
}

/** An approval covers the whole text, so all of it is shown. */
const UNCUT = { maxLines: Infinity, maxLineLength: Infinity };

const nameOf = ({ caller, folder }: Request, file: string): string => nameIn(folder, resolve(caller.cwd, file));

async function diffOf({ caller, folder }: Request, change: FileChange): Promise<string> {
  return visible(formatDiff(await diffChange(change, await loadRedactor(caller, [folder]), UNCUT)).join("\n"));
}

async function showChange(request: Request, change: FileChange): Promise<void> {
  const diff = await diffOf(request, change);
  if (!request.json) printDiff(diff);
  else if (!request.yes) printError(`${change.path}\n${diff}`);
}

function done({ json }: Request, data: object, sentence: string): void {
  if (json) printJson(data);
  else print(visibleLine(sentence));
}

const open = (request: Request, files: readonly string[]): Promise<FileReview[]> =>
  reviewFiles(
    request.caller,
    request.folder,
    files.map((file) => nameOf(request, file)),
  );

async function showReview(request: Request, item: FileReview): Promise<void> {
  if (!request.json) {
    printFile(item.file);
    for (const run of item.file.runs) print(visibleLine(`  ${run.trigger}: ${run.command} (${describeVerdict(run)})`));
  }
  await showChange(request, sinceAccepted(item));
}

export async function review(request: Request, files: readonly string[]): Promise<void> {
  const reviews = await open(request, files);
  const dataOf = async (item: FileReview) => ({
    ...fileData(item.file),
    diff: await diffOf(request, sinceAccepted(item)),
  });
  if (request.json) return printJson(await Promise.all(reviews.map(dataOf)));
  for (const item of reviews) await showReview(request, item);
}

export async function approve(request: Request, files: readonly string[]): Promise<void> {
  const reviews = await open(request, files);
  for (const item of reviews) await showReview(request, item);
  await confirm("Approve this content?", request);
  for (const item of reviews) await approveReviewed(request.caller, item);
  const approved = reviews.map(({ file }) => file.name);
  done(request, { approved }, `Approved ${approved.join(", ")}.`);
  for (const { file } of await open(request, files)) {
    for (const { message } of file.findings) printError(`${visibleLine(file.name)} is still flagged. ${message}`);
  }
}

export async function revertFiles(request: Request, files: readonly string[]): Promise<void> {
  const reviews = await open(request, files);
  const changes = reviews.map(planRevert);
  for (const change of changes) await showChange(request, change);
  await confirm("Go back to the earlier text?", request);
  await revert(request.caller, realPath(request.folder), changes);
  const reverted = reviews.map(({ file }) => file.name);
  done(request, { reverted }, `Reverted ${reverted.join(", ")}. "belay scan restore FILE" takes that back.`);
}

export async function quarantineFiles(request: Request, files: readonly string[]): Promise<void> {
  const root = realPath(request.folder);
  const names = [...new Set(files.map((file) => quarantineTarget(root, nameOf(request, file))))];
  await confirm(`Move ${visibleLine(names.join(", "))} into quarantine?`, request);
  for (const name of names) await quarantine(request.caller, root, name);
  done(request, { quarantined: names }, `Quarantined ${names.join(", ")}. "belay scan restore FILE" puts a file back.`);
}

export async function restoreFiles(request: Request, files: readonly string[]): Promise<void> {
  const held = listQuarantined(request.caller, realPath(request.folder));
  if (files.length === 0) {
    if (request.json) return printJson(held);
    if (held.length === 0) print("Nothing from this workspace is in quarantine.");
    for (const { time, name } of held) print(`${localTime(time)}  ${visibleLine(name)}`);
    return;
  }
  const items = files.map((file) => {
    const item = held.find(({ name }) => name === nameOf(request, file));
    if (!item) throw new Error(`${file} is not in quarantine. "belay scan restore" lists what is.`);
    return item;
  });
  const restored = items.map(({ name }) => name);
  await confirm(`Put ${visibleLine(restored.join(", "))} back where agents read it?`, request);
  for (const item of items) await restoreQuarantined(request.caller, item);
  done(request, { restored }, `Restored ${restored.join(", ")}.`);
}

export async function untrackFiles(request: Request, files: readonly string[]): Promise<void> {
  const plan = await planUntrack(
    request.caller,
    realPath(request.folder),
    files.map((file) => nameOf(request, file)),
  );
  const untracked = plan.entries.map(({ entry }) => entry);
  for (const change of plan.changes) await showChange(request, change);
  await confirm(`Take ${visibleLine(untracked.join(", "))} out of git's index and into .gitignore?`, request);
  await untrack(request.caller, plan);
  done(
    request,
    { untracked },
    `Untracked ${untracked.join(", ")}. Nothing left the disk; commit the change to finish.`,
  );
}
