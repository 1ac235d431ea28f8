import * as form from "../../languages/model/form.ts";
import type { Node } from "../../languages/model/form.ts";
import { number } from "../../languages/model/syntax.ts";
import type { Scanner } from "./scanner.ts";
import { collapsed, quoted, subexpression, variable } from "./strings.ts";

/** From the loosest to the tightest. Commas bind tighter than all of them. */
const LEVELS = [
  /-(?:and|or|xor)\b/iy,
  /-(?:[ci]?(?:eq|ne|[gl][te]|(?:not)?(?:like|match|contains|in)|replace|split)|join|is|isnot|as|b(?:and|x?or)|sh[lr])\b/iy,
  /\?\?(?!=)/y,
  /[-+](?![-+=a-z])/iy,
  /[*/%](?![=>])/y,
  /-f\b/iy,
  /\.\./y,
];

const TYPE = /\[([\w.`+]+)(?:\[[\w.,[\] ]{0,255}?\])?\](?!\])/y;
export const NUMBER = /(?:0x[\da-f]+|\d+(?:\.\d+)?)(?:[kmgtp]b)?(?![\w\\]|\.[a-z])/iy;

function hashtable(scanner: Scanner): Node {
  const entries: Node[] = [];
  while (!scanner.lines().isDone && !scanner.take(/\}/y)) {
    const key = scanner.match(/["']?([^\s=;}"']+)["']?\s*=/y)?.[1];
    if (key === undefined) scanner.take(/[^\s;}]+|;/y);
    else
      entries.push(form.pair(form.literal(key.toLowerCase()), collapsed(scanner.grammar.statement(scanner.lines()))));
  }
  return form.fieldsOf(entries);
}

/** A value in brackets or quotes, or a variable. */
export function primary(scanner: Scanner): Node | undefined {
  const { grammar } = scanner;
  if (scanner.take(/\(/y)) return collapsed(grammar.statements(scanner, ")"));
  if (scanner.take(/@\(/y)) return form.operate("flatten", grammar.statements(scanner, ")"));
  if (scanner.take(/@\{/y)) return scanner.nested(() => hashtable(scanner));
  if (scanner.take(/\{/y)) return grammar.scriptBlock(scanner);
  return subexpression(scanner) ?? variable(scanner) ?? quoted(scanner);
}

function methodArguments(scanner: Scanner): Node[] {
  const args: Node[] = [];
  while (!scanner.lines().isDone && !scanner.take(/\)/y)) {
    const start = scanner.at;
    if (!scanner.take(/,/y)) args.push(expression(scanner, false));
    if (scanner.at === start) scanner.at++;
  }
  return args;
}

/** Members, calls and indexes that follow a value without a space. */
export function accesses(scanner: Scanner, value: Node, start: number): Node {
  let node = value;
  for (;;) {
    const name = scanner.match(/(?:\??\.|::)(?:\r?\n\s*)?(\w+)/y)?.[1]?.toLowerCase();
    if (name !== undefined) {
      node = form.member(node, name);
      if (!scanner.sees(/[({]/y)) continue;
      const args = scanner.take(/\(/y)
        ? scanner.nested(() => methodArguments(scanner))
        : [primary(scanner) ?? form.SKIP];
      node = { kind: "call", callee: node, args, at: start, end: scanner.at };
    } else if (scanner.take(/\[/y)) {
      node = form.member(node, form.operate("key", scanner.grammar.statements(scanner, "]")));
    } else {
      return node;
    }
  }
}

function unary(scanner: Scanner): Node {
  const start = scanner.lines().at;
  const operand = (): Node => scanner.nested(() => unary(scanner));
  if (scanner.take(/!|-not\b/iy)) return form.operate("!", operand());
  if (scanner.take(/,/y)) return form.listOf([operand()]);
  if (scanner.take(/-(?:join|split|bnot)\b|\+\+?|--/iy)) return form.operate("derive", operand());
  if (scanner.take(/-/y)) return form.operate("negate", operand());
  const type = scanner.match(TYPE)?.[1]?.toLowerCase();
  if (type !== undefined && !scanner.sees(/::/y) && scanner.space().sees(/[$(@"'[{\d]/y)) {
    return /^(?:system\.)?io\.\w+info$/.test(type) ? form.operate("item", operand()) : operand();
  }
  const digits = type === undefined ? scanner.take(NUMBER) : undefined;
  const value = type ? form.library(type) : digits ? number({ text: digits }) : primary(scanner);
  const node = value ? accesses(scanner, value, start) : form.UNREADABLE;
  return scanner.take(/\+\+|--/y) ? form.assign(node, form.UNREADABLE) : node;
}

function array(scanner: Scanner, commas: boolean): Node {
  const first = unary(scanner);
  const rest: Node[] = [];
  if (commas) while (scanner.space().take(/,/y)) rest.push(unary(scanner));
  return rest.length > 0 ? form.listOf([first, ...rest]) : first;
}

function operation(scanner: Scanner, commas: boolean, level: number): Node {
  const operators = LEVELS[level];
  if (!operators) return array(scanner, commas);
  let left = operation(scanner, commas, level + 1);
  for (let sign = scanner.space().take(operators); sign; sign = scanner.space().take(operators)) {
    const name = sign.toLowerCase().replace(/^-(?=and|or)/, "");
    left = form.binary(
      name.replace(/^-[ci](?=eq|ne|[gl][te]|not|like|match|contains|in|re|sp)/, "-"),
      left,
      operation(scanner, commas, level + 1),
    );
  }
  return left;
}

export function expression(scanner: Scanner, commas = true): Node {
  const test = operation(scanner, commas, 0);
  if (!scanner.take(/\?(?=\s)/y)) return test;
  const way = (): Node => scanner.nested(() => expression(scanner, false));
  return form.branch(test, way(), scanner.takeAhead(/:/y) ? way() : form.SKIP);
}
