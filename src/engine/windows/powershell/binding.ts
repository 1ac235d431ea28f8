// Matches a command's arguments to its parameters, as PowerShell does.
import type { Call } from "../../languages/model/language.ts";
import {
  either,
  flatten,
  isNothing,
  joinText,
  list,
  NOTHING,
  scalar,
  text,
  type Text,
} from "../../languages/model/values.ts";
import { toText, truthOf, typed, typeOf, type Value } from "../../languages/model/values.ts";

export interface Signature {
  /** Those that take a value. The first ones can also be given by position. */
  readonly valued: readonly string[];
  readonly positions: number;
  readonly switches: readonly string[];
}

export interface Bound {
  readonly values: ReadonlyMap<string, Value>;
  /** Positional arguments that no parameter took. */
  readonly rest: readonly Value[];
  readonly input: Value | undefined;
  get(...names: string[]): Value | undefined;
  text(...names: string[]): Text | undefined;
  /** The switch is given, and is not sure to be off. */
  has(name: string): boolean;
}

/** Models one cmdlet. Nothing given means that it puts nothing out. */
export interface Cmdlet {
  readonly signature: Signature;
  run(bound: Bound, call: Call): Value | void | Promise<Value | void>;
}

export type Cmdlets = Readonly<Record<string, Cmdlet>>;

const COMMON = ["erroraction", "warningaction", "informationaction", "progressaction", "errorvariable", "outvariable"];
const SHORT: Readonly<Record<string, string>> = {
  ea: "erroraction",
  wa: "warningaction",
  ev: "errorvariable",
  ov: "outvariable",
  wi: "whatif",
  lp: "literalpath",
  pspath: "literalpath",
};

export const parameter = (name: string): Text => typed("Parameter", { text: name });

/** Written as in `cmdlet("path value | encoding | force", run)`: by position, by name only, and switches. */
export function cmdlet(parameters: string, run: Cmdlet["run"]): Cmdlet {
  const [positional = [], byName = [], switches = []] = parameters.split("|").map((part) => part.match(/\S+/g) ?? []);
  return { signature: { valued: [...positional, ...byName], positions: positional.length, switches }, run };
}

export function bind(args: readonly Value[], { valued, positions, switches }: Signature, input?: Value): Bound {
  const takesValue = [...valued, ...COMMON];
  const all = [...switches, ...takesValue, "whatif"];
  const values = new Map<string, Value>();
  const rest: Value[] = [];
  for (let at = 0; at < args.length; at++) {
    const arg = args[at] ?? NOTHING;
    if (typeOf(arg) !== "Parameter") {
      rest.push(arg);
      continue;
    }
    const written = toText(arg).text.toLowerCase();
    const start = written.replace(/^-|:$/g, "");
    const name =
      all.find((one) => one === start || one === SHORT[start]) ?? all.find((one) => one.startsWith(start)) ?? start;
    values.set(name, written.endsWith(":") || takesValue.includes(name) ? (args[++at] ?? NOTHING) : scalar(true));
  }
  for (const name of valued.slice(0, positions)) {
    const isTaken = values.has(name) || (name === "path" && values.has("literalpath"));
    const value = isTaken ? undefined : rest.shift();
    if (value) values.set(name, value);
  }
  const get = (...names: string[]): Value | undefined => names.map((name) => values.get(name)).find(Boolean);
  return {
    values,
    rest,
    input,
    get,
    text: (...names) => (get(...names) ? stringOf(get(...names)) : undefined),
    has: (name) => truthOf(values.get(name) ?? NOTHING) !== false,
  };
}

export const stringOf = (value: Value = NOTHING): Text =>
  value.kind === "list" ? joinText(flatten([value]), " ") : text(toText(value).text, toText(value));

/** Output as a variable receives it: nothing, one value or a list. */
export function collapse(output: Value): Value {
  if (output.kind === "either") return either(output.options.map(collapse));
  if (output.kind !== "list") return output;
  const items = output.items
    .map(collapse)
    .flatMap((item) => (item.kind === "list" ? item.items : isNothing(item) ? [] : [item]));
  return items.length > 1 ? list(items) : (items[0] ?? NOTHING);
}

const writtenOut = new WeakSet<Value>();

/** An argument such as `a,b`: a list to a cmdlet, and one word to a program. */
export function commaList({ args }: Call): Value {
  const items = list(args);
  writtenOut.add(items);
  return items;
}

/** The words that a program outside PowerShell receives. `-name:value` stays one word. */
export function wordsOf(args: readonly Value[]): Text[] {
  const words: Text[] = [];
  let joins = false;
  const joined = args.map((arg) => (writtenOut.has(arg) ? joinText(flatten([arg]), ",") : arg));
  for (const word of flatten(joined).map(toText)) {
    words.push(joins ? joinText([words.pop() ?? NOTHING, word]) : word);
    joins = word.type === "Parameter" && word.text.endsWith(":");
  }
  return words;
}

/** Each value on a line of its own. */
export const linesIn = (value: Value = NOTHING): Text => {
  const items = flatten([value]).map(toText);
  return joinText(items.map((item) => (item.text.endsWith("\n") ? item : joinText([item, text("\n")]))));
};
