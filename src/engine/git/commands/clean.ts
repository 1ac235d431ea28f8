import { isRemade } from "../../loss/remade.ts";
import { weighLoss } from "../../loss/weigh.ts";
import { isWithin } from "../../paths.ts";
import { type Options, parseOptions } from "../../programs/options.ts";
import type { Step } from "../../step.ts";
import { isKnown } from "../../text.ts";
import type { Loss } from "../../verdict.ts";
import { type GitCall, type GitCommands, isFalse, isOn, note, setting } from "../call.ts";
import { newRepositoryAround } from "../locate.ts";
import { loseFiles, NO_LOSS, sumLosses, weighChanges, weighMovedInto } from "../lose-files.ts";
import { recallEvents } from "../notes.ts";
import { parsePathspec, type Pathspec } from "../pathspec.ts";
import { type Repository, statusCovering } from "../repository.ts";
import { repositoryAtStake } from "../stakes.ts";
import { changesIn, isIgnoreFile, isTracked } from "../change.ts";
import { workingTree } from "../working-tree.ts";

function dryRunOptions(options: Options, reachesIgnored: boolean): string[] {
  const forces = options.given.filter(({ name }) => name === "f" || name === "force").length;
  return [
    ...(options.has("d") ? ["-d"] : []),
    ...(forces > 1 ? ["-ff"] : []),
    ...(options.has("X") ? ["-X"] : reachesIgnored ? ["-x"] : []),
    ...options.values("e", "exclude").flatMap((pattern) => (isKnown(pattern) ? [`--exclude=${pattern}`] : [])),
  ];
}

/** What is tracked or elsewhere now, but lies here untracked once the earlier steps have run. */
async function weighNewlyUntracked(pathspec: Pathspec, repository: Repository, step: Step): Promise<Loss> {
  const tree = await workingTree(repository, { scope: pathspec.scope, others: true, edits: true }, step);
  const now = await repository.status(pathspec.scope, true);
  const loose = changesIn(tree, pathspec).filter(({ path, working }) => {
    const present = statusCovering(now, path);
    return working === "untracked" && (!present || isTracked(present));
  });
  const folders = [...step.files.touched()].filter(
    (path) =>
      pathspec.scope.some((scope) => isWithin(path, scope) || isWithin(scope, path)) &&
      step.files.type(path) === "folder",
  );
  return sumLosses([await weighChanges(loose, repository, step), await weighMovedInto(folders, step)]);
}

/** In a repository that an earlier step starts, nothing is tracked. */
function cleanNewRepository(options: Options, { step }: GitCall): void {
  if (newRepositoryAround(step) === undefined || options.has("X")) return;
  const entries = step.files.list(step.cwd).map(({ name }) => name);
  const paths = (options.operands.length > 0 ? options.operands : entries).map((name) => step.resolve(name));
  const present = paths.filter((path) => step.situation.facts.type(path));
  step.emit({ kind: "delete", paths: present, recursive: options.has("d"), swept: true });
}

async function clean(args: readonly string[], call: GitCall): Promise<void> {
  const { step } = call;
  const options = parseOptions(args, {
    valued: ["e", "exclude"],
    flags: ["force", "dry-run", "no-dry-run", "interactive"],
  });
  if (isOn(options, "dry-run", "n")) return;
  const isForced = options.has("f", "force", "i", "interactive");
  if (!isForced && !isFalse((await setting(call, "clean.requireforce")) ?? "true")) return;
  const repository = repositoryAtStake(call, "deletes untracked files", options.operands);
  if (!repository) return call.isBlind ? undefined : cleanNewRepository(options, call);

  const cwd = isWithin(step.cwd, repository.root) ? step.cwd : repository.root;
  const pathspec = parsePathspec(options.operands.length > 0 ? options.operands : ["."], call, repository);
  if (pathspec.scope.length === 0) return;
  const follows = step.files.touched().size > 0 || recallEvents(repository, step).length > 0;
  const tree = follows && (await workingTree(repository, { scope: pathspec.scope, others: true, edits: true }, step));
  const reachesIgnored = options.has("x") || (tree && tree.ignoreRulesChanged);
  const patterns = options.operands.map((text) => (call.literalPaths ? `:(literal)${text}` : text));
  const isThere = step.situation.facts.type(cwd) === "folder";
  const paths = isThere ? await repository.cleanable(cwd, dryRunOptions(options, reachesIgnored), patterns) : [];
  const found = await weighLoss(paths, step);
  // An earlier step may have staged some. Changes in a nested repository go with it all the same.
  const isStaged = (path: string): boolean => tree && tree.at(path)?.index === "staged";
  const files = found.files.filter(({ path }) => !isStaged(path));
  const commits = found.commits.filter(({ count }) => count > 0);
  const loss = sumLosses([
    { ...found, files, commits },
    follows && !options.has("X") ? await weighNewlyUntracked(pathspec, repository, step) : NO_LOSS,
  ]);
  // Links, empty folders and modes are no reason to ask, but an undo must give them back.
  const remade = await Promise.all(
    paths.map(async (path) => isRemade(path, step.files.type(path) ?? "file", step.situation)),
  );
  const spared = paths.filter((_path, at) => !remade[at]);
  await loseFiles({ verb: "deletes", loss, spared, isNamed: pathspec.isNamed }, repository, step);
  note(call, { kind: "discard", paths: loss.files.map(({ path }) => path), index: false });
  if (paths.some(isIgnoreFile)) note(call, { kind: "ignore-rules" });
}

export const cleanCommands: GitCommands = { clean };
