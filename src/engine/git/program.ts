import { type Options, parseOptions } from "../programs/options.ts";
import { once } from "../remember.ts";
import type { Programs, Step } from "../step.ts";
import { isKnown, type Stream, UNKNOWN } from "../text.ts";
import { type GitCall, type GitCommand, setting } from "./call.ts";
import { applyCommands } from "./commands/apply.ts";
import { branchCommands } from "./commands/branch.ts";
import { cleanCommands } from "./commands/clean.ts";
import { configCommands, runOverrides } from "./commands/config.ts";
import { fileListCommands } from "./commands/list-files.ts";
import { refListCommands } from "./commands/list-refs.ts";
import { mergeCommands } from "./commands/merge.ts";
import { pushCommands } from "./commands/push.ts";
import { removeCommands } from "./commands/remove.ts";
import { resetCommands } from "./commands/reset.ts";
import { restoreCommands } from "./commands/restore.ts";
import { filterHistory, safetyNetCommands } from "./commands/safety-net.ts";
import { showCommands } from "./commands/show.ts";
import { stageCommands } from "./commands/stage.ts";
import { stashCommands } from "./commands/stash.ts";
import { submoduleCommands } from "./commands/submodule.ts";
import { switchCommands } from "./commands/switch.ts";
import { worktreeCommands } from "./commands/worktree.ts";
import { locateRepository } from "./locate.ts";
import { runFromRoot } from "./run.ts";

const COMMANDS: ReadonlyMap<string, GitCommand> = new Map(
  [
    applyCommands,
    branchCommands,
    cleanCommands,
    configCommands,
    fileListCommands,
    mergeCommands,
    pushCommands,
    refListCommands,
    removeCommands,
    resetCommands,
    restoreCommands,
    safetyNetCommands,
    showCommands,
    stageCommands,
    stashCommands,
    submoduleCommands,
    switchCommands,
    worktreeCommands,
  ].flatMap((commands) => Object.entries(commands)),
);

/** Git's other commands. No alias can take the name of one, so the settings need not be read for them. */
const OTHER_COMMANDS = new Set(
  `archive bundle check-attr check-ignore check-ref-format cherry commit-tree count-objects credential describe
  diff-files diff-index diff-tree difftool format-patch fsck hash-object help ls-remote ls-tree maintenance merge-base
  merge-tree mergetool mktree name-rev notes pack-refs patch-id range-diff repack replace rerere rev-list shortlog
  show-branch show-ref sparse-checkout update-index var verify-commit verify-tag version write-tree`.split(/\s+/),
);

const GLOBAL_OPTIONS = {
  valued: ["C", "c", "git-dir", "work-tree", "namespace", "config-env", "attr-source", "super-prefix"],
  stopAtOperand: true,
};

const MOST_SETTINGS_IN_ENVIRONMENT = 100;

function readOverrides(options: Options, step: Step): Map<string, string> {
  const overrides = new Map<string, string>();
  const count = Math.min(Number(step.variable("GIT_CONFIG_COUNT") ?? 0), MOST_SETTINGS_IN_ENVIRONMENT);
  for (let at = 0; at < count; at++) {
    const key = step.variable(`GIT_CONFIG_KEY_${at}`) ?? "";
    overrides.set(key.toLowerCase(), step.variable(`GIT_CONFIG_VALUE_${at}`) ?? "");
  }
  for (const { name, value = "" } of options.given) {
    const [, key = "", text = "true"] = /^([^=]*)(?:=(.*))?$/s.exec(value) ?? [];
    if (name === "c") overrides.set(key.toLowerCase(), text);
    if (name === "config-env") overrides.set(key.toLowerCase(), step.variable(text) ?? UNKNOWN);
  }
  return overrides;
}

function openCall(options: Options, outer: Step): GitCall {
  const enter = (from: Step, folder: string): Step => from.with({ cwd: from.files.real(from.resolve(folder)) });
  const step = options.values("C").reduce(enter, outer);
  const place = (option: string, variable: string): string | undefined => {
    const path = options.value(option) ?? (step.remote === undefined ? step.variable(variable) : undefined);
    return path ? step.files.real(step.resolve(path)) : undefined;
  };
  const [gitDir, workTree] = [place("git-dir", "GIT_DIR"), place("work-tree", "GIT_WORK_TREE")];
  const isBlind = step.remote !== undefined || ![step.cwd, gitDir ?? "", workTree ?? ""].every(isKnown);
  // Git gives up when it cannot enter the folder.
  const canStart = (): boolean => step === outer || step.files.type(step.cwd) === "folder";
  return {
    step,
    isBlind,
    repository: once(() => (isBlind || !canStart() ? undefined : locateRepository(step, gitDir, workTree))),
    overrides: readOverrides(options, step),
    literalPaths: options.has("literal-pathspecs", "noglob-pathspecs"),
  };
}

/** Git splits an alias at spaces and honours quotes, but expands nothing. */
const splitAlias = (text: string): string[] =>
  (text.match(/(?:[^\s"'\\]|\\.|"(?:[^"\\]|\\.)*"|'[^']*')+/gs) ?? []).map((word) =>
    word.replace(/\\(.)|'([^']*)'|"/gs, (_, escaped?: string, quoted?: string) => escaped ?? quoted ?? ""),
  );

async function git(args: readonly string[], step: Step): Promise<Stream | void> {
  const options = parseOptions(args, GLOBAL_OPTIONS);
  const [name, ...rest] = options.operands;
  if (name === undefined || options.has("help", "h", "version", "v") || rest[0] === "--help") return;
  if (rest.length === 1 && rest[0] === "-h") return;
  const call = openCall(options, step);
  if (call.overrides.size > 0) await runOverrides(call);
  const command = COMMANDS.get(name);
  if (command) return command(rest, call);
  const alias = OTHER_COMMANDS.has(name) ? undefined : await setting(call, `alias.${name.toLowerCase()}`);
  if (alias === undefined) return;
  if (alias.startsWith("!")) return runFromRoot(alias.slice(1), `git ${name}`, call, rest);
  const globals = args.slice(0, args.length - options.operands.length);
  return step.with({ via: `git ${name}` }).run(["git", ...globals, ...splitAlias(alias), ...rest]);
}

const filter = (args: readonly string[], step: Step): void => filterHistory(args, openCall(parseOptions([]), step));

export const gitPrograms: Programs = { git, hub: git, "git-filter-repo": filter, bfg: filter };
