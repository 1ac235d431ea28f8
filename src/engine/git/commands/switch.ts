import { hasWildcard } from "../../files/pattern.ts";
import { type Options, parseOptions } from "../../programs/options.ts";
import { isKnown } from "../../text.ts";
import { type GitCall, type GitCommands, isOn, note } from "../call.ts";
import { loseCommits, overwriteRef } from "../lose-commits.ts";
import { overwriteFiles, overwriteIgnored, treeChanges } from "../overwrite.ts";
import { everything, pathspecTexts } from "../pathspec.ts";
import { Refs } from "../refs.ts";
import { repositoryAtStake, visibleRepository } from "../stakes.ts";
import { restoreFiles } from "./restore.ts";
import { discardInSubmodules } from "./submodule.ts";

interface Switch {
  readonly revision: string;
  /** A branch to make at the revision. */
  readonly create?: string;
  /** The branch is moved there if it exists. */
  readonly replaces: boolean;
  readonly discards: boolean;
}

async function switchTo(
  { revision, create, replaces, discards }: Switch,
  options: Options,
  call: GitCall,
): Promise<void> {
  const { step } = call;
  const repository = discards ? repositoryAtStake(call, "discards changes") : visibleRepository(call);
  if (!repository) return;
  const detach = options.has("d", "detach");
  if (discards || revision !== "HEAD") {
    const refs = await Refs.at(repository, step);
    const to = revision === "HEAD" ? undefined : await refs.destination(revision);
    const source = to ? await treeChanges(await refs.tip("HEAD"), to.tip, repository) : [];
    if (discards) {
      await overwriteFiles(
        { pathspec: everything(repository), source, index: true, head: to && "switches" },
        call,
        repository,
      );
      await discardInSubmodules(options, everything(repository), call, repository);
    } else if (!options.has("no-overwrite-ignore")) {
      await overwriteIgnored(source, call, repository);
    }
    if (to && refs.head === "HEAD") await loseCommits([{ ref: "HEAD", to: to.tip }], { refs, repository, step });
  }
  if (create !== undefined) {
    const ref = `refs/heads/${create}`;
    if (replaces) await overwriteRef(ref, revision, call, repository);
    else note(call, { kind: "point", ref, revision, ifAbsent: true });
  }
  note(call, { kind: "switch", revision: create ?? revision, detach });
}

/** Git takes the word for a revision if there is one of that name, and else for a path. */
async function isRevision(word: string, isAlone: boolean, call: GitCall): Promise<boolean> {
  const { step } = call;
  if (word === "HEAD") return true;
  // A search may be behind it, whose results would be paths.
  if (!isKnown(word)) step.missDetail();
  if (!isKnown(word)) return !step.traits(word).swept;
  if (/^(?:\.\.?(?:\/|$)|[:/])|\/$/.test(word) || hasWildcard(word)) return false;
  if (call.isBlind) return !isAlone || !/\.[a-z]\w*$/i.test(word);
  // A path that is not there has nothing to lose, and the revision may be one that an earlier step fetches.
  if (step.files.type(step.resolve(word)) === undefined && isAlone) return true;
  const repository = call.repository();
  if (!repository) return true;
  const refs = await Refs.at(repository, step);
  return (await refs.tip(word)) !== undefined || (refs.fetched && step.files.type(step.resolve(word)) === undefined);
}

async function checkout(args: readonly string[], call: GitCall): Promise<void> {
  const options = parseOptions(args, {
    valued: ["b", "B", "orphan", "conflict", "pathspec-from-file"],
    flags: ["force", "detach", "ours", "theirs", "patch", "no-overlay", "no-overwrite-ignore", "recurse-submodules"],
  });
  const { operands, separator } = options;
  const create = options.value("b", "B", "orphan");
  const [first] = operands;
  const picks = options.has("p", "patch", "pathspec-from-file");
  const startsWithRevision =
    first !== undefined &&
    (separator === undefined
      ? create !== undefined ||
        (!options.has("ours", "theirs") && (await isRevision(first, operands.length === 1, call)))
      : separator > 0);
  const revision = startsWithRevision ? first : undefined;
  const paths = pathspecTexts(operands.slice(Number(startsWithRevision)), options, call);
  if (paths.length > 0 || picks) {
    const restoration = { paths, revision, index: revision !== undefined, overlay: !options.has("no-overlay") };
    return restoreFiles(restoration, options, call);
  }
  const discards = isOn(options, "force", "f");
  return switchTo({ revision: revision ?? "HEAD", create, replaces: options.has("B"), discards }, options, call);
}

function switchBranch(args: readonly string[], call: GitCall): Promise<void> {
  const options = parseOptions(args, {
    valued: ["c", "C", "create", "force-create", "orphan", "conflict"],
    flags: ["force", "discard-changes", "detach", "no-overwrite-ignore", "recurse-submodules"],
  });
  const request = {
    revision: options.operands[0] ?? "HEAD",
    create: options.value("c", "C", "create", "force-create", "orphan"),
    replaces: options.has("C", "force-create"),
    discards: isOn(options, "force", "f") || isOn(options, "discard-changes"),
  };
  return switchTo(request, options, call);
}

export const switchCommands: GitCommands = { checkout, switch: switchBranch };
