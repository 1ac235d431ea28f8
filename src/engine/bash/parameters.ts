import type { ParameterExpansionPart, ParameterOperation, Word } from "unbash";
import { patternMatcher } from "../files/pattern.ts";
import { derive, isKnown, OPAQUE, UNKNOWN, type Stream } from "../text.ts";
import type { Value } from "./scope.ts";
import { ARGUMENTS, FOLDER, type Shell } from "./shell.ts";

/** Expands an operand, as text or as a pattern. */
export type ExpandOperand = (word: Word, as: "text" | "pattern") => Promise<Stream>;

/** Longer values are not searched for a pattern, as the search takes quadratic time. */
const MAX_SEARCHED = 1000;

const element = (value: Value, index: number): Value => {
  const item = value.at(index);
  return item ? [item] : value.some(({ text }) => !isKnown(text)) ? [derive(UNKNOWN, value)] : [];
};

const count = (value: Value): Stream =>
  value.every(({ text }) => isKnown(text)) ? { text: `${value.length}` } : OPAQUE;

/** All elements of a variable or special parameter; none when it is unset. */
function lookUp(name: string, shell: Shell): Value {
  if (name === "@" || name === "*") return shell.get(ARGUMENTS);
  if (name === "#") return [count(shell.get(ARGUMENTS))];
  if (name === "0") return [{ text: shell.name }];
  if (/^\d+$/.test(name)) return element(shell.get(ARGUMENTS), Number(name) - 1);
  if (name === "PWD") return shell.get(FOLDER).slice(0, 1);
  return /^\w+$/.test(name) ? shell.get(name) : [OPAQUE];
}

/** A variable that nothing here has set may be empty, or hold anything from the agent's own shell. */
function orUnknown(value: Value, name: string, shell: Shell): Value {
  const isForeign = value.length === 0 && /^[A-Za-z_]/.test(name) && !shell.scope.candidates(name);
  return isForeign ? [OPAQUE] : value;
}

export function expandName(name: string, shell: Shell): Value {
  const value = orUnknown(lookUp(name, shell), name, shell);
  return name === "@" || name === "*" ? value : value.slice(0, 1);
}

function trim(text: string, pattern: string, operator: string): string {
  const matches = patternMatcher(pattern);
  const isLongest = operator.length === 2;
  for (let step = 0; step <= text.length; step++) {
    const length = isLongest ? text.length - step : step;
    const cut = operator[0] === "#" ? length : text.length - length;
    if (operator[0] === "#" && matches(text.slice(0, cut))) return text.slice(cut);
    if (operator[0] === "%" && matches(text.slice(cut))) return text.slice(0, cut);
  }
  return text;
}

function replace(text: string, pattern: string, replacement: string, operator: string): string {
  const matches = patternMatcher(pattern);
  const begins = patternMatcher(`${pattern}*`);
  let result = "";
  for (let start = 0; start < text.length; start++) {
    let end = (operator !== "/#" || start === 0) && begins(text.slice(start)) ? text.length : start;
    while (end > start && !matches(text.slice(start, end))) end = operator === "/%" ? start : end - 1;
    if (end === start) {
      result += text.charAt(start);
      continue;
    }
    if (operator !== "//") return result + replacement + text.slice(end);
    result += replacement;
    start = end - 1;
  }
  return result;
}

const integer = ({ text }: Stream): number => (/^\s*-?\d+\s*$/.test(text) ? Number(text) : Number.NaN);

/** What an operation does to each element's text. */
async function editOf(operation: ParameterOperation, expand: ExpandOperand): Promise<(text: string) => string> {
  switch (operation.type) {
    case "Remove": {
      const { text: pattern } = await expand(operation.operand, "pattern");
      return (text) => (isKnown(pattern) ? trim(text, pattern, operation.operator) : UNKNOWN);
    }
    case "Replace": {
      const { text: pattern } = await expand(operation.pattern, "pattern");
      const { text: replacement } = await expand(operation.replacement, "text");
      return (text) => (isKnown(pattern) ? replace(text, pattern, replacement, operation.operator) : UNKNOWN);
    }
    case "CaseModification": {
      const change = (text: string): string =>
        operation.operator[0] === "^" ? text.toUpperCase() : text.toLowerCase();
      return (text) => (operation.operator.length === 2 ? change(text) : change(text.charAt(0)) + text.slice(1));
    }
    default:
      return () => UNKNOWN;
  }
}

export const isList = ({ parameter, index }: ParameterExpansionPart): boolean =>
  /^[@*]$/.test(index?.text ?? parameter);

async function select(part: ParameterExpansionPart, shell: Shell, expand: ExpandOperand): Promise<Value> {
  const all = lookUp(part.parameter, shell);
  if (isList(part)) return part.prefix === "!" ? [OPAQUE] : all;
  if (part.prefix === "!") return all[0] && isKnown(all[0].text) ? expandName(all[0].text, shell) : [OPAQUE];
  if (!part.index) return all.slice(0, 1);
  const index = integer(await expand(part.index, "text"));
  return Number.isNaN(index) ? [derive(UNKNOWN, all)] : element(all, index);
}

/** `${…}`. A default's own word is given back unexpanded, since its quoting decides how it splits. */
export async function expandParameter(
  part: ParameterExpansionPart,
  shell: Shell,
  expand: ExpandOperand,
): Promise<Value | Word> {
  const { operation, parameter } = part;
  const selected = await select(part, shell, expand);
  if (operation?.type === "Default") {
    const { operator, operand } = operation;
    const isMissing = selected.length === 0 || (operator[0] === ":" && selected.every(({ text }) => text === ""));
    if (selected.some(({ text }) => !isKnown(text))) await expand(operand, "text");
    if (operator.endsWith("+")) return isMissing ? [] : operand;
    if (!isMissing) return selected;
    if (operator.endsWith("?")) return [OPAQUE];
    if (operator.endsWith("-")) return operand;
    shell.set(parameter, [await expand(operand, "text")]);
    return shell.get(parameter);
  }
  const value = orUnknown(selected, parameter, shell);
  if (part.prefix === "#") {
    const text = value[0]?.text ?? "";
    return [isList(part) ? count(value) : isKnown(text) ? { text: `${text.length}` } : OPAQUE];
  }
  if (!operation) return value;
  if (operation.type === "Slice") {
    const offset = integer(await expand(operation.offset, "text"));
    const length = operation.length ? integer(await expand(operation.length, "text")) : Infinity;
    if (Number.isNaN(offset + length) || value.some(({ text }) => !isKnown(text))) return [OPAQUE];
    const start = /^[@*]$/.test(parameter) && offset > 0 ? offset - 1 : offset;
    if (isList(part)) return value.slice(start).slice(0, length);
    return value.map((item) => ({ ...item, text: item.text.slice(start).slice(0, length) }));
  }
  const edit = await editOf(operation, expand);
  return value.map((item) => ({ ...item, text: item.text.length > MAX_SEARCHED ? UNKNOWN : edit(item.text) }));
}
