import { posix } from "node:path";
import { below } from "../../paths.ts";
import { type Options, parseOptions } from "../../programs/options.ts";
import { isKnown, type Stream } from "../../text.ts";
import type { GitCall, GitCommands } from "../call.ts";
import { filesOf } from "../ignored.ts";
import { listing } from "../listing.ts";
import { parsePathspec } from "../pathspec.ts";
import { type Change, changesIn, isTracked } from "../change.ts";
import { workingTree } from "../working-tree.ts";

const understands = ({ given, operands }: Options, names: string): boolean =>
  given.every(({ name }) => names.split(" ").includes(name)) && operands.every(isKnown);

/** With `-z` too, names come one to a line: the engine's text cannot hold a NUL. */
function listFiles(args: readonly string[], call: GitCall): Promise<Stream | undefined> {
  const { step } = call;
  const options = parseOptions(args);
  const known = "c cached m modified d deleted o others i ignored u unmerged exclude-standard directory z";
  const isUnderstood = understands(options, known) && !options.has("u", "unmerged");
  return listing(call, isUnderstood, async (repository) => {
    const pathspec = parsePathspec(options.operands.length > 0 ? options.operands : ["."], call, repository);
    const others = options.has("o", "others");
    const tree = await workingTree(repository, { scope: pathspec.scope, others, edits: true }, step);
    const onlyIgnored = options.has("i", "ignored");
    const isListed = ({ working }: Change): boolean => {
      if (working === "untracked") return others && !onlyIgnored;
      if (working === "ignored") return others && (onlyIgnored || !options.has("exclude-standard"));
      return (
        (working !== "same" && options.has("m", "modified")) || (working === "absent" && options.has("d", "deleted"))
      );
    };
    const listsIndex = options.has("c", "cached") || !options.has("m", "modified", "d", "deleted", "o", "others");
    const tracked = listsIndex ? pathspec.scope.flatMap((path) => tree.index.within(path)) : [];
    const changed = changesIn(tree, pathspec).filter(isListed);
    const listed = options.has("directory") ? changed.map(({ path }) => path) : await filesOf(changed, step);
    const paths = [...tracked.filter((path) => pathspec.matches(path)), ...listed];
    return paths.map((path) => posix.relative(step.cwd, path));
  });
}

/** `git diff --name-only` against the index or the last commit. */
export function listChanged(options: Options, call: GitCall): Promise<Stream | undefined> {
  const { operands, separator } = options;
  const againstHead = operands[0] === "HEAD";
  const texts = operands.slice(Number(againstHead));
  const arePaths = (separator ?? operands.length) === Number(againstHead);
  const filter = options.value("diff-filter");
  const isUnderstood =
    understands(options, "name-only cached staged diff-filter z") && arePaths && /^[A-Z]*$/.test(filter ?? "");
  return listing(call, isUnderstood, async (repository) => {
    const pathspec = parsePathspec(texts, call, repository);
    const tree = await workingTree(repository, { scope: pathspec.scope, others: false, edits: true }, call.step);
    const isCached = options.has("cached", "staged");
    const isListed = (change: Change): boolean => {
      const [staged, working] = codeOf(change);
      const letter = (isCached || (againstHead && staged !== " ") ? staged : working) ?? " ";
      return isTracked(change) && letter !== " " && (filter?.includes(letter) ?? true);
    };
    return changesIn(tree, pathspec).flatMap((change) =>
      isListed(change) ? [below(change.path, repository.root)] : [],
    );
  });
}

/** The two letters of the short status. */
function codeOf({ working, index, committed }: Change): string {
  if (working === "untracked") return "??";
  if (index === "conflict") return "UU";
  if (index === "rearranged" && working === "absent") return "D ";
  const staged = index === "same" ? " " : committed ? "M" : "A";
  return staged + (working === "same" ? " " : working === "absent" ? "D" : "M");
}

function status(args: readonly string[], call: GitCall): Promise<Stream | undefined> {
  const options = parseOptions(args);
  const isUnderstood =
    options.given.length > 0 && understands(options, "s short porcelain") && options.value("porcelain") !== "v2";
  return listing(call, isUnderstood, async (repository) => {
    const pathspec = parsePathspec(options.operands, call, repository);
    const tree = await workingTree(repository, { scope: pathspec.scope, others: true, edits: true }, call.step);
    const base = options.has("porcelain") ? repository.root : call.step.cwd;
    return changesIn(tree, pathspec)
      .filter((change) => change.working !== "ignored" && codeOf(change) !== "  ")
      .map((change) => `${codeOf(change)} ${posix.relative(base, change.path)}`);
  });
}

export const fileListCommands: GitCommands = { "ls-files": listFiles, status };
