import { join } from "../../paths.ts";
import { type Options, parseOptions } from "../../programs/options.ts";
import { type GitCall, type GitCommand, type GitCommands, note } from "../call.ts";
import { loseFiles, NO_LOSS } from "../lose-files.ts";
import { overwriteFiles, overwriteIgnored, riskIndex, treeChanges } from "../overwrite.ts";
import { everything } from "../pathspec.ts";
import { Refs } from "../refs.ts";
import { runFromRoot } from "../run.ts";
import { visibleRepository } from "../stakes.ts";
import type { Change } from "../change.ts";

const SPEC = {
  valued: ["m", "F", "s", "X", "x", "message", "file", "strategy", "strategy-option", "exec", "onto", "into-name"],
  flags: ["abort", "skip", "continue", "quit", "squash"],
};

/** What shows, in the git folder, that each command has stopped half way. */
const IN_PROGRESS: Readonly<Record<string, readonly string[]>> = {
  merge: ["MERGE_HEAD"],
  rebase: ["rebase-merge", "rebase-apply"],
  am: ["rebase-apply"],
  "cherry-pick": ["CHERRY_PICK_HEAD", "sequencer"],
  revert: ["REVERT_HEAD", "sequencer"],
};

/** `git reset --merge` leaves a file alone if it has changes that are not staged. */
export const keptByMerge = ({ working, index }: Change): boolean => index !== "conflict" && working !== "same";

/** What the operation itself staged or left in conflict goes with a snapshot. Only a rebase takes other edits too. */
async function giveUp(command: string, call: GitCall): Promise<void> {
  const repository = visibleRepository(call);
  if (!repository || !IN_PROGRESS[command]?.some((name) => call.step.files.type(join(repository.gitDir, name)))) return;
  const keeps = command === "rebase" ? undefined : keptByMerge;
  const spares = (change: Change): boolean => !keptByMerge(change);
  await overwriteFiles({ pathspec: everything(repository), source: [], index: true, keeps, spares }, call, repository);
}

async function bringIn(revision: string | undefined, call: GitCall): Promise<void> {
  const repository = visibleRepository(call);
  if (!repository || revision === undefined) return;
  const refs = await Refs.at(repository, call.step);
  const tip = await refs.tip(revision);
  if (!tip) return;
  await overwriteIgnored(await treeChanges(await refs.tip("HEAD"), tip, repository), call, repository);
  // After a failed merge or an autostash git puts the files back, but neither what was staged nor hidden edits.
  await riskIndex(everything(repository), call, repository);
  const { assumed } = await repository.index([repository.root]);
  if (assumed.length === 0) return;
  const status = await repository.status([repository.root], false);
  const spared = assumed.filter((path) => status.at(path)?.hidden);
  await loseFiles({ verb: "resets", loss: NO_LOSS, spared, sparesWork: true }, repository, call.step);
}

function resumable(command: string, start?: (options: Options, call: GitCall) => Promise<void>): GitCommand {
  return async (args, call) => {
    // Only for a rebase is -x a command to run.
    const options = parseOptions(
      args,
      command === "rebase" ? SPEC : { ...SPEC, valued: SPEC.valued.filter((name) => name !== "x") },
    );
    if (options.has("abort", "skip")) return giveUp(command, call);
    if (!options.has("continue", "quit")) await start?.(options, call);
  };
}

export const mergeCommands: GitCommands = {
  merge: resumable("merge", async (options, call) => {
    await bringIn(options.operands[0], call);
    if (!options.has("squash", "no-commit")) note(call, { kind: "merge", revisions: options.operands });
  }),
  rebase: resumable("rebase", async (options, call) => {
    const [upstream, branch] = options.operands;
    if (branch !== undefined) note(call, { kind: "switch", revision: branch });
    await bringIn(options.value("onto") ?? upstream, call);
    for (const code of options.values("x", "exec")) await runFromRoot(code, "git rebase --exec", call);
  }),
  am: resumable("am"),
  "cherry-pick": resumable("cherry-pick"),
  revert: resumable("revert"),
  async bisect([action, ...argv], { step }) {
    if (action === "run" && argv.length > 0) await step.maybe(() => step.with({ via: "git bisect run" }).run(argv));
  },
};
