// What every task runner does alike.
import { nameOf } from "../paths.ts";
import { shellQuote } from "../programs/printf.ts";
import type { Step, StepChanges } from "../step.ts";
import { isKnown, OPAQUE, showUnknown } from "../text.ts";

/** Kept in the environment, which is what a task hands down to those that it starts. No shell can spell this name. */
const RUNNING = "running tasks";

/** The step in another folder, named from the present one. */
export const enter = (step: Step, folder: string | undefined): Step =>
  folder === undefined ? step : step.with({ cwd: step.files.real(step.resolve(folder)) });

/**
 * The step of a task, which findings show as `label`. Undefined when the same task is already being followed further
 * out: going round again would show nothing new. A task's output counts as reaching the agent.
 */
export function startTask(step: Step, label: string, args: readonly string[] = []): Step | undefined {
  const running = step.variable(RUNNING) ?? "";
  const key = `\n${JSON.stringify([step.cwd, label, args])}\n`;
  if (running.includes(key)) return undefined;
  return step.with({ via: showUnknown(label), captured: false, env: { [RUNNING]: running + key } });
}

/** False when the name of the task, or the folder in which to look for it, cannot be worked out. */
export const canLookUp = (step: Step, ...names: string[]): boolean =>
  [step.cwd, ...names].every(isKnown) || step.admit(OPAQUE);

/** Plain words stay bare, so that the text can also stand inside quotes. */
export const quote = (arg: string): string => (/^[\w@%+:,./-]+$/.test(arg) ? arg : shellQuote(arg));

/** Shell text with the arguments added to its end, each as one word. */
export const withArguments = (code: string, args: readonly string[], quoted = quote): string =>
  args.length === 0 ? code : [code.trimEnd(), ...args.map(quoted)].join(" ");

export async function runShell(step: Step, text: string, args: readonly string[] = []): Promise<void> {
  await step.script({ text }, "bash", { args });
}

/** What a command prints, as `$(…)` gives it. */
export async function outputOf(step: Step, text: string, changes: StepChanges = {}): Promise<string> {
  const output = await step.with({ nested: true, ...changes, captured: true }).script({ text }, "bash", { args: [] });
  return output.text.trimEnd();
}

/** A task's body for the interpreter that its `#!` line names, or else for the shell. */
export async function runBody(step: Step, text: string, args: readonly string[] = []): Promise<void> {
  const interpreter = /^#!(.*)/.exec(text)?.[1]?.trim().split(/\s+/) ?? [];
  const isShell = interpreter.length === 0 || interpreter.some((word) => /^(?:ba|da|z|k)?sh$/.test(nameOf(word)));
  if (isShell) return runShell(step, text, args);
  await step.with({ stdin: { text } }).run([...interpreter, "-", ...args]);
}

/** Splits `NAME=value` words from the rest. */
export function splitAssignments(words: readonly string[]): { assigned: Record<string, string>; rest: string[] } {
  const matches = words.map((word) => /^([A-Za-z_][\w.-]*):{0,2}=(.*)$/s.exec(word));
  return {
    assigned: Object.fromEntries(matches.flatMap((match) => (match ? [[match[1], match[2]]] : []))),
    rest: words.filter((_, index) => !matches[index]),
  };
}

/** The arguments before the first `--`, and those after it. */
export function splitAtDashes(args: readonly string[], mark = "--"): [string[], string[]] {
  const at = args.indexOf(mark);
  return at < 0 ? [[...args], []] : [args.slice(0, at), args.slice(at + 1)];
}

/** Like `replace`, with replacements that take time. They are worked out in order. */
export async function replaceInTurn(
  text: string,
  pattern: RegExp,
  replace: (match: RegExpExecArray) => Promise<string>,
): Promise<string> {
  let [result, at] = ["", 0];
  for (const match of text.matchAll(pattern)) {
    result += text.slice(at, match.index) + (await replace(match));
    at = match.index + match[0].length;
  }
  return result + text.slice(at);
}
