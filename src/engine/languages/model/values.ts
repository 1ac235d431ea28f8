// What an expression is worth, as far as analysis can tell. A value that it cannot know is text that holds UNKNOWN.
import { derive, isKnown, type Stream, type Traits, UNKNOWN } from "../../text.ts";
import type { FunctionNode } from "./form.ts";
import type { Scope } from "./scope.ts";

/** A string, or an object that one string describes: a path, an open file, a finished process. */
export interface Text extends Stream {
  readonly kind: "text";
  /** Picks the methods: `Path#unlink` for the type `Path`. */
  readonly type?: string;
}

export interface List {
  readonly kind: "list";
  readonly items: Value[];
}

/** A dictionary, an object, a class or an instance. */
export interface Fields {
  readonly kind: "fields";
  readonly fields: Map<string, Value>;
  readonly type?: string;
}

export interface Closure {
  readonly kind: "closure";
  readonly node: FunctionNode;
  readonly scope: Scope;
}

export type Value =
  | Text
  | List
  | Fields
  | Closure
  | { readonly kind: "scalar"; readonly value: number | boolean | null }
  /** Something from a library, by its full name: `os.path.join`. */
  | { readonly kind: "symbol"; readonly name: string }
  /** A sequence that the loop over it can steer, as with `os.walk`. */
  | { readonly kind: "lazy"; readonly items: () => Iterable<Value> }
  /** One of several values, after branches that could each have run. */
  | { readonly kind: "either"; readonly options: readonly Value[] };

const MAX_ALTERNATIVES = 8;

export const text = (content: string, ...from: readonly Traits[]): Text => ({ kind: "text", ...derive(content, from) });
export const fromStream = (stream: Stream): Text => text(stream.text, stream);
export const typed = (type: string, stream: Stream): Text => ({ ...fromStream(stream), type });
export const scalar = (value: number | boolean | null): Value => ({ kind: "scalar", value });
export const symbol = (name: string): Value => ({ kind: "symbol", name });
export const list = (items: Iterable<Value>): List => ({ kind: "list", items: [...items] });
export const fields = (entries: Iterable<readonly [string, Value]>, type?: string): Fields => ({
  kind: "fields",
  fields: new Map(entries),
  type,
});

export const ANYTHING: Text = { kind: "text", text: UNKNOWN };
/** A variable or field that is not set as far as Belay can see, so a default that follows it applies. */
export const UNSET: Text = { kind: "text", text: UNKNOWN, type: "unset" };
export const NOTHING: Value = { kind: "scalar", value: null };

export const isNothing = (value: Value): boolean => value.kind === "scalar" && value.value === null;
export const isAbsent = (value: Value): boolean => value === UNSET || isNothing(value);
export const answer = (known: boolean | undefined): Value => (known === undefined ? ANYTHING : scalar(known));
export const typeOf = (value: Value): string | undefined => ("type" in value ? value.type : undefined);

export function traitsOf(value: Value, seen = new Set<Value>()): Traits {
  if (value.kind === "text") return value;
  if (seen.has(value)) return {};
  seen.add(value);
  const inner = partsOf(value).map((part) => traitsOf(part, seen));
  return derive("", inner);
}

function partsOf(value: Value): readonly Value[] {
  if (value.kind === "list") return value.items;
  if (value.kind === "either") return value.options;
  return value.kind === "fields" ? [...value.fields.values()] : [];
}

/** An unknown value that was worked out from the given ones. */
export const madeFrom = (values: readonly Value[]): Text => text(UNKNOWN, traitsOf(list(values)));

export function toText(value: Value): Text {
  if (value.kind === "text") return value;
  return value.kind === "scalar" ? text(String(value.value ?? "")) : madeFrom([value]);
}

/** The whole text of a string or number, if none of it is unknown. */
export function known(value: Value | undefined): string | undefined {
  if (value?.kind === "scalar") return value.value === null ? undefined : String(value.value);
  return value?.kind === "text" && isKnown(value.text) ? value.text : undefined;
}

