import { recordEvent } from "../store/audit/record.ts";
import { errorMessage } from "../store/errors.ts";
import { withLock } from "../store/lock.ts";
import { capture, parentsOf } from "./capture.ts";
import { beginSnapshot, isUndone, type Label, listSnapshots, markUndone } from "./catalog.ts";
import {
  type FileStep,
  type GitStep,
  narrowPlan,
  type Obstacle,
  pickSteps,
  type RestorePlan,
  titleOfPlan,
} from "./change.ts";
import { explainFailure } from "./failure.ts";
import type { Entry, SavedRepository } from "./format.ts";
import { applyGitStep, installPacks, replacedBy } from "./git-restore.ts";
import { saveRepository } from "./git-save.ts";
import type { Git } from "./git.ts";
import { gitAt, type Job } from "./job.ts";
import { jobFor, makePlan } from "./plan.ts";
import { putBack } from "./put-back.ts";
import { storePath, type UndoScope } from "./scope.ts";
import { survey } from "./survey.ts";

export interface RestoreResult {
  /** The snapshot of what was replaced: restoring it undoes this undo. Absent when nothing had to change. */
  readonly undo?: string;
  readonly files: readonly FileStep[];
  readonly git: readonly GitStep[];
  readonly failures: readonly Obstacle[];
  readonly warning?: string;
}

interface GitWork {
  readonly git: Git;
  readonly saved: SavedRepository;
  readonly steps: readonly GitStep[];
}

/** The plan as it is now, less what the person was not shown. */
function asShown(fresh: RestorePlan, shown: RestorePlan): RestorePlan {
  const paths = new Set([...shown.files, ...shown.obstacles].map(({ path }) => path));
  const inGit = new Set(shown.git.map(({ repository, description }) => repository + description));
  const overtaken = shown.git
    .filter((step) => fresh.git.some((now) => isSameRef(now, step) && now.description !== step.description))
    .map(({ repository }) => ({ path: repository, reason: "a branch has moved since the preview; undo again" }));
  return {
    ...fresh,
    files: pickSteps(fresh.files, (path) => paths.has(path)),
    git: overtaken.length > 0 ? [] : fresh.git.filter((step) => inGit.has(step.repository + step.description)),
    obstacles: [...fresh.obstacles.filter(({ path }) => paths.has(path)), ...overtaken],
  };
}

const isSameRef = (one: GitStep, other: GitStep): boolean =>
  one.kind === "ref" && other.kind === "ref" && one.repository === other.repository && one.ref === other.ref;

function lossesMendedBy({ caller }: Job, { snapshot, rewind }: RestorePlan): string[] {
  const inConversation = (rewind ? [...listSnapshots(caller, snapshot.workspace)] : []).filter(
    ({ kind, conversation }) => kind === "action" && conversation === snapshot.conversation,
  );
  return [snapshot, ...inConversation].map(({ id }) => id).filter((id) => !isUndone(caller, id));
}

/** It has no size limit: without this snapshot there is no restore. */
async function saveWhatIsReplaced(job: Job, files: readonly FileStep[], work: readonly GitWork[], label: Label) {
  using draft = beginSnapshot(job);
  const displaced = files.filter(({ action, stats }) => action === "replace" && stats?.isDirectory());
  const { found } = await survey(
    job,
    displaced.map(({ path }) => path),
    { keepRoots: true },
  );
  const entries = new Map<string, Entry>();
  for (const item of [...files, ...found]) entries.set(item.path, await capture(job, item));
  const repositories: SavedRepository[] = [];
  for (const { git, saved, steps } of work) {
    await installPacks(job, git, saved);
    repositories.push(await saveRepository(job, git, await replacedBy(git, steps)));
  }
  const contents = { entries: [...entries.values()], parents: parentsOf([...entries.values()]), repositories };
  return (await draft.commit(label, contents)).id;
}

async function restoreAlone(scope: UndoScope, shown: RestorePlan): Promise<RestoreResult> {
  const plan = await makePlan(scope, shown.snapshot, shown.rewind);
  const job = jobFor(scope, plan.snapshot);
  const { files, git, obstacles } = asShown(plan, shown);
  if (files.length + git.length === 0) return { files, git, failures: obstacles };
  const work = plan.repositories.flatMap((saved) => {
    const [repository, steps] = [gitAt(job, saved.root), git.filter((step) => step.repository === saved.root)];
    return repository && steps.length > 0 ? [{ git: repository, saved, steps }] : [];
  });
  const isWhole = files.length === plan.files.length && git.length === plan.git.length && plan.obstacles.length === 0;
  const undoes = isWhole ? lossesMendedBy(job, plan) : [];
  const label = { kind: "restore", title: titleOfPlan(plan), onlyCopy: true, undoes } as const;
  const undo = await saveWhatIsReplaced(job, files, work, label).catch((cause: unknown) => {
    throw new Error(`Nothing was restored, as what it would replace cannot be saved: ${explainFailure(cause)}.`, {
      cause,
    });
  });
  const failures = [...obstacles, ...(await putBack(job, files))];
  const failedPaths = new Set(failures.map(({ path }) => path));
  const gitDone: GitStep[] = [];
  for (const { git: repository, saved, steps } of work) {
    for (const step of steps) {
      await applyGitStep(job, repository, saved, step).then(
        () => gitDone.push(step),
        (error: unknown) => failures.push({ path: saved.root, reason: errorMessage(error) }),
      );
    }
  }
  if (failures.length === 0) for (const id of undoes) markUndone(job.caller, id);
  return { undo, files: files.filter(({ path }) => !failedPaths.has(path)), git: gitDone, failures };
}

/**
 * Carries out the plan, or only its steps at or below the `chosen` paths and none in git, and logs that.
 * What it replaces is saved first. It throws only when nothing was changed.
 */
export async function restore(scope: UndoScope, plan: RestorePlan, chosen?: readonly string[]): Promise<RestoreResult> {
  const shown = chosen ? narrowPlan(plan, chosen) : plan;
  const result = await withLock(storePath(scope.caller, "restoring"), () => restoreAlone(scope, shown));
  if (!result.undo && result.failures.length === 0) return result;
  const { id, agent, conversation, workspace } = plan.snapshot;
  const problems = result.failures.map(({ path, reason }) => `Not restored: ${path}: ${reason}.`);
  const failure = await recordEvent(scope.caller, {
    kind: "restore",
    outcome: problems.length > 0 ? "failed" : "done",
    summary: titleOfPlan(plan),
    note: [`From snapshot ${id}. Paths: ${result.files.length}. Steps in git: ${result.git.length}.`, ...problems].join(
      " ",
    ),
    snapshot: result.undo,
    workspace: workspace[0],
    agent,
    conversation,
  }).then(
    () => undefined,
    (error: unknown) => `The restore could not be logged: ${errorMessage(error)}`,
  );
  return { ...result, warning: failure };
}
