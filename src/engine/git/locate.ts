import { isWithin, join, nameOf } from "../paths.ts";
import type { Note, Step } from "../step.ts";
import type { Repository } from "./repository.ts";

interface NewRepository extends Note {
  readonly root: string;
}

const TOPIC = "git repositories";

/** Later steps in that folder do not reach a repository around it. */
export function noteNewRepository(step: Step, root: string): void {
  const made: NewRepository = { topic: TOPIC, root };
  step.emit({ kind: "make-folder", path: root });
  step.history.add(made);
}

/** The root of the repository that an earlier step makes around this step's folder. */
export function newRepositoryAround({ history, cwd, situation }: Step): string | undefined {
  const around = situation.facts.repository(cwd)?.root ?? "";
  return history
    .recall(TOPIC)
    .flatMap(({ note, sure }) => (sure ? [(note as NewRepository).root] : []))
    .findLast((root) => isWithin(cwd, root) && root.length > around.length);
}

const isBare = ({ cwd, files }: Step): boolean =>
  nameOf(cwd) !== ".git" && ["HEAD", "objects", "refs"].every((name) => files.type(join(cwd, name)));

/** The repository that git would use, given the real paths that `--git-dir` and `--work-tree` name. */
export function locateRepository(step: Step, gitDir?: string, workTree?: string): Repository | undefined {
  const { facts } = step.situation;
  if (gitDir !== undefined) return facts.repository(workTree ?? step.cwd, gitDir);
  if (newRepositoryAround(step) !== undefined) return undefined;
  const found = isBare(step) ? facts.repository(step.cwd, step.cwd) : facts.repository(step.cwd);
  return found && workTree !== undefined ? facts.repository(workTree, found.gitDir) : found;
}
