import { nameOf } from "../../paths.ts";
import type { Step } from "../../step.ts";
import { runShell } from "../task.ts";
import { expand, valueOf, withLocals } from "./expand.ts";
import type { Rule, Scope } from "./makefile.ts";
import { wordsOf } from "./text.ts";

/** What holds for one run of make, over all its readings. */
export interface Run {
  /** With -n, -t or -q only the lines that start another make, or begin with `+`, are run. */
  readonly isDry: boolean;
  readonly remakesAll: boolean;
  /** Commands that an earlier reading has followed already. */
  readonly followed: ReadonlySet<string>;
  readonly following: Set<string>;
}

const folderPart = (word: string): string => word.slice(0, Math.max(0, word.lastIndexOf("/"))) || ".";

function withAutomatic(scope: Scope, { target, prerequisites, orderOnly, stem = "" }: Rule): Scope {
  const all = [...new Set(prerequisites)].join(" ");
  const names = { "@": target, "<": prerequisites[0] ?? "", "*": stem };
  const parts = Object.entries(names).flatMap(([name, value]) => [
    [`${name}D`, folderPart(value)],
    [`${name}F`, nameOf(value)],
  ]);
  const lists = { "^": all, "?": all, "+": prerequisites.join(" "), "|": orderOnly.join(" ") };
  return withLocals(scope, { ...names, ...Object.fromEntries(parts), ...lists });
}

/** The step with the variables that make hands to the command, as far as they can matter to it. */
async function withExports(command: string, scope: Scope): Promise<Step> {
  const { step, variables, exported, exportsAll, rules } = scope.makefile;
  const env: Record<string, string> = {};
  for (const [name, { origin, simple }] of [...variables, ...scope.locals]) {
    if (origin === "automatic" || !/^\w+$/.test(name)) continue;
    const isNamed = exported.has(name) || origin === "command line" || step.variable(name) !== undefined;
    // Exporting everything takes in the makefile's own functions, which are costly to expand and of use to no program.
    const isSwept =
      (exportsAll || rules.has(".EXPORT_ALL_VARIABLES")) && (simple || command.includes(name) || isPlain(name, scope));
    if (isNamed || isSwept) env[name] = await valueOf(name, scope);
  }
  return step.with({ env });
}

const isPlain = (name: string, { makefile }: Scope): boolean =>
  !/\$[({][a-z-]+\s/.test(makefile.lookUp(name)?.value ?? "");

async function runCommand(command: string, place: string, scope: Scope, run: Run): Promise<void> {
  if (command.trim() === "" || run.followed.has(command)) return;
  run.following.add(command);
  const step = (await withExports(command, scope)).with({ via: place });
  const shell = wordsOf(await valueOf("SHELL", scope));
  if (!/\b(?:python|node|perl|ruby|pwsh|powershell|cmd)/.test(shell.join(" "))) return runShell(step, command);
  await step.run([...shell, ...wordsOf((await valueOf(".SHELLFLAGS", scope)) || "-c"), command]);
}

export async function runRecipe(rule: Rule, outer: Scope, run: Run): Promise<void> {
  const scope = withAutomatic(outer, rule);
  const commands: { text: string; place: string; isForced: boolean }[] = [];
  for (const { text, place } of rule.recipe) {
    // A variable made with `define` may hold several lines, each a command of its own.
    for (const line of (await expand(text, scope)).split(/(?<!\\)\n/)) {
      const marks = /^[\s@+-]*/.exec(line)?.[0] ?? "";
      commands.push({
        text: line.slice(marks.length),
        place,
        isForced: marks.includes("+") || /\$[({]MAKE[)}]/.test(text),
      });
    }
  }
  const [first] = commands;
  if (first && scope.makefile.rules.has(".ONESHELL")) {
    const whole = { ...first, text: commands.map(({ text }) => text).join("\n") };
    commands.splice(0, Infinity, { ...whole, isForced: commands.some(({ isForced }) => isForced) });
  }
  for (const { text, place, isForced } of commands)
    if (isForced || !run.isDry) await runCommand(text, place, scope, run);
}
