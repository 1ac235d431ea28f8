// Variables, quoted strings and bare words.
import * as form from "../../languages/model/form.ts";
import type { Node } from "../../languages/model/form.ts";
import type { Scanner } from "./scanner.ts";

const VARIABLE = /\$(?:\{([^}]*)\}|((?:\w+:(?=\w))?[\p{L}\d_?]+))/uy;
const ESCAPES: Readonly<Record<string, string>> = { n: "\n", r: "\r", t: "\t", 0: "" };

export function variable(scanner: Scanner): Node | undefined {
  const match = scanner.match(VARIABLE);
  if (!match) return undefined;
  const name = (match[1] ?? match[2] ?? "").toLowerCase().replace(/^(?:global|script|local|private|using):/, "");
  if (name.startsWith("env:")) return form.member(form.variable("env:"), name.slice(4).toUpperCase());
  return form.variable(name === "psitem" ? "_" : name);
}

export const collapsed = (output: Node): Node => form.operate("collapse", output);

export const subexpression = (scanner: Scanner): Node | undefined =>
  scanner.take(/\$\(/y) ? collapsed(scanner.grammar.statements(scanner, ")")) : undefined;

/** A variable, a subexpression or an escaped character. */
function special(scanner: Scanner): Node | undefined {
  const escaped = scanner.match(/`([^]?)/y)?.[1];
  if (escaped !== undefined) return form.literal(form.lookUp(ESCAPES, escaped) ?? escaped);
  return subexpression(scanner) ?? variable(scanner);
}

function expandable(scanner: Scanner, end: RegExp, plain: RegExp, doubled?: RegExp): Node {
  const parts: Node[] = [];
  while (!scanner.isDone) {
    if (doubled && scanner.take(doubled)) parts.push(form.literal('"'));
    else if (scanner.take(end) !== undefined) break;
    else parts.push(special(scanner) ?? form.literal(scanner.take(plain) ?? ""));
  }
  return form.template(parts);
}

function simpleString(scanner: Scanner): Node | undefined {
  if (scanner.take(/"/y)) return expandable(scanner, /"/y, /[^"`$]+|[^]/y, /""/y);
  const plain = scanner.match(/'([^']*(?:''[^']*)*)'?/y)?.[1];
  return plain === undefined ? undefined : form.literal(plain.replaceAll("''", "'"));
}

export function quoted(scanner: Scanner): Node | undefined {
  const here = scanner.match(/@'[ \t]*\r?\n([^]*?)(?:(?:\r?\n)?(?<=\n)'@|$)/y);
  if (here) return form.literal(here[1] ?? "");
  if (scanner.take(/@"[ \t]*\r?\n/y)) return expandable(scanner, /(?:\r?\n)?(?<=\n)"@/y, /[^\r\n`$]+|[^]/y);
  return simpleString(scanner);
}

export const WORD_END = /[\s;|&,(){}]|`\r?\n|$/y;

/** An argument without quotes around it, though it may hold some. */
export function bareWord(scanner: Scanner): Node {
  const parts: Node[] = [];
  while (!scanner.sees(WORD_END)) {
    parts.push(
      special(scanner) ?? simpleString(scanner) ?? form.literal(scanner.take(/[^\s;|&,(){}`$'"]+|[^]/y) ?? ""),
    );
  }
  return parts.length === 1 && parts[0]?.kind === "constant" ? parts[0] : form.template(parts);
}
