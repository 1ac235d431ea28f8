import { describeLoss } from "../../loss/describe.ts";
import { parseOptions } from "../../programs/options.ts";
import { isKnown, type Stream } from "../../text.ts";
import type { LostCommits } from "../../verdict.ts";
import { type GitCall, type GitCommands, isOn, note } from "../call.ts";
import { changesIn } from "../change.ts";
import { listing } from "../listing.ts";
import { loseFiles, weighChanges } from "../lose-files.ts";
import type { Selection } from "../notes.ts";
import { parsePathspec, pathspecTexts } from "../pathspec.ts";
import { repositoryAtStake, visibleRepository } from "../stakes.ts";
import { stashList, workingTree } from "../working-tree.ts";

/** Undefined for anything but `stash@{N}` and `N`. */
function positionOf(name = "0"): number | undefined {
  const [, bare, braced] = /^(?:(\d+)|(?:refs\/)?stash(?:@\{(\d+)\})?)$/.exec(name) ?? [undefined, "none"];
  return bare === "none" ? undefined : Number(bare ?? braced ?? 0);
}

/** Drops the named stash, or without a name all of them. */
export async function dropStashes(name: string | undefined, call: GitCall): Promise<void> {
  const { step } = call;
  const repository = repositoryAtStake(call, "drops stashes", name === undefined ? [] : [name]);
  if (!repository) return;
  const all = await stashList(repository, step);
  // A name such as stash@{yesterday} may stand for any of them.
  const position = name === undefined ? undefined : positionOf(name);
  const dropped = position === undefined ? all : all.slice(position, position + 1);
  const { root } = repository;
  const stored = dropped.flatMap(({ stored: stash, applied }) => {
    if (!stash) return [];
    const commit = {
      repository: root,
      ref: `stash@{${stash.position}}`,
      tip: stash.id,
      count: 1,
      subject: stash.subject,
    };
    return [{ commit, applied }];
  });
  const isNamed = position !== undefined && !step.traits(name ?? "").swept;
  const commits: LostCommits[] = [];
  for (const { commit, applied } of stored) {
    const isOwn = isNamed && (await step.situation.authorship?.madeRef(root, commit.ref, commit.tip));
    if (!applied && !isOwn) commits.push(commit);
  }
  if (stored.length > 0) {
    const loss = { files: [], commits, fileCount: 0 };
    const concern = { rule: "git.stash", detail: `drops ${describeLoss(loss)}`, target: root, loss };
    const refs = stored.map(({ commit: { ref, tip } }) => ({ ref, tip }));
    const atRisk = { paths: [], repositories: [{ root, index: false, refs }], onlyCopy: true };
    step.emit({ kind: "discard", concern: commits.length > 0 ? concern : undefined, atRisk });
  }
  const changes = dropped.flatMap((stash) => (stash.applied ? [] : stash.changes));
  const loss = await weighChanges(changes, repository, step);
  await loseFiles({ verb: "stashes and then drops", loss, index: true, isNamed }, repository, step);
  for (const _ of dropped) note(call, { kind: "unstash", position: position ?? 0, apply: false, drop: true });
}

/** A stash does not take in the edits of a file marked assume-unchanged, yet resets that file too. */
async function loseHiddenEdits(selection: Selection, call: GitCall): Promise<void> {
  const { step } = call;
  const repository = visibleRepository(call);
  if (!repository || (await repository.index(selection.scope)).assumed.length === 0) return;
  const tree = await workingTree(repository, { scope: selection.scope, others: false, edits: true }, step);
  const hidden = changesIn(tree, selection).filter((change) => change.hidden && !change.skipped);
  const loss = await weighChanges(hidden, repository, step);
  await loseFiles({ verb: "resets, without stashing it,", loss }, repository, step);
}

async function push(args: readonly string[], takesPaths: boolean, call: GitCall): Promise<void> {
  const options = parseOptions(args, {
    valued: ["m", "message", "pathspec-from-file"],
    flags: ["include-untracked", "all", "keep-index", "patch", "staged"],
  });
  const repository = call.repository();
  if (!repository) return;
  const texts = takesPaths ? pathspecTexts(options.operands, options, call) : [];
  const reach = options.has("a", "all") ? "ignored" : isOn(options, "include-untracked", "u") ? "untracked" : "tracked";
  const isPartial = options.has("p", "patch", "S", "staged") || !texts.every(isKnown);
  const selection = parsePathspec(texts.every(isKnown) ? texts : [], call, repository);
  await loseHiddenEdits(selection, call);
  note(call, { kind: "stash", selection, reach, keepIndex: isOn(options, "keep-index", "k"), isPartial });
}

function list(args: readonly string[], call: GitCall): Promise<Stream | undefined> {
  return listing(call, args.length === 0, async (repository) =>
    (await repository.stashes()).map(({ subject }, position) => `stash@{${position}}: ${subject}`),
  );
}

/** A later step may destroy the files that a pop brings back, and they are not on the disk to be saved yet. */
async function riskPopped(position: number, call: GitCall): Promise<void> {
  const repository = visibleRepository(call);
  const stored = repository && (await stashList(repository, call.step))[position]?.stored;
  if (!stored) return;
  const refs = [{ ref: `stash@{${stored.position}}`, tip: stored.id }];
  const repositories = [{ root: repository.root, index: false, refs }];
  call.step.emit({ kind: "discard", atRisk: { paths: [], repositories, onlyCopy: false } });
}

async function stash(args: readonly string[], call: GitCall): Promise<Stream | void> {
  const [action = "push", ...rest] = args;
  if (action.startsWith("-")) return push(args, true, call);
  if (action === "push" || action === "save") return push(rest, action === "push", call);
  if (action === "list") return list(rest, call);
  if (action === "clear") return dropStashes(undefined, call);
  const { operands } = parseOptions(rest);
  if (action === "drop") return dropStashes(operands[0] ?? "0", call);
  const position = positionOf(operands[action === "branch" ? 1 : 0]);
  if (position !== undefined && ["pop", "apply", "branch"].includes(action)) {
    if (action !== "apply") await riskPopped(position, call);
    note(call, { kind: "unstash", position, apply: true, drop: action !== "apply" });
  }
}

export const stashCommands: GitCommands = { stash };
