// Commands with their arguments, pipelines and assignments.
import * as form from "../../languages/model/form.ts";
import type { Node } from "../../languages/model/form.ts";
import { parameter } from "./binding.ts";
import { accesses, expression, NUMBER, primary } from "./expressions.ts";
import type { Scanner } from "./scanner.ts";
import { bareWord, collapsed, WORD_END } from "./strings.ts";

const COMMAND_END = /[\r\n;|&)}]|$/y;
const EXPRESSION_START = /[$(@"'[{,!+-]/y;

function argument(scanner: Scanner): Node {
  const start = scanner.at;
  const isVariable = scanner.sees(/\$(?!\()/y);
  const value = primary(scanner);
  // Text that follows a variable makes one word with it. After a quote or a bracket it starts the next.
  if (value && (!isVariable || scanner.sees(WORD_END) || scanner.sees(/\.\w|\[/y)))
    return accesses(scanner, value, start);
  scanner.at = start;
  return bareWord(scanner);
}

function argumentList(scanner: Scanner): Node {
  const first = argument(scanner);
  const rest: Node[] = [];
  while (scanner.space().take(/,/y)) rest.push(argument(scanner.lines()));
  return rest.length > 0 ? form.operate(",", first, ...rest) : first;
}

type Redirection = (output: Node) => Node;

function redirection(scanner: Scanner): Redirection | undefined {
  const at = scanner.space().at;
  if (scanner.take(/[\d*]>&\d/y)) return (output) => output;
  const [, stream = "", sign] = scanner.match(/([\d*]?)(>>?)/y) ?? [];
  if (!sign) return undefined;
  const args = [argument(scanner.space()), form.literal(sign), form.literal(stream)];
  const end = scanner.at;
  return (output) => ({ kind: "call", callee: form.library("redirect"), args: [output, ...args], at, end });
}

function elements(scanner: Scanner): Node[] {
  const verbatim = scanner.match(/--%([^\r\n|]*)/y)?.[1];
  if (verbatim !== undefined) return [form.spread(form.operate("verbatim", form.literal(verbatim)))];
  const splatted = scanner.match(/@(\w+)(?=[\s;|)}]|$)/y)?.[1];
  if (splatted) return [form.spread(form.operate("splat", form.variable(splatted.toLowerCase())))];
  const name = scanner.take(/-[a-z_?][\w-]*(?::|(?=[\s;|&,(){}]|$))/iy);
  if (!name) return [argumentList(scanner)];
  return [form.constant(parameter(name)), ...(name.endsWith(":") ? [argumentList(scanner.space())] : [])];
}

function command(scanner: Scanner, input?: Node): Node {
  const at = scanner.at;
  const operator = scanner.take(/&|\.(?=[\s$('"{])/y);
  const args = [operator ? argument(scanner.space()) : bareWord(scanner)];
  const redirections: Redirection[] = [];
  let end = scanner.at;
  while (!scanner.space().sees(COMMAND_END)) {
    const start = scanner.at;
    const redirect = redirection(scanner);
    if (redirect) redirections.push(redirect);
    else args.push(...elements(scanner));
    if (scanner.at === start) scanner.at++;
    end = scanner.at;
  }
  if (input) args.push(form.pair(form.literal("input"), input));
  const call: Node = { kind: "call", callee: form.library(operator === "." ? "source" : "command"), args, at, end };
  return redirections.reduce<Node>((output, redirect) => redirect(output), call);
}

function assignment(scanner: Scanner, operator: string, target: Node, isShared: boolean): Node {
  const value = collapsed(scanner.nested(() => scanner.grammar.statement(scanner.lines())));
  // $HOME cannot be set, and the script goes on with the real one.
  if (target.kind === "name" && ["home", "null"].includes(target.name)) return form.block([value, form.SKIP]);
  return form.block([form.update(operator, target, value, scanner.inFunction && !isShared), form.SKIP]);
}

function pipeline(scanner: Scanner): Node {
  let node: Node;
  if (scanner.sees(EXPRESSION_START) || scanner.sees(NUMBER)) {
    const isShared = scanner.sees(/\$(?:script|global):/iy);
    node = expression(scanner);
    const operator = scanner.take(/(?:[-+*/%]|\?\?)?=/y);
    if (operator) return assignment(scanner, operator, node, isShared);
    for (let redirect = redirection(scanner); redirect; redirect = redirection(scanner)) node = redirect(node);
  } else {
    node = command(scanner);
  }
  while (scanner.takeAhead(/\|(?!\|)/y)) node = command(scanner.lines(), node);
  return node;
}

export const gathered = (body: readonly Node[]): Node => ({ kind: "block", body, gather: true });

/** Pipelines joined by `&&`. Each may rely on those before it. */
function conjunction(scanner: Scanner): Node {
  const parts = [pipeline(scanner)];
  while (scanner.space().take(/&&/y)) parts.push(pipeline(scanner.lines()));
  return parts.reduceRight((rest, part) => gathered([part, form.branch(form.variable("?"), rest)]));
}

export function chain(scanner: Scanner): Node {
  const first = conjunction(scanner);
  const fallbacks: Node[] = [];
  while (scanner.take(/\|\|/y)) fallbacks.push(form.perhaps(conjunction(scanner.lines())));
  scanner.take(/&/y);
  return fallbacks.length > 0 ? gathered([first, ...fallbacks]) : first;
}
