import { parser } from "@lezer/python";
import * as form from "../model/form.ts";
import type { Node, Parameter } from "../model/form.ts";
import { applyRules, boolean, child, fromLezer, inside, interpolate, number } from "../model/syntax.ts";
import { type Rules, split, type Syntax, unescape, without } from "../model/syntax.ts";

const lower = (node: Syntax | undefined): Node => applyRules(RULES, node);

const statements = (node: Syntax): Node => form.block(without(node.children, ":", ";").map(lower));

/** One entry between commas: a value, `*rest`, `name=value`, `key: value` or a bare generator. */
function entry(parts: readonly Syntax[]): Node {
  const [first, second, third] = parts;
  if (first?.text === "*" || first?.text === "**") return form.spread(lower(second));
  if (second?.type === "AssignOp") {
    return second.text === "=" ? form.pair(form.literal(first?.text ?? ""), lower(third)) : lower(third);
  }
  return second?.type === ":" ? form.pair(lower(first), lower(third)) : lower(first);
}

const isGenerator = (parts: readonly Syntax[]): boolean => parts.some((part) => part.type === "for");

const entries = (parts: readonly Syntax[]): Node[] =>
  isGenerator(parts) ? [comprehension(parts)] : split(parts, ",").map(entry);

/** One value, or a tuple without brackets. */
const values = (parts: readonly Syntax[]): Node =>
  parts.some((part) => part.type === ",") ? form.listOf(entries(parts)) : lower(parts[0]);

function comprehension(parts: readonly Syntax[]): Node {
  const [head = [], ...loops] = split(without(parts, "async"), "for");
  const body = loops.reduceRight(
    (inner, loop) => {
      const [source = [], ...tests] = split(loop, "if");
      const [target = [], items = []] = split(source, "in");
      const filtered = tests.reduceRight((rest, test) => form.branch(lower(test[0]), rest), inner);
      return form.operate("chain", form.each(values(target), values(items), filtered));
    },
    form.listOf([lower(head.at(-1))]),
  );
  return form.scoped(body);
}

