import type { Stream } from "../../text.ts";
import type { Node } from "./form.ts";
import type { Process } from "./process.ts";
import { ANYTHING, NOTHING, type Text, toText, truthOf, type Value } from "./values.ts";

export interface Arguments {
  /** A method's receiver comes first. */
  readonly args: readonly Value[];
  readonly named: ReadonlyMap<string, Value>;
}

export interface Invocation {
  readonly named?: ReadonlyMap<string, Value>;
  /** Variables that the body finds already set, such as `this` or `$_`. */
  readonly preset?: Readonly<Record<string, Value>>;
}

/** One call into a language's library. */
export interface Call extends Arguments {
  readonly process: Process;
  invoke(callee: Value, args: readonly Value[], invocation?: Invocation): Promise<Value>;
  /** Analyses more source text in the caller's scope. */
  evaluate(code: Stream): Promise<Value>;
  member(object: Value, key: Value): Value;
  /** Ends the program. */
  exit(): void;
  variable(name: string): Value | undefined;
  setVariable(name: string, value: Value): void;
}

/** Models one library call. Nothing given means an unknown result. */
export type Native = (call: Call) => Value | void | Promise<Value | void>;
export type Natives = Readonly<Record<string, Native>>;

/** Works out a property or a library's variable. */
export type Getter = (process: Process, self: Value) => Value;
export type Getters = Readonly<Record<string, Getter>>;

/** Tables name a function in full (`os.remove`), a method by type (`Path#unlink`) or for any value (`#split`). */
export interface Language {
  parse(source: string): Node | Promise<Node>;
  readonly calls: Natives;
  readonly getters: Getters;
  /** A member of a list is the list of its items' members. */
  readonly enumerates?: boolean;
  /** The name under which the tables know a library's symbol. */
  canonical?(name: string): string;
  /** Reads an environment variable, where the language has its own way. */
  environment?(process: Process, name: string): Value;
  /** Variables that a program finds already set, and may change. */
  globals?(process: Process): Readonly<Record<string, Value>>;
  /** What a variable that was never set is worth. By default it names something in the library. */
  unbound?(name: string, process: Process): Value | undefined;
}

/** An argument by position or by any of its names. */
export const argument = ({ args, named }: Arguments, at: number, ...names: string[]): Value =>
  names.map((name) => named.get(name)).find(Boolean) ?? args[at] ?? NOTHING;

export const textAt = (call: Arguments, at: number, ...names: string[]): Text => toText(argument(call, at, ...names));

/** A named argument, or a field of an options object. */
export function option({ args, named }: Arguments, name: string): Value | undefined {
  const holders = [named, ...args.flatMap((arg) => (arg.kind === "fields" ? [arg.fields] : []))];
  return holders.find((holder) => holder.has(name))?.get(name);
}

/** Whether the option is given and may be true. */
export function mayBeOn(call: Arguments, name: string): boolean {
  const value = option(call, name);
  return value !== undefined && truthOf(value) !== false;
}

export const callbackOf = ({ args }: Arguments): Value | undefined => args.findLast((arg) => arg.kind === "closure");

/** The native, given other arguments. */
export const given =
  (native: Native, pick: (call: Call) => readonly Value[]): Native =>
  (call) =>
    native({ ...call, args: pick(call) });

export const first: Native = ({ args }) => args[0];
export const opaque: Native = () => ANYTHING;
