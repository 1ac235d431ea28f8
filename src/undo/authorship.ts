import { isWithin, parentOf } from "../engine/paths.ts";
import type { Authorship } from "../engine/situation.ts";
import { Budget } from "./budget.ts";
import { contentsOf } from "./catalog.ts";
import { firstCheckpoint } from "./conversations.ts";
import { foldersAbove, identityOf, isCovered } from "./disk.ts";
import { gitAt, startJob } from "./job.ts";
import type { UndoScope } from "./scope.ts";
import { survey } from "./survey.ts";

const PATIENCE_MS = 3000;

/** Compares with the conversation's first checkpoint. Undefined unless that one saw the whole workspace. */
export function loadAuthorship(scope: UndoScope, conversation: string): Authorship | undefined {
  const first = firstCheckpoint(scope.caller, conversation);
  const { entries = [], baseline } = first ? contentsOf(scope.caller, first) : {};
  if (!first || !baseline?.complete) return undefined;
  const job = startJob(scope, new Budget(performance.now() + PATIENCE_MS));
  const leftOut = new Set(baseline.leftOut);
  const unsaved = new Set([...entries.map(({ path }) => path), ...leftOut]);
  const earlier = [...unsaved, ...baseline.repositories.map(({ root }) => `${root}/.git`)];
  const holdsEarlierWork = new Set(earlier.flatMap((path) => [path, ...foldersAbove(path)]));
  const identities = new Set(Object.values(baseline.stamps).map(({ identity }) => identity));
  const wasUnsaved = (path: string): boolean => unsaved.has(path) || isCovered(path, leftOut);

  async function wereCommitted(paths: readonly string[]): Promise<boolean> {
    for (const [git, group] of Map.groupBy(paths, (path) => job.gitAround(parentOf(path)))) {
      const head = baseline?.repositories.find(({ root }) => root === git?.root)?.head;
      if (!git || !head) return false;
      const committed = new Set(await git.paths(["ls-tree", "-r", "-z", "--name-only", head], group));
      if (!group.every((path) => committed.has(path))) return false;
    }
    return true;
  }

  return {
    async madeFile(path) {
      if (!first.workspace.some((root) => path !== root && isWithin(path, root))) return false;
      if (path.includes("/.git/") || holdsEarlierWork.has(path) || isCovered(path, leftOut)) return false;
      // Earlier work can have been moved here: an unsaved file, a repository, or something from outside.
      const { found } = await survey(job, [path]);
      if (found.some(({ stats }) => stats && identities.has(identityOf(stats)))) return false;
      const older = found.filter(({ stats }) => stats && !stats.isDirectory() && stats.birthtimeMs < first.time);
      return wereCommitted(older.map((item) => item.path));
    },

    async madeRef(repository, ref, tip) {
      const git = gitAt(job, repository);
      const start = baseline.repositories.find(({ root }) => root === repository);
      if (!git || !start) return false;
      const tips = [
        ...Object.values(start.refs),
        ...start.stashes.map((stash) => stash.tip),
        ...(start.head ? [start.head] : []),
      ];
      if (tips.includes(tip) || ref in start.refs) return false;
      // A stash or a commit can have swept up what the person had not saved.
      const log = ["log", "-z", "--format=", "--name-only", "--no-renames", "--root", "--diff-merges=first-parent"];
      const input = [tip, ...tips.map((old) => `^${old}`), ""].join("\n");
      return !(await git.paths([...log, "--ignore-missing", "--stdin"], [], { input })).some(wasUnsaved);
    },
  };
}
