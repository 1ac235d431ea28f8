import { type Options, parseOptions } from "../../programs/options.ts";
import { type GitCall, type GitCommands, isOn } from "../call.ts";
import { overwriteFiles, treeChanges, unstage } from "../overwrite.ts";
import { parsePathspec, pathspecTexts } from "../pathspec.ts";
import { Refs } from "../refs.ts";
import type { Repository, TreeChange } from "../repository.ts";
import { repositoryAtStake, visibleRepository } from "../stakes.ts";
import type { Change } from "../change.ts";
import { discardInSubmodules } from "./submodule.ts";

interface Restoration {
  readonly paths: readonly string[];
  /** Without it, the files come from the index. */
  readonly revision?: string;
  readonly index: boolean;
  readonly overlay: boolean;
}

/** Putting any version over a conflicted file takes one side of the conflict. */
const isConflicted = ({ index }: Change): boolean => index === "conflict";

/** Undefined when the revision cannot be found. */
async function sourceOf(
  revision: string,
  call: GitCall,
  repository: Repository,
): Promise<readonly TreeChange[] | undefined> {
  if (revision === "HEAD") return [];
  const refs = await Refs.at(repository, call.step);
  const [from, to] = await Promise.all([refs.tip("HEAD"), refs.tip(revision)]);
  return to && treeChanges(from, to, repository);
}

export async function restoreFiles(restoration: Restoration, options: Options, call: GitCall): Promise<void> {
  const { paths, revision, index } = restoration;
  const takesSide = options.has("ours", "theirs", "2", "3");
  const repository = takesSide ? visibleRepository(call) : repositoryAtStake(call, "discards changes to files", paths);
  if (!repository) return;
  if (takesSide) call.step.missDetail();
  const pathspec = parsePathspec(paths, call, repository);
  const found = revision === undefined ? undefined : await sourceOf(revision, call, repository);
  const source = revision === undefined ? undefined : (found ?? []);
  const overlay = restoration.overlay && found !== undefined;
  await overwriteFiles({ pathspec, source, index, overlay, spares: isConflicted }, call, repository);
  await discardInSubmodules(options, pathspec, call, repository);
}

async function restore(args: readonly string[], call: GitCall): Promise<void> {
  const options = parseOptions(args, {
    valued: ["s", "source", "conflict", "pathspec-from-file"],
    flags: ["staged", "worktree", "ours", "theirs", "overlay", "patch", "recurse-submodules"],
  });
  const paths = pathspecTexts(options.operands, options, call);
  if (paths.length === 0 && !options.has("p", "patch")) return;
  const index = isOn(options, "staged", "S");
  if (!index || isOn(options, "worktree", "W")) {
    const revision = options.value("s", "source") ?? (index ? "HEAD" : undefined);
    return restoreFiles({ paths, revision, index, overlay: isOn(options, "overlay") }, options, call);
  }
  const repository = visibleRepository(call);
  if (repository) await unstage(parsePathspec(paths, call, repository), call, repository);
}

async function checkoutIndex(args: readonly string[], call: GitCall): Promise<void> {
  const options = parseOptions(args, { valued: ["prefix", "stage"], flags: ["force", "all", "stdin", "temp"] });
  if (!isOn(options, "force", "f") || options.has("temp") || options.value("prefix")) return;
  const listed = options.has("stdin") ? call.step.stdin.text.split("\n").filter(Boolean) : options.operands;
  const paths = options.has("a", "all") ? ["."] : listed;
  if (paths.length > 0)
    await restoreFiles({ paths, index: false, overlay: false }, options, { ...call, literalPaths: true });
}

export const restoreCommands: GitCommands = { restore, "checkout-index": checkoutIndex };
