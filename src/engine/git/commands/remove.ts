import { weighLoss } from "../../loss/weigh.ts";
import { join, nameOf } from "../../paths.ts";
import { parseOptions } from "../../programs/options.ts";
import { type GitCall, type GitCommands, isOn, note } from "../call.ts";
import { loseFiles, sumLosses, weighChanges } from "../lose-files.ts";
import { riskIndex } from "../overwrite.ts";
import { parsePathspec, pathspecTexts } from "../pathspec.ts";
import { repositoryAtStake, visibleRepository } from "../stakes.ts";
import { changesIn, isTracked, stateOf } from "../change.ts";
import { workingTree } from "../working-tree.ts";

async function remove(args: readonly string[], call: GitCall): Promise<void> {
  const { step } = call;
  const options = parseOptions(args, { valued: ["pathspec-from-file"], flags: ["force", "cached", "dry-run"] });
  const texts = pathspecTexts(options.operands, options, call);
  if (isOn(options, "dry-run", "n") || texts.length === 0) return;
  const [isForced, isCached] = [isOn(options, "force", "f"), isOn(options, "cached")];
  const repository = isForced && !isCached ? repositoryAtStake(call, "deletes files", texts) : visibleRepository(call);
  if (!repository) return;
  const pathspec = parsePathspec(texts, call, repository);
  if (isCached) {
    await riskIndex(pathspec, call, repository);
    return note(call, { kind: "untrack", selection: pathspec });
  }
  if (!pathspec.scope.some((path) => step.files.type(path)) && !isForced) return;
  const tree = await workingTree(repository, { scope: pathspec.scope, others: false, edits: true }, step);
  const changes = changesIn(tree, pathspec).filter((change) => isTracked(change) && !change.skipped);
  // Unless forced, git removes nothing if any file has changes. A conflicted one is the exception.
  if (!isForced && changes.some((change) => stateOf(change) && change.index !== "conflict")) return;
  const submodules = tree.index.submodules.filter((path) => pathspec.matches(path));
  const inside = await weighLoss(submodules, step);
  const lost = changes.filter(({ index }) => index !== "conflict");
  const loss = sumLosses([await weighChanges(lost, repository, step), inside]);
  if (!isForced && inside.files.some(({ state }) => state !== "ignored")) return;
  await loseFiles({ verb: "deletes", loss, index: true, isNamed: pathspec.isNamed }, repository, step);
  const tracked = pathspec.scope.flatMap((path) => tree.index.within(path)).filter((path) => pathspec.matches(path));
  const paths = [...new Set([...tracked, ...changes.map(({ path }) => path)])];
  // Files that an undo puts back must be in the index again too.
  const repositories = [{ root: repository.root, index: true, refs: [] }];
  if (paths.length > 0) step.emit({ kind: "discard", atRisk: { paths: [], repositories, onlyCopy: false } });
  step.emit({ kind: "delete", paths, recursive: false, swept: false });
  await step.settle();
  note(call, { kind: "stage", selection: pathspec, reach: "tracked" });
}

function move(args: readonly string[], call: GitCall): void {
  const { step } = call;
  const options = parseOptions(args, { flags: ["force", "dry-run"] });
  const paths = options.operands.map((operand) => step.resolve(operand));
  const destination = paths.pop();
  if (destination === undefined || isOn(options, "dry-run", "n")) return;
  for (const from of paths) {
    const to = step.files.type(destination) === "folder" ? join(destination, nameOf(from)) : destination;
    if (!step.files.type(from) || (step.files.type(to) && !isOn(options, "force", "f"))) continue;
    step.emit({ kind: "move", from, to, swept: step.traits(from).swept });
    note(call, { kind: "rename", from, to });
  }
}

export const removeCommands: GitCommands = { rm: remove, mv: move };
