import { named } from "../../programs/names.ts";
import * as form from "../model/form.ts";
import type { Node, Parameter } from "../model/form.ts";
import { applyRules, boolean, child, field, number, pattern, type Rules, type Syntax } from "../model/syntax.ts";
import { unescape, without } from "../model/syntax.ts";
import { namedIn, treeOf } from "./tree.ts";

const lower = (node: Syntax | undefined): Node => applyRules(RULES, node);
const part = (node: Syntax, name: string): Node => lower(field(node, name));
const statements = (node: Syntax): Node => form.block(without(namedIn(node), "heredoc_body").map(lower));

function string(node: Syntax): Node {
  const isPlain = /^(?:'|%q)/.test(node.text);
  const parts = without(namedIn(node), "heredoc_end").map((piece) => {
    if (piece.type === "interpolation") return statements(piece);
    if (piece.type === "escape_sequence") return form.literal(unescape(piece.text));
    return form.literal(isPlain ? piece.text.replace(/\\([\\'])/g, "$1") : piece.text);
  });
  return form.template(parts);
}

function closure(node: Syntax): Node {
  const declared = namedIn(field(node, "parameters")).map((parameter): Parameter => {
    const fallback = field(parameter, "value");
    return {
      target: lower(field(parameter, "name") ?? parameter),
      fallback: fallback && lower(fallback),
      rest: parameter.type === "splat_parameter",
      flag: parameter.type === "keyword_parameter",
    };
  });
  const body = field(node, "body");
  const isBlock = node.type.endsWith("block");
  const implicit = [{ target: form.variable(node.text.includes("_1") ? "_1" : "it") }];
  return form.lambda(declared.length === 0 && isBlock ? implicit : declared, lower(field(body, "body") ?? body));
}

function invocation(node: Syntax): Node {
  const receiver = field(node, "receiver");
  const name = field(node, "method")?.text ?? "call";
  const block = field(node, "block");
  const args = [...namedIn(field(node, "arguments")).map(lower), ...(block ? [closure(block)] : [])];
  if (!receiver || receiver.type === "self") return form.call(form.variable(name), args, node.from);
  // `new` calls the class itself, whether it is the script's own or the library's.
  const callee = name === "new" || name === "call" ? lower(receiver) : form.member(lower(receiver), name);
  return form.call(callee, args, node.from);
}

/** `&:name` is a block that calls that method. */
function blockArgument(node: Syntax): Node {
  const [value] = namedIn(node);
  if (value?.type !== "simple_symbol") return lower(value);
  const target = form.variable("it");
  return form.lambda([{ target }], form.call(form.member(target, value.text.slice(1)), []));
}

function conditional(node: Syntax): Node {
  const [yes, no] = [field(node, "consequence") ?? field(node, "body"), field(node, "alternative")];
  const test = part(node, "condition");
  return form.branch(node.type.startsWith("unless") ? form.operate("!", test) : test, lower(yes), no && lower(no));
}

function assignment(node: Syntax): Node {
  const target = field(node, "left");
  const isLocal = target?.type === "constant";
  return form.update(field(node, "operator")?.text ?? "=", lower(target), part(node, "right"), isLocal);
}

function unary(node: Syntax): Node {
  const operator = field(node, "operator")?.text;
  return form.operate(operator === "!" || operator === "not" ? "!" : "negate", part(node, "operand"));
}

const name = (node: Syntax): Node => form.variable(node.text);
const nameIn = (node: Syntax): string => field(node, "name")?.text ?? "";
const collection = (node: Syntax): Node => form.listOf(namedIn(node).map(lower));
const method = (node: Syntax): Node => form.declare(nameIn(node), closure(node));
const type = (node: Syntax): Node => form.declare(nameIn(node), form.classOf(part(node, "body")));
const loop = (node: Syntax): Node => form.block([part(node, "condition"), form.repeat(part(node, "body"))]);
const handler = (node: Syntax): Node => form.perhaps(part(node, "body"));
const splat = (node: Syntax): Node => form.spread(lower(namedIn(node)[0]));

const RULES: Rules = {
  ...named("program body_statement block_body then else do begin ensure in", statements),
  ...named("parenthesized_statements begin_block end_block", statements),
  ...named("if elsif unless if_modifier unless_modifier conditional", conditional),
  ...named("while until while_modifier until_modifier", loop),
  ...named("string bare_string heredoc_body delimited_symbol", string),
  ...named("array string_array left_assignment_list right_assignment_list destructured_parameter", collection),
  ...named("constant instance_variable class_variable global_variable", name),
  ...named("splat_argument hash_splat_argument rest_assignment", splat),
  ...named("assignment operator_assignment", assignment),
  ...named("method singleton_method", method),
  ...named("class module", type),
  ...named("when rescue in_clause", handler),
  identifier: name,
  call: invocation,
  lambda: closure,
  block_argument: blockArgument,
  unary,
  binary: (node) => form.binary(field(node, "operator")?.text ?? "", part(node, "left"), part(node, "right")),
  for: (node) => form.each(part(node, "pattern"), part(node, "value"), part(node, "body")),
  return: (node) => form.jump("return", lower(namedIn(child(node, "argument_list"))[0])),
  next: () => form.jump("continue"),
  break: () => form.jump("break"),
  rescue_modifier: (node) => part(node, "body"),
  scope_resolution: (node) =>
    field(node, "scope") ? form.member(part(node, "scope"), nameIn(node)) : part(node, "name"),
  element_reference: (node) => form.operate("[]", ...namedIn(node).map(lower)),
  hash: (node) => form.fieldsOf(namedIn(node).map(lower)),
  pair: (node) => form.pair(part(node, "key"), part(node, "value")),
  hash_key_symbol: (node) => form.literal(node.text),
  simple_symbol: (node) => form.literal(node.text.slice(1)),
  chained_string: (node) => form.template(namedIn(node).map(lower)),
  heredoc_beginning: (node) => lower(node.children[0]),
  subshell: (node) => form.call(form.library("`"), [string(node)], node.from),
  regex: (node) => (child(node, "interpolation") ? form.UNREADABLE : regex(node)),
  integer: number,
  true: () => boolean(true),
  false: () => boolean(false),
  nil: () => form.SKIP,
};

const regex = (node: Syntax): Node =>
  pattern(
    namedIn(node).reduce((source, piece) => source + piece.text, ""),
    node.children.at(-1)?.text,
  );

/** The grammar leaves a heredoc's body after its line, and cannot tell a variable from a call without arguments. */
function prepare(node: Syntax, methods: Set<string>, heredocs: Syntax[]): void {
  if (node.type === "method") methods.add(nameIn(node));
  if (node.type === "heredoc_beginning") heredocs.push(node);
  if (node.type === "heredoc_body") heredocs.shift()?.children.push(node);
  for (const [at, inner] of node.children.entries()) {
    prepare(inner, methods, heredocs);
    const isName = ["name", "method", "left"].includes(inner.field ?? "") || node.type.endsWith("parameters");
    if (inner.type !== "identifier" || isName || !methods.has(inner.text)) continue;
    node.children[at] = { ...inner, type: "call", children: [{ ...inner, field: "method" }] };
  }
}

export async function parseRuby(source: string): Promise<Node> {
  const tree = await treeOf(`${source}\n`);
  prepare(tree, new Set(["exit", "abort"]), []);
  return lower(tree);
}
