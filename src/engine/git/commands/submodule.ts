import { weighLoss } from "../../loss/weigh.ts";
import { below, join } from "../../paths.ts";
import { type Options, parseOptions } from "../../programs/options.ts";
import { UNKNOWN } from "../../text.ts";
import { type GitCall, type GitCommands, isFalse, isOn, setting } from "../call.ts";
import { loseFiles } from "../lose-files.ts";
import { everything, parsePathspec, type Pathspec } from "../pathspec.ts";
import type { Repository } from "../repository.ts";
import { repositoryAtStake } from "../stakes.ts";

/** The submodules that are checked out. */
async function submodulesIn(
  pathspec: Pathspec,
  repository: Repository,
  call: GitCall,
  deep: boolean,
): Promise<string[]> {
  const { files, situation } = call.step;
  if (files.type(join(repository.root, ".gitmodules")) === undefined) return [];
  const found: string[] = [];
  for (const path of (await repository.index(pathspec.scope)).submodules) {
    const inner = pathspec.matches(path) ? situation.facts.repository(path) : undefined;
    if (inner?.root === path)
      found.push(path, ...(deep ? await submodulesIn(everything(inner), inner, call, true) : []));
  }
  return found;
}

async function resetEach(folders: readonly string[], { step }: GitCall): Promise<void> {
  for (const cwd of folders)
    await step.with({ cwd, via: `submodule ${step.show(cwd)}` }).run(["git", "reset", "--hard"]);
}

/** A discard reaches into submodules if an option or a setting says so. */
export async function discardInSubmodules(
  options: Options,
  pathspec: Pathspec,
  call: GitCall,
  repository: Repository,
): Promise<void> {
  if (options.has("no-recurse-submodules")) return;
  if (!options.has("recurse-submodules") && isFalse((await setting(call, "submodule.recurse")) ?? "")) return;
  await resetEach(await submodulesIn(pathspec, repository, call, true), call);
}

async function foreach(args: readonly string[], call: GitCall): Promise<void> {
  const { step } = call;
  const options = parseOptions(args, { flags: ["recursive"], stopAtOperand: true });
  const repository = call.repository();
  const unseen = call.isBlind ? [UNKNOWN] : [];
  const folders = repository
    ? await submodulesIn(everything(repository), repository, call, options.has("recursive"))
    : unseen;
  const [code = "", ...rest] = options.operands;
  for (const cwd of folders) {
    const toplevel = repository?.root ?? UNKNOWN;
    const path = repository ? below(cwd, toplevel) : UNKNOWN;
    const env = { toplevel, name: path, sm_path: path, displaypath: path, sha1: UNKNOWN };
    const inner = step.with({ cwd, env, via: "git submodule foreach" });
    await inner.script({ text: rest.length > 0 ? `${code} "$@"` : code }, "bash", { args: rest });
  }
}

async function submodule(args: readonly string[], call: GitCall): Promise<void> {
  const [action, ...rest] = parseOptions(args, { stopAtOperand: true }).operands;
  if (action === "foreach") return foreach(rest, call);
  if (action !== "update" && action !== "deinit") return;
  const options = parseOptions(rest, { valued: ["j", "jobs", "depth", "reference"], flags: ["force", "recursive"] });
  const isForced = isOn(options, "force", "f");
  if (!isForced && (action === "update" || call.isBlind)) return;
  const repository = repositoryAtStake(call, "discards changes in submodules", options.operands);
  if (!repository) return;
  const pathspec = parsePathspec(options.operands, call, repository);
  const folders = await submodulesIn(pathspec, repository, call, options.has("recursive"));
  if (action === "update") return resetEach(folders, call);
  const loss = await weighLoss(folders, call.step);
  // Unless forced, git stops at changes and untracked files, but not at ignored ones.
  if (isForced || loss.files.every(({ state }) => state === "ignored")) {
    await loseFiles({ verb: "deletes", loss }, repository, call.step);
  }
}

export const submoduleCommands: GitCommands = { submodule };
