import { weighDetachedHead } from "../../loss/history.ts";
import { weighLoss } from "../../loss/weigh.ts";
import { worktreesOf } from "../../loss/zones.ts";
import { nameOf } from "../../paths.ts";
import { parseOptions } from "../../programs/options.ts";
import { type GitCall, type GitCommands, isOn, note } from "../call.ts";
import { noteNewRepository } from "../locate.ts";
import { overwriteRef, riskRefs } from "../lose-commits.ts";
import { loseFiles } from "../lose-files.ts";
import { repositoryAtStake, visibleRepository } from "../stakes.ts";

async function addWorktree(args: readonly string[], call: GitCall): Promise<void> {
  const options = parseOptions(args, { valued: ["b", "B", "reason"] });
  const [path, revision = "HEAD"] = options.operands;
  if (path !== undefined) noteNewRepository(call.step, call.step.resolve(path));
  const branch = options.value("b", "B");
  const repository = visibleRepository(call);
  if (branch === undefined || !repository) return;
  const ref = `refs/heads/${branch}`;
  if (options.has("B")) await overwriteRef(ref, revision, call, repository);
  else note(call, { kind: "point", ref, revision, ifAbsent: true });
}

async function removeWorktree(args: readonly string[], call: GitCall): Promise<void> {
  const { step } = call;
  const options = parseOptions(args, { flags: ["force"] });
  const [name] = options.operands;
  const isForced = isOn(options, "force", "f");
  if (name === undefined) return;
  const repository = isForced ? repositoryAtStake(call, "deletes a worktree", [name]) : visibleRepository(call);
  if (!repository) return;
  // The last parts of its path are enough to name one.
  const all = worktreesOf(repository, step.situation);
  const [bySuffix, ...rivals] = all.filter((root) => root.endsWith(`/${name}`));
  const root = bySuffix !== undefined && rivals.length === 0 ? bySuffix : step.files.real(step.resolve(name));
  const tree = all.includes(root) ? step.situation.facts.repository(root) : undefined;
  if (!tree || tree.gitDir === tree.commonDir) return;
  const [loss, detached] = await Promise.all([weighLoss([root], step), weighDetachedHead(tree)]);
  // Unless forced, git stops at changes and untracked files, but not at ignored ones.
  if (!isForced && loss.files.some(({ state }) => state !== "ignored")) return;
  await loseFiles({ verb: `deletes the worktree ${step.show(root)}, with`, loss, isNamed: true }, tree, step);
  if (detached) await riskRefs([{ ref: "HEAD" }], [detached], { repository: tree, step, asks: true });
}

const CLONE_VALUED = [
  "b",
  "o",
  "c",
  "u",
  "j",
  "branch",
  "origin",
  "config",
  "depth",
  "filter",
  "reference",
  "template",
];

export const worktreeCommands: GitCommands = {
  async worktree([action, ...args], call) {
    if (action === "add") await addWorktree(args, call);
    if (action === "remove") await removeWorktree(args, call);
  },
  init(args, { step }) {
    const { operands } = parseOptions(args, { valued: ["b", "initial-branch", "template", "separate-git-dir"] });
    noteNewRepository(step, step.resolve(operands[0] ?? "."));
  },
  clone(args, { step }) {
    const [source, name] = parseOptions(args, { valued: CLONE_VALUED }).operands;
    if (source === undefined) return;
    const root = step.resolve(name ?? nameOf(source.replace(/^.*:/s, "")).replace(/\.git$/, ""));
    // Git refuses a folder that holds anything.
    if (step.files.list(root).length === 0) noteNewRepository(step, root);
  },
};
