import type { Moment } from "../judge/moment.ts";
import { isWithin } from "../paths.ts";
import { isKnown } from "../text.ts";
import { type Change, isIgnoreFile } from "./change.ts";
import { type GitEvent, type Recalled, recallEvents } from "./notes.ts";
import { Replay, type Stash, storedStashes } from "./replay.ts";
import { type Index, type Repository, type Status, statusCovering } from "./repository.ts";
import { pathsWithin } from "./sorted-paths.ts";

/** The working tree as the earlier steps of the action leave it. */
export interface WorkingTree extends Status<Change> {
  /** As it is now. */
  readonly index: Index;
  /** What an earlier step's commit took in. */
  committedBy(event: GitEvent): readonly Change[];
  readonly ignoreRulesChanged: boolean;
}

const CARRIES_ACROSS_PATHS: ReadonlySet<GitEvent["kind"]> = new Set(["rename", "stash", "unstash"]);
const ONLY_ABOUT_REFS: ReadonlySet<GitEvent["kind"]> = new Set(["fetch", "merge", "point", "switch"]);

interface Question {
  readonly scope: readonly string[];
  /** Untracked and ignored files matter. */
  readonly others: boolean;
  /** What earlier steps write with other programs counts as a change. */
  readonly edits: boolean;
}

async function replay(
  repository: Repository,
  question: Question,
  events: readonly Recalled[],
  moment: Moment,
): Promise<Replay> {
  const scope = events.some(({ event }) => CARRIES_ACROSS_PATHS.has(event.kind)) ? [repository.root] : question.scope;
  const isAboutTracked = ({ event }: Recalled): boolean =>
    event.kind === "commit" || ("reach" in event && event.reach === "tracked");
  const others = question.others || moment.files.touched().size > 0 || !events.every(isAboutTracked);
  const [status, index] = await Promise.all([repository.status(scope, others), repository.index(scope)]);
  const state = new Replay(
    repository,
    scope.flatMap((path) => [statusCovering(status, path) ?? [], status.within(path)].flat()),
  );
  const touched = question.edits ? [...moment.files.touched()] : [];
  let done = 0;
  const touchUpTo = (count: number): void => {
    for (const path of touched.slice(done, count))
      if (isWithin(path, repository.root)) state.touch(path, index, moment);
    done = count;
  };
  for (const recalled of events) {
    touchUpTo(recalled.touched);
    await state.apply(recalled);
  }
  touchUpTo(touched.length);
  return state;
}

/** Whether an earlier step takes a rule out of an ignore file, or adds an exception to one. */
function loosensIgnoreRules({ files, situation }: Moment): boolean {
  return [...files.touched()].filter(isIgnoreFile).some((path) => {
    const before = new Set((situation.facts.readText(path) ?? "").split(/\r?\n/));
    const after = new Set((files.read(path)?.text ?? "").split(/\r?\n/));
    const [removed, added] = [before.difference(after), after.difference(before)];
    return [...removed].some(Boolean) || [...added].some((line) => line.startsWith("!") || !isKnown(line));
  });
}

export async function workingTree(repository: Repository, question: Question, moment: Moment): Promise<WorkingTree> {
  const events = recallEvents(repository, moment).filter(({ event }) => !ONLY_ABOUT_REFS.has(event.kind));
  if (events.length === 0 && (!question.edits || moment.files.touched().size === 0)) {
    const { scope, others } = question;
    const [status, index] = await Promise.all([repository.status(scope, others), repository.index(scope)]);
    return { ...status, index, committedBy: () => [], ignoreRulesChanged: loosensIgnoreRules(moment) };
  }
  const { changes, commits, ignoreRulesChanged } = await replay(repository, question, events, moment);
  const paths = [...changes.keys()].sort();
  return {
    index: await repository.index(question.scope),
    at: (path) => changes.get(path),
    within: (folder) => pathsWithin(paths, folder).flatMap((path) => changes.get(path) ?? []),
    committedBy: (event) => commits.get(event) ?? [],
    ignoreRulesChanged: ignoreRulesChanged || loosensIgnoreRules(moment),
  };
}

/** The stashes as the earlier steps leave them, newest first. */
export async function stashList(repository: Repository, moment: Moment): Promise<readonly Stash[]> {
  const events = recallEvents(repository, moment);
  if (!events.some(({ event }) => event.kind === "stash" || event.kind === "unstash")) return storedStashes(repository);
  return (await replay(repository, { scope: [repository.root], others: true, edits: true }, events, moment)).stashes();
}
