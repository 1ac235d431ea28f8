// A job's patch as it would change the checkout now. What the person is shown and what is applied are the same bytes.
import { isUtf8 } from "node:buffer";
import { readFileSync, statSync } from "node:fs";
import type { Action } from "../engine/action.ts";
import { join } from "../engine/paths.ts";
import type { FileChange } from "../engine/verdict.ts";
import { undoScopeOf } from "../guard/call.ts";
import { log } from "../guard/log.ts";
import type { ShownFinding } from "../guard/request.ts";
import { judgeIn, openScene } from "../guard/scene.ts";
import { showFindings } from "../guard/show.ts";
import { jobFile } from "../manifest/job-terms.ts";
import type { Caller } from "../store/caller.ts";
import { errorMessage } from "../store/errors.ts";
import { loadRedactor } from "../store/redact/redactor.ts";
import { takeSnapshot } from "../undo/index.ts";
import type { Git } from "../workspace/git.ts";
import { refusal } from "./plan.ts";
import { changeJob, FILES, readJob, requireSealed, type Job } from "./record.ts";
import { gitIn, treeOf, withPresentIndex } from "./worktree.ts";

const MAX_PATCH_BYTES = 256 * 2 ** 20;
const SNAPSHOT_MS = 120_000;
const APPLY = ["apply", "--whitespace=nowarn"];
const RAW_ENTRY = /:(\d+) (\d+) (\w+) (\w+) \w\0([^\0]+)\0/g;
const ABSENT = "000000";
const KINDS: Readonly<Record<string, string>> = { "120000": "link", "160000": "submodule", "100755": "executable" };

export interface PatchedFile {
  readonly name: string;
  /** "new, executable". */
  readonly note: string;
  /** Not redacted. Absent for a binary file. */
  readonly change: FileChange | undefined;
}

export interface PatchReview {
  readonly job: Job;
  readonly patch: Buffer;
  readonly files: readonly PatchedFile[];
  /** What the guard would ask about, had an agent made these changes in the checkout. */
  readonly findings: readonly ShownFinding[];
  /** Names both sides of every file. */
  readonly listing: string;
}

const tryOut = (caller: Caller, { id }: Job, git: Git, patch: Buffer): Promise<string> =>
  withPresentIndex(caller, id, git, async (options) => {
    const before = await treeOf(git, options);
    await git.text([...APPLY, "--cached"], { ...options, input: patch }).catch((error: unknown) => {
      const path = jobFile(caller, id, FILES.patch);
      throw new Error(
        `The patch of ${id} no longer fits the checkout, and nothing was changed (${errorMessage(error)}). To merge it by hand: git apply --3way ${path}`,
      );
    });
    return git.text(["diff-tree", "-r", "-z", "--no-renames", before, await treeOf(git, options)]);
  });

async function readBlobs(git: Git, ids: readonly string[]): Promise<Map<string, Buffer>> {
  const output = await git.bytes(["cat-file", "--batch"], { input: ids.map((id) => `${id}\n`).join("") });
  const blobs = new Map<string, Buffer>();
  for (let at = 0; at < output.length;) {
    const start = output.indexOf("\n", at) + 1;
    const [id = "", , size] = output.toString("utf8", at, start).trim().split(" ");
    if (size !== undefined) blobs.set(id, output.subarray(start, start + Number(size)));
    at = size === undefined ? start : start + Number(size) + 1;
  }
  return blobs;
}

async function describeFiles(git: Git, project: string, listing: string): Promise<PatchedFile[]> {
  const entries = [...listing.matchAll(RAW_ENTRY)];
  const blobs = await readBlobs(
    git,
    entries.flatMap((entry) => entry.slice(3, 5)),
  );
  return entries.map(([, oldMode, newMode = "", oldId = "", newId = "", name = ""]) => {
    const sides = [blobs.get(oldId), blobs.get(newId)];
    const isBinary = sides.some((bytes) => bytes && (!isUtf8(bytes) || bytes.includes(0)));
    const notes = [
      oldMode === ABSENT && "new",
      newMode === ABSENT && "removed",
      oldMode !== newMode && (KINDS[newMode] ?? (oldMode !== ABSENT && newMode !== ABSENT && "now a plain file")),
      isBinary && "binary",
    ];
    const change = isBinary
      ? undefined
      : { path: join(project, name), before: sides[0]?.toString(), after: sides[1]?.toString() };
    return { name, note: notes.filter(Boolean).join(", "), change };
  });
}

function actionOf({ name, note, change }: PatchedFile): Action {
  if (note.startsWith("removed")) return { kind: "delete", path: `./${name}` };
  return {
    kind: "write",
    path: `./${name}`,
    content: change ? { kind: "whole", text: change.after ?? "" } : { kind: "sketch", text: "" },
  };
}

/** Changes no file. Throws when there is no patch, it does not fit, or the guard denies a part of it. */
export async function reviewPatch(caller: Caller, id: string): Promise<PatchReview> {
  const job = requireSealed(caller, readJob(caller, id));
  if (job.status === "running" || !job.changedFiles) throw new Error(`${id} is ${job.status}, and has no patch.`);
  const path = jobFile(caller, id, FILES.patch);
  if (statSync(path).size > MAX_PATCH_BYTES)
    throw new Error(`${path} is larger than the limit of 256 MiB for a review.`);
  const patch = readFileSync(path);
  const git = gitIn(caller, job.project);
  const listing = await tryOut(caller, job, git, patch);
  const files = await describeFiles(git, job.project, listing);
  const verdict = await judgeIn(await openScene(caller, job.project, [job.project]), files.map(actionOf));
  const open = verdict.findings.filter(({ decision, undo }) => decision === "deny" || undo !== "snapshot");
  const findings = await showFindings(open, await loadRedactor(caller, [job.project]), undefined);
  if (verdict.decision === "deny")
    throw refusal(
      `the patch of ${id}`,
      findings.filter(({ decision }) => decision === "deny"),
    );
  return { job, patch, files, findings, listing };
}

/** Call only once the person has seen the review and agreed. Stages and commits nothing. Gives the snapshot that undoes it. */
export async function applyPatch(
  caller: Caller,
  { job, patch, files, listing }: PatchReview,
): Promise<string | undefined> {
  const { id, project } = job;
  const git = gitIn(caller, project);
  if ((await tryOut(caller, job, git, patch)) !== listing) {
    throw new Error("Files in the patch have changed since you reviewed it. Nothing was applied: review it again.");
  }
  const summary = `Applied the patch of ${id}: ${job.task}`;
  const atRisk = { paths: files.map(({ name }) => join(project, name)), repositories: [], onlyCopy: true };
  const scope = undoScopeOf(await openScene(caller, project, [project]));
  const saved = await takeSnapshot(scope, atRisk, { title: summary, deadline: performance.now() + SNAPSHOT_MS });
  if (saved.kind === "failed") throw new Error(`Nothing was applied, because there would be no undo: ${saved.reason}`);
  await git.text(APPLY, { input: patch });
  await changeJob(caller, id, () => ({ appliedAt: new Date().toISOString() }));
  const snapshot = saved.kind === "saved" ? saved.id : undefined;
  await log(caller, { kind: "job", outcome: "approved", summary, snapshot, workspace: project });
  return snapshot;
}
