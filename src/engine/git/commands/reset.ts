import { parseOptions } from "../../programs/options.ts";
import { isKnown } from "../../text.ts";
import { type GitCall, type GitCommands, note } from "../call.ts";
import { loseCommits, riskRefs, strandedBy } from "../lose-commits.ts";
import { overwriteFiles, overwriteIgnored, treeChanges, unstage } from "../overwrite.ts";
import { everything, parsePathspec, pathspecTexts } from "../pathspec.ts";
import { Refs } from "../refs.ts";
import type { Repository } from "../repository.ts";
import { repositoryAtStake, visibleRepository } from "../stakes.ts";
import { keptByMerge } from "./merge.ts";
import { discardInSubmodules } from "./submodule.ts";

const MODES = ["soft", "mixed", "hard", "merge", "keep"];

/** The commits go, but the files keep what they held. */
async function uncommit(revision: string, call: GitCall, repository: Repository): Promise<void> {
  const { step } = call;
  const refs = await Refs.at(repository, step);
  const [from, to] = await Promise.all([refs.tip("HEAD"), refs.tip(revision)]);
  if (!to) return;
  const moves = [{ ref: refs.head, to }];
  const { commits, made } = await strandedBy(moves, refs, repository);
  await riskRefs(moves, commits, { repository, step, asks: false });
  const changes = (await treeChanges(to, from, repository)).filter(
    ({ kind }) => commits.length > 0 || kind === "deleted",
  );
  note(call, { kind: "uncommit", changes, made });
  note(call, { kind: "point", ref: "HEAD", revision });
}

async function resetFiles(mode: string, revision: string, call: GitCall, repository: Repository): Promise<void> {
  const { step } = call;
  const refs = await Refs.at(repository, step);
  const [from, to] = revision === "HEAD" ? [] : await Promise.all([refs.tip("HEAD"), refs.tip(revision)]);
  const source = await treeChanges(from, to, repository);
  if (mode === "keep") await overwriteIgnored(source, call, repository);
  else {
    const keeps = mode === "merge" ? keptByMerge : undefined;
    await overwriteFiles(
      { pathspec: everything(repository), source, index: true, keeps, head: "moves" },
      call,
      repository,
    );
  }
  if (revision === "HEAD" || (!to && isKnown(revision) && !refs.fetched)) return;
  await loseCommits([{ ref: refs.head, to }], { refs, repository, step });
  note(call, { kind: "point", ref: "HEAD", revision });
}

async function reset(args: readonly string[], call: GitCall): Promise<void> {
  const options = parseOptions(args, { valued: ["pathspec-from-file"], flags: [...MODES, "recurse-submodules"] });
  const mode = options.given.findLast(({ name }) => MODES.includes(name))?.name ?? "mixed";
  const { operands, separator } = options;
  const [first = "HEAD"] = operands;
  if (mode !== "soft" && mode !== "mixed") {
    const repository = repositoryAtStake(call, "discards changes");
    if (!repository) return;
    await resetFiles(mode, first, call, repository);
    if (mode === "hard") await discardInSubmodules(options, everything(repository), call, repository);
    return;
  }
  const repository = visibleRepository(call);
  if (!repository) return;
  const isRevision = async (): Promise<boolean> =>
    first === "HEAD" || (await (await Refs.at(repository, call.step)).tip(first)) !== undefined;
  const revisions = separator ?? Number(await isRevision());
  const paths = pathspecTexts(operands.slice(revisions), options, call);
  if (paths.length === 0 && first !== "HEAD") await uncommit(first, call, repository);
  if (mode === "mixed") await unstage(parsePathspec(paths, call, repository), call, repository);
}

async function readTree(args: readonly string[], call: GitCall): Promise<void> {
  const options = parseOptions(args, { valued: ["prefix", "index-output"], flags: ["reset", "dry-run"] });
  if (options.has("n", "dry-run", "index-output", "prefix")) return;
  const discards = options.has("reset") && options.has("u");
  const repository = discards ? repositoryAtStake(call, "discards changes") : visibleRepository(call);
  if (!repository) return;
  if (!discards) return unstage(everything(repository), call, repository);
  const refs = await Refs.at(repository, call.step);
  const [from, to] = await Promise.all([refs.tip("HEAD"), refs.tip(options.operands.at(-1) ?? "HEAD")]);
  const source = await treeChanges(from, to, repository);
  await overwriteFiles({ pathspec: everything(repository), source, index: true }, call, repository);
}

export const resetCommands: GitCommands = { reset, "read-tree": readTree };
