import { named } from "../../programs/names.ts";
import * as form from "../../languages/model/form.ts";
import type { Node, Parameter } from "../../languages/model/form.ts";
import { expression, primary } from "./expressions.ts";
import { chain, gathered } from "./pipelines.ts";
import { type Grammar, Scanner } from "./scanner.ts";
import { collapsed, variable } from "./strings.ts";

const KEYWORD = new RegExp(
  [
    String.raw`(?:if|foreach|for|while)(?=\s*\()`,
    String.raw`(?:do|try|trap|begin|process|end|clean)(?=\s*\{)`,
    String.raw`(?:switch|function|filter|class|enum|using|return|exit|throw|break|continue)(?=[\s;(){}]|$)`,
  ].join("|"),
  "iy",
);
const ARGUMENTS: Parameter = { target: form.variable("args"), rest: true };

function statementList(scanner: Scanner, closer?: string): { node: Node; at: number; end: number }[] {
  const body = [];
  while (!scanner.lines().isDone) {
    const at = scanner.at;
    const next = scanner.source[at];
    if (next !== closer && next !== ";") body.push({ node: statement(scanner), at, end: scanner.at });
    if (scanner.at === at) scanner.at++;
    if (next === closer) break;
  }
  return body;
}

const statements = (scanner: Scanner, closer?: string): Node =>
  scanner.nested(() => gathered(statementList(scanner, closer).map(({ node }) => node)));

