import type { ArithmeticFor, For, Select, While } from "unbash";
import { derive, isKnown, UNKNOWN } from "../text.ts";
import { expandWords, visitArithmetic } from "./expand.ts";
import { ARGUMENTS, EITHER_WAY, type Result, type Shell } from "./shell.ts";

const leaves = ({ jump }: Result): boolean => jump === "exit" || jump === "return";

/** Once, for a loop that may go round any number of times. */
async function goRoundOnce(node: For | Select | While | ArithmeticFor, shell: Shell): Promise<Result> {
  await shell.either([() => shell.execute(node.body.commands, shell), async () => EITHER_WAY]);
  return EITHER_WAY;
}

export async function runFor(node: For | Select, shell: Shell): Promise<Result> {
  const items = node.wordlist ? await expandWords(node.wordlist, shell) : shell.get(ARGUMENTS);
  if (node.type === "Select" || !shell.step.takeTurns(items.length)) {
    shell.set(node.name.value, [derive(UNKNOWN, items)]);
    return goRoundOnce(node, shell);
  }
  for (const item of items) {
    shell.set(node.name.value, [item]);
    const result = await (isKnown(item.text) ? shell.execute(node.body.commands, shell) : goRoundOnce(node, shell));
    if (leaves(result)) return result;
    if (result.jump === "break") break;
  }
  return EITHER_WAY;
}

export async function runWhile(node: While, shell: Shell): Promise<Result> {
  for (;;) {
    const { progress } = shell;
    const isFollowed = shell.step.takeTurns(1);
    if (!isFollowed) shell.input.stream = { ...shell.input.stream, text: UNKNOWN };
    const condition = await shell.execute(node.clause.commands, shell);
    if (leaves(condition)) return condition;
    if (condition.ok === undefined || !isFollowed) return goRoundOnce(node, shell);
    if (condition.ok !== (node.kind === "while")) return EITHER_WAY;
    const result = await shell.execute(node.body.commands, shell);
    if (leaves(result)) return result;
    if (result.jump === "break") return EITHER_WAY;
    // Later turns see what this one changed.
    if (shell.progress === progress) return goRoundOnce(node, shell);
  }
}

export async function runArithmeticFor(node: ArithmeticFor, shell: Shell): Promise<Result> {
  for (const expression of [node.initialize, node.test, node.update]) {
    if (expression) await visitArithmetic(expression, shell);
  }
  return goRoundOnce(node, shell);
}
