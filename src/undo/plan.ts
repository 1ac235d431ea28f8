import { errorMessage } from "../store/errors.ts";
import { Budget } from "./budget.ts";
import { contentsOf, findSnapshot, isUndone, listSnapshots } from "./catalog.ts";
import { type GitStep, isEmptyPlan, narrowPlan, type RestorePlan } from "./change.ts";
import { compareWithDisk } from "./compare.ts";
import { firstCheckpoint } from "./conversations.ts";
import type { SavedRepository, Snapshot } from "./format.ts";
import { planGit } from "./git-plan.ts";
import { gitAt, type Job, startJob } from "./job.ts";
import { checkpointTarget, type Target } from "./rewind.ts";
import type { UndoScope } from "./scope.ts";
import { findVanished } from "./vanished.ts";

/** A snapshot is restored in its own workspace, wherever the request comes from. */
export const jobFor = (scope: UndoScope, { workspace }: Snapshot): Job =>
  startJob({ ...scope, workspace }, new Budget());

export async function makePlan(
  scope: UndoScope,
  snapshot: Snapshot,
  wholeConversation: boolean,
): Promise<RestorePlan & { readonly repositories: readonly SavedRepository[] }> {
  const job = jobFor(scope, snapshot);
  const contents = contentsOf(job.caller, snapshot);
  const { baseline } = contents;
  // Only a checkpoint that saw everything can tell what is new.
  const rewind = wholeConversation && baseline?.complete === true;
  const target: Target = baseline ? await checkpointTarget(job, contents, baseline, rewind) : contents;
  const { files, obstacles } = await compareWithDisk(job, target, { emptiesFolders: !baseline });
  const git: GitStep[] = [];
  for (const saved of target.repositories) {
    try {
      const repository = gitAt(job, saved.root);
      if (!repository) throw new Error("it is no longer a git repository");
      git.push(...(await planGit(job, repository, saved)));
    } catch (error) {
      obstacles.push({ path: saved.root, reason: errorMessage(error) });
    }
  }
  obstacles.push(...(target.obstacles ?? []));
  return { snapshot, rewind, files, git, obstacles, repositories: target.repositories };
}

/** What restoring the snapshot would do now. Nothing of the person's is changed. */
export async function planRestore(scope: UndoScope, id: string): Promise<RestorePlan> {
  const snapshot = findSnapshot(scope.caller, id);
  if (!snapshot)
    throw new Error(`There is no snapshot ${id}. It may have expired; "belay undo --list" shows the rest.`);
  return makePlan(scope, snapshot, false);
}

/** What it takes to put the workspace back as it was when the conversation began. */
export async function planConversationUndo(scope: UndoScope, conversation: string): Promise<RestorePlan> {
  const first = firstCheckpoint(scope.caller, conversation);
  if (!first) throw new Error(`There is no checkpoint from the start of conversation ${conversation}.`);
  return makePlan(scope, first, true);
}

/**
 * The plan for the workspace's newest loss that is not undone. One whose step never ran has nothing to undo.
 * Files that vanished unforeseen come last, as the person may have removed them.
 */
export async function planNewestLoss(scope: UndoScope): Promise<RestorePlan | undefined> {
  for (const snapshot of listSnapshots(scope.caller, scope.workspace)) {
    if (snapshot.kind !== "action" || isUndone(scope.caller, snapshot.id)) continue;
    const plan = await makePlan(scope, snapshot, false);
    if (!isEmptyPlan(plan)) return plan;
  }
  const vanished = findVanished(scope.caller, scope.workspace).next().value;
  return vanished && narrowPlan(await makePlan(scope, vanished.checkpoint, false), vanished.paths);
}