const body = (scanner: Scanner): Node => (scanner.takeAhead(/\{/y) ? statements(scanner, "}") : form.SKIP);
const condition = (scanner: Scanner): Node =>
  scanner.takeAhead(/\(/y) ? collapsed(statements(scanner, ")")) : form.UNREADABLE;

/** Passes over attributes and types, and gives their text. */
function attributes(scanner: Scanner): string {
  const start = scanner.at;
  while (scanner.lines().take(/\[[\w.]+(?:\[\])?/y)) {
    if (scanner.sees(/\(/y)) primary(scanner);
    scanner.take(/\]+/y);
  }
  return scanner.source.slice(start, scanner.at);
}

/** After the opening parenthesis. */
function parameters(scanner: Scanner): Parameter[] {
  const declared: Parameter[] = [];
  while (!scanner.lines().isDone && !scanner.take(/\)/y)) {
    const flag = /\[switch\]/i.test(attributes(scanner));
    const target = variable(scanner);
    if (target)
      declared.push({ target, flag, fallback: scanner.takeAhead(/=/y) ? expression(scanner, false) : undefined });
    else scanner.at++;
  }
  return declared;
}

function parameterBlock(scanner: Scanner): Parameter[] | undefined {
  const start = scanner.at;
  if (scanner.lines().sees(/\[CmdletBinding|\[OutputType|param\b/iy)) attributes(scanner);
  if (scanner.take(/param\s*\(/iy)) return parameters(scanner);
  scanner.at = start;
  return undefined;
}

function scriptBlock(scanner: Scanner, declared: readonly Parameter[] = []): Node {
  const own = scanner.nested(() => parameterBlock(scanner)) ?? declared;
  return form.lambda([...own, ARGUMENTS], statements(scanner, "}"));
}

function definition(scanner: Scanner): Node {
  const name = scanner.space().take(/[^\s({]*/y) ?? "";
  const declared = scanner.takeAhead(/\(/y) ? parameters(scanner) : [];
  const { inFunction } = scanner;
  scanner.inFunction = true;
  const code = scanner.takeAhead(/\{/y) ? scriptBlock(scanner, declared) : form.SKIP;
  scanner.inFunction = inFunction;
  return form.block([form.declare(`function:${name.toLowerCase().replace(/^\w+:/, "")}`, code), form.SKIP]);
}

function conditional(scanner: Scanner): Node {
  const arms: [Node, Node][] = [];
  do arms.push([condition(scanner), body(scanner)]);
  while (scanner.takeAhead(/elseif\b/iy));
  const otherwise = scanner.takeAhead(/else\b/iy) ? body(scanner) : form.SKIP;
  return arms.reduceRight((rest, [test, then]) => form.branch(test, then, rest), otherwise);
}

function foreach(scanner: Scanner): Node {
  scanner.takeAhead(/\(/y);
  const target = variable(scanner.lines()) ?? form.SKIP;
  scanner.takeAhead(/in\b/iy);
  return form.each(target, form.operate("flatten", statements(scanner, ")")), body(scanner));
}

function attempt(scanner: Scanner): Node {
  const parts = [form.attempt(body(scanner))];
  while (scanner.takeAhead(/catch\b[^{]{0,999}/iy)) parts.push(form.perhaps(body(scanner)));
  return gathered(scanner.takeAhead(/finally\b/iy) ? [...parts, body(scanner)] : parts);
}

function cases(scanner: Scanner): Node {
  scanner.take(/(?:\s+-\w+)*/y);
  const arms = [form.assign(form.variable("_"), condition(scanner))];
  if (!scanner.takeAhead(/\{/y)) return form.block(arms);
  while (!scanner.lines().isDone && !scanner.take(/\}/y)) {
    if (scanner.take(/;/y)) continue;
    const label = primary(scanner) ?? form.literal(scanner.take(/[^\s{}]+/y) ?? "");
    const isPlain =
      label.kind === "constant" && label.value.kind === "text" && /^(?!default$)[\w-]+$/i.test(label.value.text);
    const test = isPlain ? form.operate("-eq", form.variable("_"), label) : form.UNREADABLE;
    arms.push(form.branch(test, form.repeat(body(scanner))));
  }
  return form.block(arms);
}

const rest = (scanner: Scanner): Node =>
  scanner.space().sees(/[\r\n;)}]|$/y) ? form.SKIP : scanner.nested(() => statement(scanner));

function skipDefinition(scanner: Scanner): Node {
  scanner.take(/[^{]*/y);
  body(scanner);
  return form.SKIP;
}

const STATEMENTS: Readonly<Record<string, (scanner: Scanner) => Node>> = {
  if: conditional,
  foreach,
  try: attempt,
  switch: cases,
  ...named("function filter", definition),
  ...named("class enum", skipDefinition),
  ...named("begin process end clean", body),
  ...named("for while", (scanner: Scanner) => form.block([condition(scanner), form.repeat(body(scanner))])),
  do: (scanner) =>
    gathered([form.repeat(body(scanner)), scanner.takeAhead(/while|until/iy) ? condition(scanner) : form.SKIP]),
  trap: (scanner) => form.perhaps(body(scanner)),
  using: (scanner) => form.block([form.literal(scanner.take(/[^\r\n;]*/y) ?? ""), form.SKIP]),
  return: (scanner) => form.jump("return", rest(scanner)),
  exit: (scanner) => form.jump("exit", rest(scanner)),
  throw: (scanner) => form.jump("exit", rest(scanner)),
  break: () => form.jump("break"),
  continue: () => form.jump("continue"),
};

function statement(scanner: Scanner): Node {
  return (STATEMENTS[scanner.take(KEYWORD)?.toLowerCase() ?? ""] ?? chain)(scanner);
}

const GRAMMAR: Grammar = { statements, statement, scriptBlock };

/** What each statement puts out is shown. A script with parameters is a function of its arguments. */
export function parsePowerShell(source: string): Node {
  const scanner = new Scanner(source, GRAMMAR);
  const declared = parameterBlock(scanner);
  const shown = statementList(scanner).map(({ node, at, end }): Node => ({
    kind: "call",
    callee: form.library("show"),
    args: [node],
    at,
    end,
  }));
  return declared ? form.operate("main", form.lambda([...declared, ARGUMENTS], form.block(shown))) : form.block(shown);
}