export const toNumber = (value: Value | undefined): number | undefined =>
  value?.kind === "scalar" && typeof value.value === "number" ? value.value : undefined;

/** Text that doubles in a loop would outgrow memory long before the steps run out. */
export const MAX_TEXT = 2 ** 21;

export function joinText(values: readonly Value[], separator = ""): Text {
  const parts = values.map(toText);
  const length = parts.reduce((sum, part) => sum + part.text.length + separator.length, 0);
  const joined = length > MAX_TEXT ? UNKNOWN : parts.map((part) => part.text).join(separator);
  return fromStream(derive(joined, parts));
}

/** Undefined when it could be either, or when languages disagree, as on an empty list. */
export function truthOf(value: Value): boolean | undefined {
  switch (value.kind) {
    case "scalar":
      return Boolean(value.value);
    case "text":
      return value.text === "" ? false : /[^\0]/.test(value.text) || undefined;
    case "list":
      return value.items.some((item) => truthOf(item) === true && item.kind === "text") || undefined;
    case "either": {
      const truths = new Set(value.options.map(truthOf));
      return truths.size === 1 ? [...truths][0] : undefined;
    }
    default:
      return value.kind === "closure" || undefined;
  }
}

function isSame(a: Value, b: Value): boolean {
  if (a.kind === "scalar" && b.kind === "scalar") return a.value === b.value;
  if (a.kind !== "text" || b.kind !== "text") return a === b;
  return a.text === b.text && a.type === b.type && a.origin === b.origin && a.sources === b.sources;
}

export const optionsOf = (value: Value): readonly Value[] => (value.kind === "either" ? value.options : [value]);

export function either(values: readonly Value[]): Value {
  const options: Value[] = [];
  for (const option of values.flatMap(optionsOf)) {
    if (!options.some((other) => isSame(option, other))) options.push(option);
    if (options.length > MAX_ALTERNATIVES) return madeFrom(values);
  }
  return options.length > 1 ? { kind: "either", options } : (options[0] ?? NOTHING);
}

/** Every way to pick one option from each value. Past a few, the values that remain open read as unknown. */
export function combinations(values: readonly Value[]): Value[][] {
  let rows = [[...values]];
  for (const [at, value] of values.entries()) {
    if (value.kind !== "either" || rows.length * value.options.length > 2 * MAX_ALTERNATIVES) continue;
    rows = rows.flatMap((row) => value.options.map((option) => row.with(at, option)));
  }
  return rows;
}

const MAX_LINES = 2000;

export function linesOf(stream: Stream): Text[] {
  const lines = stream.text.split(/\r?\n/);
  if (lines.at(-1) === "") lines.pop();
  return lines.length > MAX_LINES ? [text(UNKNOWN, stream)] : lines.map((line) => text(line, stream));
}

/** What a loop over the value sees. One unknown item stands for an unknown sequence. */
export function itemsOf(value: Value): Iterable<Value> {
  switch (value.kind) {
    case "list":
      return [...value.items];
    case "lazy":
      return value.items();
    case "either":
      return value.options.flatMap((option) => [...itemsOf(option)]);
    case "fields":
      return [...value.fields.keys()].map((key) => text(key));
    case "text":
      return value.type === "File" ? linesOf(value) : [text(UNKNOWN, value)];
    default:
      return isNothing(value) ? [] : [ANYTHING];
  }
}

/** Every single value among these, however they are nested in lists. */
export function flatten(values: readonly Value[], seen = new Set<Value>()): Value[] {
  return values.flatMap((value) => {
    if (value.kind !== "list" && value.kind !== "lazy" && value.kind !== "either") {
      return isNothing(value) ? [] : [value];
    }
    if (seen.has(value)) return [];
    seen.add(value);
    return flatten(value.kind === "either" ? value.options : [...itemsOf(value)], seen);
  });
}
