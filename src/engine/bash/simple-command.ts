import { parse, type Command, type Statement, type SyntaxNode } from "unbash";
import { LimitError } from "../limits.ts";
import type { Step, StepChanges } from "../step.ts";
import { hasTraits, type Stream, type Traits } from "../text.ts";
import { assignedValue, declare, DECLARATIONS } from "./assignments.ts";
import { BUILTINS } from "./builtins.ts";
import { expandWords } from "./expand.ts";
import { redirected } from "./redirects.ts";
import { ARGUMENTS, EITHER_WAY, SUCCESS, type Result, type Shell, type Source } from "./shell.ts";

const MAX_RECURSION = 2;

function lineOf(position: number, source: Source): number {
  const starts = (source.lineStarts ??= [0, ...[...source.text.matchAll(/\n/g)].map(({ index }) => index + 1)]);
  let [low, high] = [0, starts.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if ((starts[middle] ?? 0) <= position) low = middle + 1;
    else high = middle;
  }
  return low;
}

/** How findings name the place of a node. */
export function placeOf({ pos, end }: SyntaxNode, source: Source): StepChanges {
  if (source.file !== undefined) return { via: `${source.file}:${lineOf(pos, source)}` };
  return source.derived ? {} : { span: { start: pos, end } };
}

async function callFunction(name: string, args: readonly Stream[], shell: Shell): Promise<Result | undefined> {
  const { node, source } = shell.functions.get(name) ?? {};
  if (!node || !source) return undefined;
  if (shell.calls.filter((call) => call.name === name).length >= MAX_RECURSION) {
    const forksItself = source.text.slice(node.pos, node.end).replace(/\s/g, "").includes(`${name}|${name}`);
    if (forksItself) throw new LimitError("starts copies of itself without limit");
    return EITHER_WAY;
  }
  const hidden = new Map([[ARGUMENTS, shell.candidates(ARGUMENTS)]]);
  const { body } = node;
  const statements: readonly Statement[] =
    body.type === "CompoundList"
      ? body.commands
      : [{ type: "Statement", pos: body.pos, end: body.end, command: body, background: false }];
  shell.set(ARGUMENTS, args);
  shell.calls.push({ name, hidden });
  const result = await shell.using({ source }, () => shell.execute(statements, shell));
  shell.calls.pop();
  for (const [variable, candidates] of hidden) shell.setCandidates(variable, candidates);
  return result.jump === "exit" ? result : { ok: result.ok };
}

async function call(fields: readonly Stream[], shell: Shell, start: () => Step): Promise<Result> {
  const [name = "", ...args] = fields.map(({ text }) => text);
  const called = shell.functions.size > 0 ? await callFunction(name, fields.slice(1), shell) : undefined;
  if (called) return called;
  const step = start();
  const [builtinName = "", ...builtinArgs] = name === "builtin" || name === "command" ? args : [name, ...args];
  const result = await BUILTINS.get(builtinName)?.(builtinArgs, shell, step);
  if (result) return result;
  const output = await step.run([name, ...args]);
  shell.write(output, step);
  await step.settle();
  return EITHER_WAY;
}

/** One command with its assignments and redirections. */
export async function runSimpleCommand(node: Command, shell: Shell): Promise<Result> {
  const place = placeOf(node, shell.source);
  const assignments = node.prefix.filter((item) => item.type === "Assignment");
  const isDeclaration = node.name !== undefined && DECLARATIONS.has(node.name.value);
  const words = isDeclaration || !node.name ? [] : [node.name, ...node.args.map(asWord)];
  const fields = await expandWords(words, shell);

  const assigned = new Map<string, string>();
  for (const assignment of assignments) {
    const value = await assignedValue(assignment, shell);
    if (fields.length === 0) shell.set(assignment.name, value);
    else assigned.set(assignment.name, value[0]?.text ?? "");
  }
  const marked = fields.filter(hasTraits);
  const traits = marked.length > 0 ? new Map(marked.map((field): [string, Traits] => [field.text, field])) : undefined;
  const start = (): Step => shell.start({ ...place, traits }, assigned);

  const body = async (): Promise<Result> => {
    if (isDeclaration) return declare(node.name?.value ?? "", node.args, shell);
    if (fields.length > 0) return call(fields, shell, start);
    // `$(<file)` prints the file.
    if (!node.name && assignments.length === 0 && node.redirects.every(({ operator }) => operator === "<")) {
      shell.write(shell.input.stream);
    }
    return assignments.some(({ text }) => /\$\(|`/.test(text)) || node.name ? EITHER_WAY : SUCCESS;
  };
  return node.redirects.length > 0 ? redirected(node.redirects, shell, start(), body) : body();
}

function asWord(arg: Command["args"][number]): Extract<Command["args"][number], { type: "Word" }> {
  if (arg.type === "Word") return arg;
  const command = parse(`: ${arg.text}`).commands[0]?.command;
  const word = command?.type === "Command" ? command.args[0] : undefined;
  return word?.type === "Word" ? word : { type: "Word", text: arg.text, value: arg.text, pos: arg.pos, end: arg.end };
}
