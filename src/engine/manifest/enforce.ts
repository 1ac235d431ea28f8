// Holds calls and their effects to the manifests in force. Loaded only when there is one.
import type { Action } from "../action.ts";
import type { Concern, Effect } from "../effect.ts";
import type { Step } from "../step.ts";
import { isKnown } from "../text.ts";
import { allowsTool, READ_ONLY, TOOL_NAMES, type Manifest } from "./manifest.ts";
import { permits, usesOf, type Use } from "./paths.ts";
import { shellFeatureOf, SHELLS } from "./plain.ts";
import { INSTALLED, listsProgram, sharedGitChange, usesSideDoor, type Command } from "./programs.ts";

type Place = Step & { readonly route: readonly string[] };

const breach = (rule: string, what: string, { name }: Manifest): Concern => ({
  rule,
  detail: `${what}, which the manifest "${name}" does not allow`,
});

function namesOf(action: Action): readonly string[] {
  if (action.kind === "move") return TOOL_NAMES.write;
  if (action.kind !== "mcp") return TOOL_NAMES[action.kind];
  return action.server === undefined ? [action.tool] : [`mcp__${action.server}__${action.tool}`];
}

function checkCall(action: Action, manifest: Manifest): Concern[] {
  const names = namesOf(action);
  if (!names.some((name) => allowsTool(manifest, name))) return [breach("manifest.tool", `uses ${names[0]}`, manifest)];
  const feature = action.kind === "run" && !manifest.shell && shellFeatureOf(action.command, action.shell);
  return feature ? [breach("manifest.shell", `uses ${feature}`, manifest)] : [];
}

const checkUses = (uses: readonly Use[], manifest: Manifest, step: Place): Concern[] =>
  uses
    .filter((use) => !permits(manifest, use, step))
    .map(([access, path]) =>
      breach(`manifest.${access}`, `${access === "read" ? "reads" : "changes"} ${step.show(path)}`, manifest),
    );

/** Belay has no model of most programs, so any file that an argument names counts as read. */
function namedFiles({ program, args }: Command, step: Place): Use[] {
  if (program === "echo" || program === "printf") return [];
  return args
    .flatMap((arg) => (arg.startsWith("-") ? (/^(?:--[^=]*=|-[a-zA-Z]+(?=[/.]))(.+)$/s.exec(arg)?.[1] ?? []) : arg))
    .filter((arg) => arg !== "" && arg.length < 4096 && isKnown(arg))
    .map((arg) => step.files.real(step.resolve(arg)))
    .filter((path) => step.files.type(path) !== undefined && !INSTALLED.test(path))
    .map((path) => ["read", path]);
}

/** Given no path, these go through the folder that they start in. */
const walksItsFolder = ({ program, args }: Command): boolean =>
  /^(?:rg|fd|find|ls|tree|du)$/.test(program) ||
  (program === "grep" && args.some((arg) => /^-[a-zA-Z]*[rR]|recursive$/.test(arg)));

function checkCommand(command: Command, manifest: Manifest, step: Place): Concern[] {
  const { program, word = program, args } = command;
  const change = manifest.worker && sharedGitChange(command);
  if (change) return [breach("manifest.git", `runs ${change}`, manifest)];
  // What a project's script starts is part of the program that was allowed. Its effects on files are still checked.
  if (step.route.length > 0 || program.startsWith("mcp:")) return [];
  if (!manifest.shell && SHELLS.has(program)) return [breach("manifest.shell", `starts ${program}`, manifest)];
  if (!listsProgram(manifest, command) || (manifest.programs === READ_ONLY.programs && usesSideDoor(command))) {
    return [breach("manifest.program", `runs ${[word, ...args.slice(0, 3)].join(" ").slice(0, 100)}`, manifest)];
  }
  if (step.remote !== undefined) return [];
  const named = namedFiles(command, step);
  const isHere = step.situation.places.workspace.includes(step.cwd) && (named.length > 0 || !walksItsFolder(command));
  const uses = [...named, ...(isHere || !isKnown(step.cwd) ? [] : [["read", step.cwd] as const])];
  const unwritable = uses.filter(([, path]) => !permits(manifest, ["write", path], step));
  return checkUses(unwritable, manifest, step);
}

function checkEffect(effect: Effect, manifest: Manifest, step: Place): Concern[] {
  if (effect.kind === "command") return checkCommand(effect, manifest, step);
  const isUnlisted = effect.kind === "hazard" && effect.rule.startsWith("code.") && !manifest.programs.includes("*");
  if (isUnlisted) return [breach("manifest.program", effect.detail, manifest)];
  return step.remote === undefined ? checkUses(usesOf(effect, step), manifest, step) : [];
}

export function enforceOnCall(action: Action, step: Step): void {
  for (const concern of step.situation.manifests?.flatMap((manifest) => checkCall(action, manifest)) ?? []) {
    step.emit({ kind: "hazard", ...concern });
  }
}

export const enforceOnEffect = (effect: Effect, step: Place): Concern[] =>
  step.situation.manifests?.flatMap((manifest) => checkEffect(effect, manifest, step)) ?? [];
