// Starting and ending a loop.
import { lstatSync, rmSync } from "node:fs";
import { dirname, join } from "node:path";
import { checkCommand } from "../guard/check.ts";
import { log } from "../guard/log.ts";
import { systemShell } from "../guard/own-command.ts";
import type { ShownFinding } from "../guard/request.ts";
import { isRestricted } from "../guard/windows.ts";
import type { Caller } from "../store/caller.ts";
import { applyChanges, planChange, type PlannedChange } from "../store/changes.ts";
import { liesIn, realPath } from "../store/real-path.ts";
import { loadRedactor } from "../store/redact/redactor.ts";
import { approve, revoke } from "../trust/trust.ts";
import { openDisk } from "../workspace/disk.ts";
import { findGitFolders } from "../workspace/git-folders.ts";
import { realPath as enginePath } from "../workspace/index.ts";
import { loopText, parseLoop, type LoopRequest } from "./file.ts";
import { hasLoopFile, LOOP_FILE, loopPath } from "./place.ts";
import { forgetProgress, readProgress } from "./progress.ts";
import { ELSEWHERE, RESTRICTED, trackingRefusal } from "./standing.ts";

export interface LoopPlan {
  readonly folder: string;
  readonly text: string;
  /** Redacted. */
  readonly oracle: string;
  /** There is a loop file already. */
  readonly replaces: boolean;
  readonly changes: readonly PlannedChange[];
  /** What the guard has against the oracle, redacted. With any, the loop cannot start. */
  readonly findings: readonly ShownFinding[];
  readonly roots: readonly string[];
}

/** An agent's `git add -A` would otherwise track the file, and so end the loop. */
function planExclusion(caller: Caller, folder: string): PlannedChange | undefined {
  const repository = findGitFolders(caller, openDisk(), enginePath(caller, folder));
  const pattern = `**/${LOOP_FILE}`;
  const add = (before = ""): string =>
    before.split(/\r?\n/).includes(pattern) ? before : `${before}${/[^\n]$/.test(before) ? "\n" : ""}${pattern}\n`;
  return repository && planChange(join(repository.commonDir, "info", "exclude"), add, 0o644);
}

/** Throws where a loop could never run. Writes nothing. */
export async function planLoop(caller: Caller, folder: string, request: LoopRequest): Promise<LoopPlan> {
  const text = loopText(request);
  parseLoop(text);
  const path = loopPath(folder);
  if (isRestricted(caller, folder)) throw new Error(`${RESTRICTED.why} ${RESTRICTED.cure}`);
  const refusal = liesIn(folder, path) ? await trackingRefusal(caller, folder) : ELSEWHERE;
  if (refusal) throw new Error(`${refusal.why} ${refusal.cure}`);
  const { findings, roots } = await checkCommand(caller, {
    command: request.oracle,
    cwd: folder,
    shell: systemShell(caller),
  });
  const changes = [planChange(path, () => text), planExclusion(caller, folder)].flatMap((change) => change ?? []);
  const oracle = (await loadRedactor(caller, [folder])).text(request.oracle);
  return { folder, text, oracle, replaces: hasLoopFile(folder), changes, findings, roots };
}

/** Call only once the person has seen the plan and agreed. */
export async function startLoop(caller: Caller, { folder, text, changes, findings }: LoopPlan): Promise<void> {
  if (findings[0])
    throw new Error(`The loop was not started: the guard would not let this oracle through [${findings[0].rule}].`);
  await applyChanges(caller, "Start a verification loop", changes);
  await approve(caller, { path: realPath(loopPath(folder)), text });
}

/** The approval goes with the file, so that nobody can bring the loop back by writing the same text again. */
export async function removeLoop(caller: Caller, folder: string): Promise<void> {
  const path = loopPath(folder);
  const approved = realPath(path);
  // The file goes first, or the editor would see an unapproved loop for a moment.
  rmSync(path, { force: true });
  if (liesIn(folder, approved)) await revoke(caller, approved);
}

/** False when there was no loop. An oracle that is running notices, and is ended. */
export async function stopLoop(caller: Caller, folder: string): Promise<boolean> {
  if (!hasLoopFile(folder)) return false;
  const path = loopPath(folder);
  if (!liesIn(folder, dirname(path))) throw new Error(`${ELSEWHERE.why} It does not run, and was left alone.`);
  if (lstatSync(path).isDirectory()) throw new Error(`${path} is a folder, and was left alone.`);
  await removeLoop(caller, folder);
  // How an earlier loop ended must not pass for this one's result.
  if (readProgress(caller, folder)?.ended) forgetProgress(caller, folder);
  await log(caller, { kind: "loop", outcome: "done", summary: "Stopped the verification loop", workspace: folder });
  return true;
}
