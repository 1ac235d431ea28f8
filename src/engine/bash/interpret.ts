import type { AndOr, Case, CaseItem, Elif, If, Pipeline, PipelineNode, Statement } from "unbash";
import type { Interpreter } from "../step.ts";
import { concat, derive, isKnown, OPAQUE } from "../text.ts";
import { overCandidates } from "./candidates.ts";
import { matchesPattern, not, testExpression } from "./conditions.ts";
import { expandWhole, visitArithmetic } from "./expand.ts";
import { runArithmeticFor, runFor, runWhile } from "./loops.ts";
import { redirected } from "./redirects.ts";
import { ARGUMENTS, EITHER_WAY, FOLDER, Shell, SUCCESS, type Result } from "./shell.ts";
import { placeOf, runSimpleCommand } from "./simple-command.ts";
import { inSubshell, runSource, withTraps } from "./subshell.ts";

type Next = () => Promise<Result>;

/** Goes on by the outcome of a command: one way when it is known, else both. */
function branchOn(condition: Result, shell: Shell, ifOk: Next, ifFailed: Next): Promise<Result> {
  const failed = (): Promise<Result> => {
    if (condition.folderIfFailed) shell.setCandidates(FOLDER, condition.folderIfFailed);
    return ifFailed();
  };
  if (condition.jump) return Promise.resolve(condition);
  if (condition.ok === undefined) return shell.either([ifOk, failed]);
  return condition.ok ? ifOk() : failed();
}

/** The last command's outcome is left to the caller, which may branch on it. */
async function runStatements(statements: readonly Statement[], shell: Shell): Promise<Result> {
  let result = SUCCESS;
  for (const { command, background } of statements) {
    if (result.folderIfFailed && !shell.options.has("errexit")) {
      shell.setCandidates(FOLDER, [...shell.candidates(FOLDER), ...result.folderIfFailed]);
    }
    const run = (): Promise<Result> => runNode(command, shell);
    result = await (background ? shell.step.maybe(() => inSubshell(shell, run)) : run());
    if (result.jump) break;
  }
  return result;
}

/** `a && b && c`: each runs only after all before it succeeded, so it may rely on them. */
async function runChain(commands: readonly PipelineNode[], first: Result, shell: Shell): Promise<Result> {
  let at = 0;
  let result = first;
  for (; result.ok && !result.jump && at < commands.length; at++) result = await runNode(commands[at]!, shell);
  if (at === commands.length || result.ok === false || result.jump) return result;
  const rest = async (): Promise<Result> => {
    const folders = [];
    let last = result;
    for (const command of commands.slice(at)) {
      folders.push(...(last.folderIfFailed ?? []));
      last = await runNode(command, shell);
      if (last.jump || last.ok === false) break;
    }
    folders.push(...(last.folderIfFailed ?? []));
    return { jump: last.jump, folderIfFailed: folders.length > 0 ? folders.slice(0, 16) : undefined };
  };
  const { folderIfFailed } = result;
  const joined = await shell.either([rest, async () => ({ folderIfFailed })]);
  return { folderIfFailed: joined.folderIfFailed };
}

async function runAndOr({ commands, operators }: AndOr, shell: Shell): Promise<Result> {
  let at = 0;
  const takeChain = (): PipelineNode[] => {
    const start = at;
    while (operators[at - 1] === "&&") at++;
    return commands.slice(start, at);
  };
  const head = async (): Promise<Result> => {
    const first = await runNode(commands[at++]!, shell);
    return runChain(takeChain(), first, shell);
  };
  if (!operators.includes("||")) return head();

  const printed = shell.output?.length ?? 0;
  // What follows `||` runs when the head failed, so it cannot rely on what the head does.
  let result = await shell.step.maybe(head);
  while (at < commands.length && !result.jump) {
    const fallback = commands[at++]!;
    const said = concat(shell.output?.slice(printed) ?? []).text;
    // In `$(a || b)`, text that `a` is known to print is the answer.
    const output = shell.output && said !== "" && isKnown(said) ? [] : shell.output;
    const recover = (): Promise<Result> => runNode(fallback, shell);
    const before = result;
    result = await shell.using({ output }, () => branchOn(before, shell, async () => SUCCESS, recover));
    result = await runChain(takeChain(), result, shell);
  }
  return result;
}

