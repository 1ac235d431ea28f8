// The common form that every front end turns its language into. Operators are calls to the library.
import { ANYTHING, NOTHING, symbol, text, type Value } from "./values.ts";

export interface Parameter {
  readonly target: Node;
  readonly fallback?: Node;
  readonly rest?: boolean;
  /** A PowerShell switch, which takes no value and no position. */
  readonly flag?: boolean;
}

export interface FunctionNode {
  readonly kind: "function";
  readonly parameters: readonly Parameter[];
  readonly body: Node;
}

export interface CallNode {
  readonly kind: "call";
  readonly callee: Node;
  readonly args: readonly Node[];
  /** Where it starts in the source, and for a shell's command where it ends. */
  readonly at?: number;
  readonly end?: number;
}

export type Node =
  | FunctionNode
  | CallNode
  | { readonly kind: "constant"; readonly value: Value }
  | { readonly kind: "name"; readonly name: string }
  | { readonly kind: "member"; readonly object: Node; readonly key: Node }
  | { readonly kind: "list"; readonly items: readonly Node[] }
  /** Holds pairs and spreads. */
  | { readonly kind: "fields"; readonly entries: readonly Node[] }
  /** A field, or a named argument. */
  | { readonly kind: "pair"; readonly key: Node; readonly value: Node }
  | { readonly kind: "spread"; readonly value: Node }
  /** `default` gives the right side only when the left is missing. As a target it is a default in a pattern. */
  | { readonly kind: "logic"; readonly operator: "and" | "or" | "default"; readonly left: Node; readonly right: Node }
  /** Without `local`, the nearest variable of that name is set. */
  | { readonly kind: "assign"; readonly target: Node; readonly value: Node; readonly local: boolean }
  /** Worth its last statement, or with `gather` the list of all their values. */
  | { readonly kind: "block"; readonly body: readonly Node[]; readonly gather?: boolean }
  /** The body has variables of its own. With `exported`, they become the fields of a class. */
  | { readonly kind: "scope"; readonly body: Node; readonly exported?: boolean }
  | { readonly kind: "attempt"; readonly body: Node }
  | { readonly kind: "if"; readonly test: Node; readonly yes: Node; readonly no: Node }
  /** Worth the list of the body's values. */
  | { readonly kind: "each"; readonly target: Node; readonly items: Node; readonly body: Node }
  | { readonly kind: "jump"; readonly to: Jump; readonly value?: Node };

export type Jump = "continue" | "break" | "return" | "exit";

export const constant = (value: Value): Node => ({ kind: "constant", value });
export const UNREADABLE: Node = { kind: "constant", value: ANYTHING };
export const SKIP: Node = { kind: "constant", value: NOTHING };

export const literal = (content: string): Node => constant(text(content));
export const library = (name: string): Node => constant(symbol(name));
export const variable = (name: string): Node => ({ kind: "name", name });
export const listOf = (items: readonly Node[]): Node => ({ kind: "list", items });
export const fieldsOf = (entries: readonly Node[]): Node => ({ kind: "fields", entries });
export const pair = (key: Node, value: Node): Node => ({ kind: "pair", key, value });
export const spread = (value: Node): Node => ({ kind: "spread", value });
export const block = (body: readonly Node[]): Node => ({ kind: "block", body });
export const scoped = (body: Node): Node => ({ kind: "scope", body });
export const classOf = (body: Node): Node => ({ kind: "scope", body, exported: true });
export const jump = (to: Jump, value?: Node): Node => ({ kind: "jump", to, value });
export const branch = (test: Node, yes: Node, no: Node = SKIP): Node => ({ kind: "if", test, yes, no });
export const each = (target: Node, items: Node, body: Node): Node => ({ kind: "each", target, items, body });
export const assign = (target: Node, value: Node, local = false): Node => ({ kind: "assign", target, value, local });
export const declare = (name: string, value: Node): Node => assign(variable(name), value, true);
export const call = (callee: Node, args: readonly Node[], at?: number): Node => ({ kind: "call", callee, args, at });
export const operate = (operator: string, ...operands: Node[]): Node => call(library(operator), operands);
export const template = (parts: readonly Node[]): Node => call(library("concat"), parts);
export const lambda = (parameters: readonly Parameter[], body: Node): Node => ({ kind: "function", parameters, body });

export const member = (object: Node, key: Node | string): Node => ({
  kind: "member",
  object,
  key: typeof key === "string" ? literal(key) : key,
});

/** Code that may or may not run, such as a handler or one case of a switch. */
export const perhaps = (body: Node): Node => branch(UNREADABLE, body);

/** The body of a `try`. A handler or a `finally` follows whichever way it ends, so a jump out of it is not sure. */
export const attempt = (body: Node): Node => ({ kind: "attempt", body });

/** A loop whose number of turns is unknown. Its body is read once. */
export const repeat = (body: Node): Node => perhaps(each(SKIP, UNREADABLE, body));

const LOGIC: Readonly<Record<string, "and" | "or" | "default">> = {
  "&&": "and",
  and: "and",
  "||": "or",
  or: "or",
  "??": "default",
};

export function binary(operator: string, left: Node, right: Node): Node {
  const logic = lookUp(LOGIC, operator);
  return logic ? { kind: "logic", operator: logic, left, right } : operate(operator, left, right);
}

/** `target += value` and the like, given the whole operator. A bare `=` assigns. */
export const update = (operator: string, target: Node, value: Node, local = false): Node =>
  assign(target, operator === "=" ? value : binary(operator.slice(0, -1), target, value), local);

/** A table's own entry: the names come from an agent's code, where `constructor` is an everyday word. */
export const lookUp = <T>(table: Readonly<Record<string, T>>, name: string): T | undefined =>
  Object.hasOwn(table, name) ? table[name] : undefined;
