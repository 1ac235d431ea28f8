import { parseOptions } from "../../programs/options.ts";
import { isKnown } from "../../text.ts";
import { type GitCall, type GitCommands, noteSetting } from "../call.ts";
import { newRepositoryAround } from "../locate.ts";
import { runFromRoot } from "../run.ts";
import { isDisposable } from "../../loss/zones.ts";
import { isThrowaway } from "../stakes.ts";

/** Settings that bring in hooks or further settings. */
const NAMES_FILES = /^(?:core\.hookspath|init\.templatedir|include\.path|includeif\..+\.path)$/s;
/** Settings whose value is a shell command. */
const NAMES_COMMAND =
  /^(?:core\.(?:fsmonitor|sshcommand|editor|pager|askpass|gitproxy)|sequence\.editor|pager\..+|diff\.external|gpg\.(?:.+\.)?program|(?:filter|diff|merge|difftool|mergetool|hook|remote)\..+\.(?:clean|smudge|process|command|textconv|driver|cmd|uploadpack|receivepack))$/s;
/** Settings whose value is a shell command if it starts with `!`. */
const MAY_NAME_COMMAND = /^(?:alias\..+|credential\.(?:.+\.)?helper|submodule\..+\.update)$/s;
/** An everyday tool with plain options, or a switch. */
const HARMLESS =
  /^(?:true|false|:|cat|less|more|delta|bat|n?vim?|nano|emacs|code|subl|gpg2?|ssh|git-lfs \w[\w-]*)(?: (?:--?[\w-]*|%f))*$|^ssh -i [\w~/.-]+(?: -o IdentitiesOnly=yes)?$|^$/;

function commandIn(key: string, value: string): string | undefined {
  if (MAY_NAME_COMMAND.test(key)) return /^[!\0]/.test(value) ? value.replace(/^!/, "") : undefined;
  return NAMES_COMMAND.test(key) && !HARMLESS.test(value) ? value : undefined;
}

/** Analyses the commands that `-c` hands to this very call. An alias runs only when it is called. */
export async function runOverrides(call: GitCall): Promise<void> {
  for (const [key, value] of call.overrides) {
    const code = key.startsWith("alias.") ? undefined : commandIn(key, value);
    if (code !== undefined && isKnown(code)) await call.step.maybe(() => runFromRoot(code, `git -c ${key}`, call));
  }
}

function isForThrowaway(call: GitCall): boolean {
  const repository = call.repository();
  if (repository) return isThrowaway(call, repository);
  const root = call.isBlind ? undefined : (newRepositoryAround(call.step) ?? call.step.cwd);
  return root !== undefined && isDisposable(root, call.step.situation);
}

function config(args: readonly string[], call: GitCall): void {
  const options = parseOptions(args, {
    valued: ["f", "t", "file", "blob", "type", "default", "comment", "value", "url"],
    flags: ["global", "system", "get", "get-all", "get-regexp", "unset", "unset-all", "list"],
  });
  if (options.given.some(({ name }) => /^(?:get|unset|re(?:name|move)-section|list$|l$)/.test(name))) return;
  const [name = "", value] = options.operands.slice(options.operands[0] === "set" ? 1 : 0);
  if (value === undefined || !name.includes(".")) return;
  const key = name.toLowerCase();
  noteSetting(call, key, value);
  const runsLater = NAMES_FILES.test(key) ? value !== "" : commandIn(key, value) !== undefined;
  if (!runsLater || (!options.has("global", "system", "f", "file") && isForThrowaway(call))) return;
  call.step.emit({ kind: "hazard", rule: "git.runs-later", detail: `sets ${name} to ${value}`, target: key });
}

export const configCommands: GitCommands = { config };