async function runPipeline({ commands, prefixes }: Pipeline, shell: Shell): Promise<Result> {
  let result = SUCCESS;
  let { input } = shell;
  for (const [index, command] of commands.entries()) {
    const run = (): Promise<Result> => runNode(command, shell);
    const stage = (): Promise<Result> => shell.using({ input }, () => inSubshell(shell, run));
    if (index < commands.length - 1) input = { stream: (await shell.capture(stage)).output };
    else result = await (index === 0 ? run() : stage());
  }
  const isNegated = prefixes.filter(({ type }) => type === "Negation").length % 2 === 1;
  if (isNegated && result.folderIfFailed) {
    const entered = shell.candidates(FOLDER);
    shell.setCandidates(FOLDER, result.folderIfFailed);
    return { folderIfFailed: entered };
  }
  return isNegated ? { ...result, ok: not(result.ok) } : result;
}

async function runIf([arm, ...rest]: readonly (If | Elif)[], node: If, shell: Shell): Promise<Result> {
  if (!arm) return runStatements(node.else?.commands ?? [], shell);
  const condition = await runStatements(arm.clause.commands, shell);
  return branchOn(
    condition,
    shell,
    () => runStatements(arm.then.commands, shell),
    () => runIf(rest, node, shell),
  );
}

async function runCase({ word, items }: Case, shell: Shell): Promise<Result> {
  const { text } = await expandWhole(word, shell);
  const runFrom = async (index: number): Promise<Result> => {
    const item: CaseItem | undefined = items[index];
    const result = await runStatements(item?.body.commands ?? [], shell);
    return item?.terminator?.endsWith("&") && !result.jump ? runFrom(index + 1) : result;
  };
  const arms: Next[] = [];
  for (const [index, { pattern }] of items.entries()) {
    const truths = [];
    for (const choice of pattern) truths.push(matchesPattern(text, (await expandWhole(choice, shell, "pattern")).text));
    if (truths.some((truth) => truth !== false)) arms.push(() => runFrom(index));
    if (truths.includes(true)) return arms.length === 1 ? runFrom(index) : shell.either(arms);
  }
  return arms.length === 0 ? SUCCESS : shell.either([...arms, async () => SUCCESS]);
}

async function runCompound(
  node: Exclude<PipelineNode, { type: "Command" | "Pipeline" }>,
  shell: Shell,
): Promise<Result> {
  const textTo = (end: number): string => shell.source.text.slice(node.pos, end);
  switch (node.type) {
    case "If":
      return runIf([node, ...node.elif], node, shell);
    case "Case":
      return overCandidates(node.word.text, shell, () => runCase(node, shell));
    case "For":
    case "Select":
      return overCandidates(textTo(node.body.pos), shell, () => runFor(node, shell));
    case "While":
      return runWhile(node, shell);
    case "ArithmeticFor":
      return runArithmeticFor(node, shell);
    case "Subshell":
      return inSubshell(shell, () => runStatements(node.body.commands, shell));
    case "BraceGroup":
      return runStatements(node.body.commands, shell);
    case "TestCommand":
      return overCandidates(textTo(node.end), shell, async () => ({
        ok: await testExpression(node.expression, shell),
      }));
    case "ArithmeticCommand":
      await visitArithmetic(node, shell);
      return EITHER_WAY;
    case "Redirected":
      return overCandidates(shell.source.text.slice(node.command.end, node.end), shell, () => {
        const step = shell.start(placeOf(node, shell.source));
        return redirected(node.redirects, shell, step, () => runCompound(node.command, shell));
      });
    case "Function":
      shell.functions.set(node.name.value, { node, source: shell.source });
      return SUCCESS;
    case "Coproc": {
      const { body } = node;
      return inSubshell(shell, () =>
        body.type === "CompoundList" ? runStatements(body.commands, shell) : runNode(body, shell),
      );
    }
  }
}

function runNode(node: PipelineNode | AndOr, shell: Shell): Promise<Result> {
  if (node.type === "AndOr") return runAndOr(node, shell);
  if (node.type === "Pipeline") return runPipeline(node, shell);
  if (node.type === "Command") {
    return overCandidates(shell.source.text.slice(node.pos, node.end), shell, () => runSimpleCommand(node, shell));
  }
  // A subshell counts its own level.
  const step = shell.step.with({ nested: node.type !== "Subshell" });
  return shell.using({ step }, () => runCompound(node, shell));
}

export const interpretBash: Interpreter = async (code, step, { args, file }) => {
  const source = { text: code.text, file: file === undefined ? undefined : step.show(step.resolve(file)) };
  const shell = new Shell(step, file ?? "bash", source, runStatements);
  shell.set(ARGUMENTS, args?.map((arg) => derive(arg, [step.traits(arg)])) ?? [OPAQUE]);
  if (file !== undefined) shell.set("BASH_SOURCE", [{ text: file }]);
  await withTraps(shell, () => runSource(source, shell));
  return concat(shell.output ?? []);
};
