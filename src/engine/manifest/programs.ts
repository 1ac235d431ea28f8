import type { Effect } from "../effect.ts";
import { programName } from "../programs/names.ts";
import { parseOptions } from "../programs/options.ts";
import type { Manifest } from "./manifest.ts";

export type Command = Extract<Effect, { kind: "command" }>;

export const INSTALLED = /^\/(?:usr|bin|sbin|opt|nix|snap)\//;

/** A file in the project that is called `git` is not git. */
export function listsProgram({ programs }: Manifest, { program, word = program, args }: Command): boolean {
  const isByName = !/[\\/]/.test(word) || (INSTALLED.test(word) && !word.includes("/../"));
  return programs.some((entry) => {
    const [name = "", ...words] = entry.trim().split(/\s+/);
    const isSame = name === "*" || name === word || (isByName && !/[\\/]/.test(name) && programName(name) === program);
    return isSame && words.every((expected, at) => args[at] === expected);
  });
}

/** With these a reading program writes a file or starts another program. Long options may be cut short. */
const SIDE_DOORS: Readonly<Record<string, (args: readonly string[]) => boolean>> = {
  git: (args) => args.some((arg) => /^--(?:ou|op|ext)|^-[a-zA-Z]*O/.test(arg)),
  rg: (args) => args.some((arg) => /^--(?:pre|hostname-bin)(?:=|$)/.test(arg)),
  find: (args) => args.some((arg) => /^-(?:exec|ok|delete|fprint|fls)/.test(arg)),
  sed: ([flag, script = "", ...files]) =>
    flag !== "-n" || !/^[\d$,p; ]+$/.test(script) || files.some((file) => file.startsWith("-")),
};

export const usesSideDoor = ({ program, args }: Command): boolean =>
  Object.hasOwn(SIDE_DOORS, program) && SIDE_DOORS[program]?.(args) === true;

/** A worktree shares refs, stashes and settings with the checkout, so a worker keeps to its own files and index. */
const WORKER_GIT = new Set(
  `add apply blame cat-file check-ignore clean describe diff diff-files diff-index diff-tree for-each-ref grep help log
  ls-files ls-tree merge-base mv restore rev-list rev-parse rm shortlog show show-ref status version`.split(/\s+/),
);
const LISTING = /^(?:-[avrl]+|--list|--show-current|--all|--get.*|list)$/;
const GIT_GLOBALS = { valued: ["C", "c", "git-dir", "work-tree", "namespace", "config-env"], stopAtOperand: true };

/** "git push", where the command is one that a worker may not run. */
export function sharedGitChange({ program, args }: Command): string | undefined {
  if (program !== "git") return /^git-(?:push|send-pack|commit)/.test(program) ? program : undefined;
  const [subcommand, ...rest] = parseOptions(args, GIT_GLOBALS).operands;
  if (subcommand === undefined || WORKER_GIT.has(subcommand)) return undefined;
  if (subcommand === "checkout" && rest[0] === "--") return undefined;
  if (subcommand === "config" && /^(?:--get|--list|-l|get|list)$/.test(rest[0] ?? "")) return undefined;
  const onlyLists =
    /^(?:branch|tag|remote)$/.test(subcommand) && rest.every((arg) => arg !== "list" && LISTING.test(arg));
  return onlyLists ? undefined : `git ${subcommand}`;
}
