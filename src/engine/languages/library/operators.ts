import { isKnown, UNKNOWN } from "../../text.ts";
import { named } from "../../programs/names.ts";
import type { Native, Natives } from "../model/language.ts";
import { answer, ANYTHING, fields, flatten, isNothing, itemsOf, joinText, known, list } from "../model/values.ts";
import { madeFrom, NOTHING, scalar, toNumber, toText, truthOf, UNSET, type Value } from "../model/values.ts";

export function equals(a: Value = NOTHING, b: Value = NOTHING): boolean | undefined {
  if (isNothing(a) || isNothing(b)) {
    const other = isNothing(a) ? b : a;
    return isNothing(other) || (truthOf(other) === undefined ? undefined : false);
  }
  const [left, right] = [known(a), known(b)];
  return left === undefined || right === undefined ? undefined : left === right;
}

export const not = (truth: boolean | undefined): boolean | undefined => (truth === undefined ? undefined : !truth);

export const anyOf = (truths: readonly (boolean | undefined)[]): boolean | undefined =>
  truths.includes(true) || (truths.includes(undefined) ? undefined : false);

export function contains(whole: Value = NOTHING, part: Value = NOTHING): boolean | undefined {
  if (whole.kind === "list") return anyOf(whole.items.map((item) => equals(item, part)));
  const [haystack, needle] = [toText(whole).text, known(part)];
  if (needle === undefined) return undefined;
  return haystack.includes(needle) || (isKnown(haystack) ? false : undefined);
}

/** Only patterns that cannot backtrack far are run, and only on text as short as a path. */
export function matchesRegExp(pattern: Value | undefined, subject: Value | undefined, flags = ""): boolean | undefined {
  const [source, content] = [known(pattern), known(subject)];
  if (source === undefined || content === undefined || content.length > 255 || source.length > 255) return undefined;
  const plain = source.replace(/^\(\?i\)/, "");
  const bare = plain.replace(/\\[^AzZ]|\(\?:/g, "");
  const repeats = (bare.match(/[*+{]/g) ?? []).length;
  if (repeats > 2 || (bare.match(/[?|]/g) ?? []).length > 8 || /\)[*+{]|\\|\(\?|\[:/.test(bare)) return undefined;
  try {
    return new RegExp(plain, plain === source ? flags : "i").test(content);
  } catch {
    return undefined;
  }
}

const numeric =
  (compute: (a: number, b: number) => number | boolean): Native =>
  ({ args }) => {
    const [a, b] = args.map(toNumber);
    return a === undefined || b === undefined ? ANYTHING : scalar(compute(a, b));
  };

const MAX_ITEMS = 100_000;

const add: Native = (call) => {
  const { args } = call;
  if (args[0]?.kind === "list") {
    const items = args.flatMap((arg) => (arg.kind === "list" ? arg.items : [arg]));
    return list(items.length > MAX_ITEMS ? [madeFrom(args)] : items);
  }
  return args.every((arg) => toNumber(arg) !== undefined) ? numeric((a, b) => a + b)(call) : joinText(args);
};

/** Fills `%s` holes. */
export const format: Native = ({ args: [template = NOTHING, ...rest] }) => {
  const values = flatten(rest);
  const parts = toText(template).text.split(/(%(?:\(\w+\))?[-\d.]{0,9}[a-z])/);
  const filled = parts.map((part, at) =>
    at % 2 ? (values[(at - 1) / 2] ?? ANYTHING) : { ...toText(template), text: part },
  );
  return joinText(filled);
};

export function sizeOf(value: Value | undefined): Value {
  if (value?.kind === "list") return value.items.every((item) => known(item)) ? scalar(value.items.length) : ANYTHING;
  const content = known(value);
  return content === undefined ? ANYTHING : scalar(content.length);
}

/** Keys and values in turn, as Perl lists them. */
const hash: Native = ({ args }) => {
  const items = flatten(args);
  return fields(items.flatMap((key, at) => (at % 2 ? [] : [[toText(key).text, items[at + 1] ?? UNSET] as const])));
};

export const OPERATORS: Natives = {
  ...named<Native>("== eq", ({ args }) => answer(equals(args[0], args[1]))),
  ...named<Native>("!= ne", ({ args }) => answer(not(equals(args[0], args[1])))),
  "!": ({ args: [value = NOTHING] }) => answer(not(truthOf(value))),
  in: ({ args: [part, whole] }) => answer(contains(whole, part)),
  "=~": ({ args: [subject, pattern] }) => answer(matchesRegExp(pattern, subject)),
  "!~": ({ args: [subject, pattern] }) => answer(not(matchesRegExp(pattern, subject))),
  "+": add,
  "-": numeric((a, b) => a - b),
  "<": numeric((a, b) => a < b),
  ">": numeric((a, b) => a > b),
  "<=": numeric((a, b) => a <= b),
  ">=": numeric((a, b) => a >= b),
  "%": format,
  negate: ({ args: [value] }) => (toNumber(value) === undefined ? ANYTHING : scalar(-Number(toNumber(value)))),
  concat: ({ args }) => joinText(args),
  derive: ({ args }) => madeFrom(args),
  flatten: ({ args }) => list(flatten(args)),
  chain: ({ args: [lists = NOTHING] }) => list([...itemsOf(lists)].flatMap((inner) => [...itemsOf(inner)])),
  refill({ args: [target, items = { kind: "text", text: UNKNOWN }] }) {
    if (target?.kind === "list") target.items.splice(0, Infinity, ...itemsOf(items));
  },
  hash,
};
