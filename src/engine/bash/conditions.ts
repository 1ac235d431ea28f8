import type { TestExpression } from "unbash";
import { patternMatcher } from "../files/pattern.ts";
import type { Step } from "../step.ts";
import { isKnown, UNKNOWN } from "../text.ts";
import { expandWhole } from "./expand.ts";
import type { Shell } from "./shell.ts";

/** Undefined when it may go either way. */
type Truth = boolean | undefined;

export const not = (truth: Truth): Truth => (truth === undefined ? undefined : !truth);

const FILE_TYPES: Readonly<Record<string, readonly string[]>> = {
  "-e": ["file", "folder"],
  "-f": ["file"],
  "-d": ["folder"],
};

const COMPARISONS: Readonly<Record<string, (difference: number) => boolean>> = {
  "-eq": (difference) => difference === 0,
  "-ne": (difference) => difference !== 0,
  "-lt": (difference) => difference < 0,
  "-le": (difference) => difference <= 0,
  "-gt": (difference) => difference > 0,
  "-ge": (difference) => difference >= 0,
};

function unary(operator: string, operand: string, step: Step): Truth {
  const isFilled = operand.replaceAll(UNKNOWN, "") !== "" || (isKnown(operand) ? false : undefined);
  if (operator === "-n") return isFilled;
  if (operator === "-z") return not(isFilled);
  // A file that is missing now may yet be made by a program that analysis cannot see into.
  const type = operand === "" ? undefined : step.files.type(step.files.real(step.resolve(operand)));
  return type && FILE_TYPES[operator]?.includes(type);
}

function binary(left: string, operator: string, right: string): Truth {
  if (!isKnown(left + right)) return undefined;
  if (operator === "=" || operator === "==") return left === right;
  if (operator === "!=") return left !== right;
  return /^-?\d+ -?\d+$/.test(`${left} ${right}`) ? COMPARISONS[operator]?.(Number(left) - Number(right)) : undefined;
}

/** `test` and `[`, in their short forms. */
export function test(args: readonly string[], step: Step): Truth {
  const [first = "", second = "", third = ""] = args;
  if (first === "!" && args.length > 1 && !/^!?==?$/.test(second)) return not(test(args.slice(1), step));
  if (args.length < 2) return unary("-n", first, step);
  if (args.length === 2) return unary(first, second, step);
  return args.length === 3 ? binary(first, second, third) : undefined;
}

export const matchesPattern = (text: string, pattern: string): Truth =>
  pattern === "*" || (isKnown(text + pattern) ? patternMatcher(pattern)(text) : undefined);

/** `[[ … ]]`. */
export async function testExpression(node: TestExpression, shell: Shell): Promise<Truth> {
  switch (node.type) {
    case "TestUnary":
      return unary(node.operator, (await expandWhole(node.operand, shell)).text, shell.start());
    case "TestBinary": {
      const isMatch = /^[!=]?=$/.test(node.operator);
      const { text: left } = await expandWhole(node.left, shell);
      const { text: right } = await expandWhole(node.right, shell, isMatch ? "pattern" : "text");
      if (!isMatch) return binary(left, node.operator, right);
      return node.operator === "!=" ? not(matchesPattern(left, right)) : matchesPattern(left, right);
    }
    case "TestLogical": {
      const truths: Truth[] = [];
      for (const operand of node.operands) truths.push(await testExpression(operand, shell));
      const deciding = node.operator === "||";
      return truths.includes(deciding) ? deciding : truths.includes(undefined) ? undefined : !deciding;
    }
    case "TestNot": {
      const truth = await testExpression(node.operand, shell);
      return node.negations.length % 2 === 1 ? not(truth) : truth;
    }
    case "TestGroup":
      return testExpression(node.expression, shell);
  }
}