function string(node: Syntax): Node {
  const [opening = "", prefix = "", quote = ""] = /^(\w*)('''|"""|'|")/.exec(node.text) ?? [];
  const holes = node.children
    .filter((part) => part.type === "FormatReplacement")
    .map((hole) => [hole, lower(inside(hole)[0])] as const);
  return interpolate(node, holes, [opening.length, quote.length], (raw) => {
    const plain = /f/i.test(prefix) ? raw.replace(/([{}])\1/g, "$1") : raw;
    return /r/i.test(prefix) ? plain : unescape(plain, true);
  });
}

function parameters(node: Syntax): Parameter[] {
  return split(without(inside(child(node, "ParamList")), "TypeDef"), ",").flatMap((parts) => {
    const [name, equals, fallback] = without(parts, "*", "**");
    if (name?.type !== "VariableName") return [];
    const [rest, flag] = [parts[0]?.text === "*", parts[0]?.text === "**"];
    return [{ target: lower(name), fallback: equals && lower(fallback), rest, flag }];
  });
}

function definition(node: Syntax): Node {
  const all = parameters(node);
  const self = all[0]?.target;
  const isMethod = self?.kind === "name" && (self.name === "self" || self.name === "cls");
  const start = isMethod ? [form.assign(self, form.variable("this"), true)] : [];
  const body = form.block([...start, lower(child(node, "Body")), form.SKIP]);
  return form.declare(child(node, "VariableName")?.text ?? "", form.lambda(all.slice(start.length), body));
}

const dotted = (parts: readonly Syntax[] = []): string => parts.map((part) => part.text).join("");

function imports(node: Syntax): Node {
  const [source = [], names = []] = split(without(node.children, "from", "(", ")"), "import");
  const module = dotted(source);
  const bindings = split(names, ",").map((parts) => {
    const [path, alias] = split(parts, "as");
    const name = dotted(path);
    if (name === "*") return form.operate("import *", form.literal(module));
    const bound = module || alias ? name : (name.split(".")[0] ?? "");
    const value = module ? form.member(form.library(module), name) : form.library(bound);
    return form.declare(alias ? dotted(alias) : bound, value);
  });
  return form.block(bindings);
}

function conditions([keyword, test, body, ...rest]: readonly Syntax[]): Node {
  if (!keyword) return form.SKIP;
  return keyword.type === "else" ? lower(test) : form.branch(lower(test), lower(body), conditions(rest));
}

function assignment(node: Syntax): Node {
  const sides = split(without(node.children, "TypeDef"), "AssignOp");
  if (sides.length < 2) return form.SKIP;
  const [list, subscript] = sides[0]?.[0]?.children ?? [];
  const value = values(sides.at(-1) ?? []);
  if (subscript?.text === "[:]") return form.operate("refill", lower(list), value);
  return sides.slice(0, -1).reduceRight((inner, target) => form.assign(values(target), inner, true), value);
}

function memberAccess(node: Syntax): Node {
  const [object, subscript, name] = node.children;
  if (subscript?.type !== "Subscript") return form.member(lower(object), name?.text ?? "");
  const [key] = inside(subscript);
  if (key?.type !== "Slice") return form.member(lower(object), lower(key));
  const bounds = split(key.children, ":").map(([bound]) => (bound ? lower(bound) : form.SKIP));
  return form.operate("#slice", lower(object), ...bounds);
}

function binary(node: Syntax): Node {
  const [left, right] = [lower(node.children[0]), lower(node.children.at(-1))];
  const words = node.children.slice(1, -1).map((word) => word.text);
  const operator = words.find((word) => word !== "not") ?? "";
  const result = form.binary(operator === "is" ? "==" : operator, left, right);
  return words.includes("not") ? form.operate("!", result) : result;
}

function withStatement(node: Syntax): Node {
  const items = split(without(inside(node), "async", "with", "Body"), ",").map(([value, , name]) =>
    name ? form.assign(lower(name), lower(value), true) : lower(value),
  );
  return form.block([...items, lower(child(node, "Body"))]);
}

function forStatement(node: Syntax): Node {
  const [target = [], rest = []] = split(without(node.children, "async", "for"), "in");
  const end = rest.findIndex((part) => part.type === "Body");
  const loop = form.each(values(target), values(rest.slice(0, end)), lower(rest[end]));
  return form.block([loop, form.perhaps(lower(rest[end + 2]))]);
}

const bodies = (node: Syntax): Node[] => node.children.filter((part) => part.type === "Body").map(lower);
const collection = (node: Syntax): Node => form.listOf(entries(inside(node)));
const generated = (node: Syntax): Node => comprehension(inside(node));

const RULES: Rules = {
  Script: statements,
  Body: statements,
  StatementGroup: statements,
  ExpressionStatement: (node) => values(node.children),
  ImportStatement: imports,
  AssignStatement: assignment,
  UpdateStatement: ({ children: [target, operator, ...value] }) =>
    form.update(operator?.text ?? "", lower(target), values(value), true),
  FunctionDefinition: definition,
  ClassDefinition: (node) => form.declare(node.children[1]?.text ?? "", form.classOf(lower(child(node, "Body")))),
  DecoratedStatement(node) {
    const defined = lower(node.children.at(-1));
    // A framework may call what it decorates.
    return defined.kind === "assign" ? form.block([defined, form.call(form.UNREADABLE, [defined.target])]) : defined;
  },
  IfStatement: (node) => conditions(node.children),
  ForStatement: forStatement,
  WhileStatement: (node) => form.block([lower(node.children[1]), ...bodies(node).map(form.repeat)]),
  TryStatement: (node) =>
    form.block(bodies(node).map((body, at) => (at === 0 ? form.attempt(body) : form.perhaps(body)))),
  MatchClause: (node) => form.perhaps(lower(child(node, "Body"))),
  WithStatement: withStatement,
  ReturnStatement: (node) => form.jump("return", node.children[1] ? values(node.children.slice(1)) : form.SKIP),
  ContinueStatement: () => form.jump("continue"),
  BreakStatement: () => form.jump("break"),
  PrintStatement: (node) => form.call(form.library("print"), entries(node.children.slice(1)), node.from),
  CallExpression: ({ children: [callee, args], from }) => form.call(lower(callee), entries(inside(args)), from),
  MemberExpression: memberAccess,
  BinaryExpression: binary,
  UnaryExpression: ({ children: [operator, value] }) =>
    form.operate(operator?.text === "not" ? "!" : "negate", lower(value)),
  ConditionalExpression: ({ children: [yes, , test, , no] }) => form.branch(lower(test), lower(yes), lower(no)),
  NamedExpression: ({ children: [name, , value] }) => form.assign(lower(name), lower(value), true),
  LambdaExpression: (node) => form.lambda(parameters(node), lower(node.children.at(-1))),
  AwaitExpression: (node) => lower(node.children[1]),
  ParenthesizedExpression: (node) => lower(inside(node)[0]),
  TupleExpression: collection,
  ArrayExpression: collection,
  SetExpression: collection,
  DictionaryExpression: (node) => form.fieldsOf(entries(inside(node))),
  ComprehensionExpression: generated,
  ArrayComprehensionExpression: generated,
  SetComprehensionExpression: generated,
  DictionaryComprehensionExpression: (node) => form.operate("derive", generated(node)),
  ContinuedString: (node) => form.template(node.children.map(lower)),
  String: string,
  FormatString: string,
  Number: number,
  Boolean: (node) => boolean(node.text === "True"),
  None: () => form.SKIP,
  VariableName: (node) => form.variable(node.text),
};

/** Inline code is often indented as a whole, which Python 3.14 accepts. */
function dedent(source: string): string {
  const indent = /^[ \t]*(?=[^\s#])/m.exec(source.slice(0, 4096))?.[0] ?? "";
  return indent ? source.replaceAll(new RegExp(`^${indent}`, "gm"), "") : source;
}

export function parsePython(source: string): Node {
  const code = `${dedent(source)}\n`;
  return lower(fromLezer(parser.parse(code), code));
}
