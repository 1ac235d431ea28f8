import { weighLoss } from "../loss/weigh.ts";
import { isWithin, parentOf } from "../paths.ts";
import type { Step } from "../step.ts";
import type { Loss } from "../verdict.ts";
import { type GitCall, note } from "./call.ts";
import { loseFiles, NO_LOSS, sumLosses, weighChanges, weighMovedInto } from "./lose-files.ts";
import type { Pathspec } from "./pathspec.ts";
import type { Tip } from "./refs.ts";
import type { Repository, TreeChange } from "./repository.ts";
import { type Change, changesIn, isIgnoreFile, isTracked } from "./change.ts";
import { workingTree } from "./working-tree.ts";

/** How the files of one commit differ from those of another. Nothing, if the second is not known. */
export const treeChanges = async (
  from: Tip | undefined,
  to: Tip | undefined,
  repository: Repository,
): Promise<readonly TreeChange[]> => (to?.ids[0] === undefined ? [] : repository.compare(from?.ids[0], to.ids[0]));

/** What stands where git is to write a file: at its path, or a file in place of one of its folders. */
function obstacle(path: string, root: string, { files }: Step): string | undefined {
  for (let at = path; at !== root && isWithin(at, root); at = parentOf(at)) {
    const type = files.type(at);
    if (type !== undefined) return at === path || type !== "folder" ? at : undefined;
  }
  return undefined;
}

/** The files that git does not track, and would replace in order to write these paths. */
async function weighObstacles(paths: readonly string[], { root }: Repository, step: Step): Promise<Loss> {
  const inTheWay = [...new Set(paths.flatMap((path) => obstacle(path, root, step) ?? []))];
  if (inTheWay.length === 0) return NO_LOSS;
  const loss = sumLosses([await weighLoss(inTheWay, step), await weighMovedInto(inTheWay, step)]);
  return { ...loss, fileCount: loss.files.length };
}

const addedPaths = (changes: readonly TreeChange[]): string[] =>
  changes.flatMap(({ path, kind }) => (kind === "added" ? [path] : []));

/** A switch or merge stops at an untracked file in its way, but replaces an ignored one without a word. */
export async function overwriteIgnored(
  incoming: readonly TreeChange[],
  call: GitCall,
  repository: Repository,
): Promise<void> {
  const { files } = await weighObstacles(addedPaths(incoming), repository, call.step);
  const ignored = files.filter(({ state }) => state === "ignored" || state === "outside");
  const loss = { files: ignored, commits: [], fileCount: ignored.length };
  await loseFiles({ verb: "overwrites", loss }, repository, call.step);
  if (incoming.some(({ path }) => isIgnoreFile(path))) note(call, { kind: "ignore-rules" });
}

export interface Overwrite {
  readonly pathspec: Pathspec;
  /** How the commit that the files come from differs from the last one. Without it, they come from the index. */
  readonly source?: readonly TreeChange[];
  /** The index is overwritten as well. */
  readonly index: boolean;
  /** Files that the source lacks are left alone. */
  readonly overlay?: boolean;
  /** HEAD goes to the source too: with its branch, or by leaving it. */
  readonly head?: "moves" | "switches";
  /** Changes that go without a question. */
  readonly spares?: (change: Change) => boolean;
  /** Changes that git leaves as they are. */
  readonly keeps?: (change: Change) => boolean;
}

/** Git puts its own version of files over those in the working tree. */
export async function overwriteFiles(overwrite: Overwrite, call: GitCall, repository: Repository): Promise<void> {
  const { pathspec, source, index, overlay, head, spares, keeps } = overwrite;
  const { step } = call;
  const incoming = (source ?? []).filter(({ path }) => pathspec.matches(path));
  const kinds = new Map(incoming.map(({ path, kind }) => [path, kind]));
  const isInSource = ({ path, committed }: Change): boolean =>
    kinds.has(path) ? kinds.get(path) !== "deleted" : committed;
  const tree = await workingTree(repository, { scope: pathspec.scope, others: false, edits: true }, step);
  const changes = changesIn(tree, pathspec).filter((change) => !change.skipped && !keeps?.(change));
  const hit = changes
    .filter((change) => isTracked(change) && (!overlay || isInSource(change)))
    .filter(({ working }) => index || working === "modified");
  // A path that git tracks no more, or not yet, may hold a file all the same.
  const vacant = changes.filter((change) =>
    source
      ? isInSource(change) && (change.working === "absent" || !isTracked(change))
      : change.working === "absent" && tree.index.has(change.path),
  );
  const known = new Set(changes.filter(isTracked).map(({ path }) => path));
  const written = [...addedPaths(incoming).filter((path) => !known.has(path)), ...vacant.map(({ path }) => path)];
  const lost = hit.filter((change) => !spares?.(change));
  const loss = sumLosses(
    await Promise.all([weighChanges(lost, repository, step), weighObstacles(written, repository, step)]),
  );
  // An undo puts back the whole state, so it needs every path that changes, committed or not.
  const isUndoable = loss.files.length > 0 || (head === "moves" && incoming.length > 0);
  const spared = (isUndoable ? [...hit, ...vacant, ...incoming] : hit.filter((change) => spares?.(change))).map(
    ({ path }) => path,
  );
  const tip = isUndoable && head === "switches" ? await repository.resolve("HEAD") : undefined;
  if (tip) {
    const repositories = [{ root: repository.root, index, refs: [{ ref: "HEAD", tip }] }];
    step.emit({ kind: "discard", atRisk: { paths: [], repositories, onlyCopy: false } });
  }
  const sparesWork = lost.length < hit.length;
  await loseFiles({ verb: "discards", loss, spared, sparesWork, index, isNamed: pathspec.isNamed }, repository, step);
  note(call, { kind: "discard", paths: [...hit, ...vacant].map(({ path }) => path), index });
  if ([...hit, ...incoming].some(({ path }) => isIgnoreFile(path))) note(call, { kind: "ignore-rules" });
}

/** Rewriting the index loses staged content that the file on disk no longer holds. That earns a snapshot. */
export async function riskIndex(pathspec: Pathspec, { step }: GitCall, repository: Repository): Promise<void> {
  const tree = await workingTree(repository, { scope: pathspec.scope, others: false, edits: true }, step);
  if (changesIn(tree, pathspec).some(({ index, working }) => index === "staged" && working !== "same")) {
    const repositories = [{ root: repository.root, index: true, refs: [] }];
    step.emit({ kind: "discard", atRisk: { paths: [], repositories, onlyCopy: true } });
  }
}

export async function unstage(pathspec: Pathspec, call: GitCall, repository: Repository): Promise<void> {
  await riskIndex(pathspec, call, repository);
  note(call, { kind: "unstage", selection: pathspec });
}
