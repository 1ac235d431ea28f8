import type { Surroundings } from "../engine/loss/zones.ts";
import { once } from "../engine/remember.ts";
import { diskFacts, findPlaces } from "../workspace/index.ts";
import { Blobs } from "./blobs.ts";
import type { Budget } from "./budget.ts";
import { type Git, gitFinder } from "./git.ts";
import { storePath, type UndoScope } from "./scope.ts";

/** What one snapshot, plan or restore works with. */
export interface Job extends UndoScope {
  readonly budget: Budget;
  readonly blobs: Blobs;
  /** The innermost repository around a path, always as the same object. */
  readonly gitAround: (path: string) => Git | undefined;
  readonly surroundings: () => Surroundings;
}

export const startJob = ({ caller, workspace, policy }: UndoScope, budget: Budget): Job => ({
  caller,
  workspace,
  policy,
  budget,
  blobs: new Blobs(storePath(caller, "blobs")),
  gitAround: gitFinder(caller, budget.deadline),
  surroundings: once(() => ({
    facts: diskFacts(caller, Number.isFinite(budget.deadline) ? budget.deadline : undefined),
    places: findPlaces(caller, workspace),
    platform: caller.platform,
    policy,
  })),
});

/** The repository whose working tree starts at the folder. */
export function gitAt(job: Job, root: string): Git | undefined {
  const git = job.gitAround(root);
  return git?.root === root ? git : undefined;
}
