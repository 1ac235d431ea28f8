import { parser } from "@lezer/javascript";
import * as form from "../model/form.ts";
import type { Node, Parameter } from "../model/form.ts";
import { applyRules, boolean, child, fromLezer, inside, interpolate, number, pattern } from "../model/syntax.ts";
import { type Rules, split, type Syntax, unescape, without } from "../model/syntax.ts";

const TYPE_SYNTAX = ["TypeAnnotation", "TypeArgList", "Optional", "Privacy", "readonly", "Decorator"];
const HOISTED = /^(?:export\s+(?:default\s+)?)?(?:async\s+)?function\b|^import\s/;

const lower = (node: Syntax | undefined): Node => applyRules(RULES, node);

const groups = (parts: readonly Syntax[]): Syntax[][] => split(without(parts, ...TYPE_SYNTAX, ";"), ",");

function statements(node: Syntax): Node {
  const { early = [], late = [] } = Object.groupBy(without(inside(node), ";"), (statement) =>
    HOISTED.test(statement.text) ? "early" : "late",
  );
  return form.block([...early, ...late].map(lower));
}

/** A value, `...rest`, or in a pattern `target = default`. */
function item([first, second, third]: readonly Syntax[]): Node {
  if (first?.type === "Spread") return form.spread(lower(second));
  return second?.type === "Equals" ? form.binary("??", lower(first), lower(third)) : lower(first);
}

const items = (node: Syntax | undefined): Node[] => groups(inside(node)).map(item);

const keyOf = (node: Syntax | undefined): Node =>
  node?.type === "String" || node?.type === "Number" ? lower(node) : form.literal(node?.text ?? "");

function property(node: Syntax): Node {
  const parts = without(node.children, "async", "get", "set", "Star");
  const [first, second] = parts;
  if (first?.type === "Spread") return item(parts);
  const key = first?.type === "[" ? lower(second) : keyOf(first);
  if (child(node, "ParamList")) return form.pair(key, closure(node));
  return form.pair(key, item(split(parts, ":").at(-1) ?? []));
}

function closure(node: Syntax): Node {
  const parameters = groups(inside(child(node, "ParamList"))).map(([first, second, third]): Parameter => {
    if (first?.type === "Spread") return { target: lower(second), rest: true };
    return { target: lower(first), fallback: third && lower(third) };
  });
  const body = node.children.at(-1);
  return form.lambda(parameters, body?.type === "Block" ? form.block([statements(body), form.SKIP]) : lower(body));
}

function declaration(node: Syntax): Node {
  const declared = groups(without(node.children, "const", "let", "var", "using", "await"));
  const local = !child(node, "var");
  return form.block(
    declared.map(([name, , value]) => form.assign(lower(name), value ? lower(value) : form.SKIP, local)),
  );
}

function imports(node: Syntax): Node {
  const module = form.operate("require", lower(child(node, "String")));
  const whole = node.children.filter((part) => part.type === "VariableDefinition");
  const picked = groups(inside(child(node, "ImportGroup"))).map((parts) =>
    form.assign(lower(parts.at(-1)), form.member(module, keyOf(parts[0])), true),
  );
  return form.block([...whole.map((name) => form.declare(name.text, module)), ...picked]);
}

function forStatement(node: Syntax): Node {
  const spec = child(node, "ForOfSpec", "ForInSpec");
  const body = lower(node.children.at(-1));
  if (!spec) return form.scoped(form.block([counters(child(node, "ForSpec")), form.repeat(body)]));
  const [target, , source] = without(inside(spec), "const", "let", "var");
  return form.scoped(form.each(lower(target), lower(source), body));
}

/** A counting loop is read once, with counters that could hold anything. */
function counters(spec: Syntax | undefined): Node {
  const declared = child(spec, "VariableDeclaration");
  const names = groups(declared?.children.slice(1) ?? []).filter(([, , start]) => start?.type === "Number");
  return form.block([lower(declared), ...names.map(([name]) => form.assign(lower(name), form.UNREADABLE, true))]);
}

function switchStatement(node: Syntax): Node {
  const cases = split(without(inside(child(node, "SwitchBody")), "DefaultLabel"), "CaseLabel");
  const bodies = cases.map((body) => form.repeat(form.block(without(body, "BreakStatement").map(lower))));
  return form.block([lower(node.children[1]), ...bodies]);
}

function memberAccess(node: Syntax): Node {
  const [object, next, key] = without(node.children, ".", "?.");
  return form.member(lower(object), next?.type === "[" ? lower(key) : (next?.text ?? ""));
}

function binary({ children: [left, operator, right] }: Syntax): Node {
  if (operator?.type === "as" || operator?.type === "satisfies") return lower(left);
  return form.binary(operator?.text.replace(/^([=!]=)=$/, "$1") ?? "", lower(left), lower(right));
}

function unary({ children: [operator, operand] }: Syntax): Node {
  const name = operator?.text === "-" ? "negate" : operator?.text === "!" ? "!" : "measure";
  return form.operate(name, lower(operand));
}

function templateString(node: Syntax): Node {
  const holes = node.children.filter((part) => part.type === "Interpolation");
  return interpolate(
    node,
    holes.map((hole) => [hole, lower(hole.children[1])]),
    [1, 1],
    unescape,
  );
}

function classMember(node: Syntax): Node {
  const name = child(node, "PropertyDefinition", "PrivatePropertyDefinition")?.text ?? "";
  if (child(node, "Block")) return form.declare(name, closure(node));
  return form.declare(name, lower(split(node.children, "Equals")[1]?.[0]));
}

const invocation = (node: Syntax): Node =>
  form.call(lower(without(node.children, "new")[0]), items(child(node, "ArgList")), node.from);
const name = (node: Syntax): Node => form.variable(node.text);
const nameIn = (node: Syntax): string => child(node, "VariableDefinition")?.text ?? "";
const collection = (node: Syntax): Node => form.listOf(items(node));
const object = (node: Syntax): Node => form.fieldsOf(without(inside(node), ",").map(property));

const RULES: Rules = {
  Script: statements,
  Block: (node) => form.scoped(statements(node)),
  ExpressionStatement: (node) => lower(node.children[0]),
  ImportDeclaration: imports,
  VariableDeclaration: declaration,
  FunctionDeclaration: (node) => form.declare(nameIn(node), closure(node)),
  ClassDeclaration: (node) => form.declare(nameIn(node), form.classOf(lower(child(node, "ClassBody")))),
  MethodDeclaration: classMember,
  PropertyDeclaration: classMember,
  IfStatement: ({ children: [, test, yes, , no] }) => form.branch(lower(test), lower(yes), no && lower(no)),
  ForStatement: forStatement,
  WhileStatement: ({ children: [, test, body] }) => form.block([lower(test), form.repeat(lower(body))]),
  DoStatement: (node) => form.repeat(lower(node.children[1])),
  TryStatement: ({ children: [, body, ...rest] }) => form.block([form.attempt(lower(body)), ...rest.map(lower)]),
  CatchClause: (node) => form.perhaps(lower(child(node, "Block"))),
  SwitchStatement: switchStatement,
  ReturnStatement(node) {
    const [, value] = without(node.children, ";");
    return form.jump("return", value ? lower(value) : form.SKIP);
  },
  ContinueStatement: () => form.jump("continue"),
  BreakStatement: () => form.jump("break"),
  CallExpression: invocation,
  NewExpression: invocation,
  TaggedTemplateExpression: ({ children: [tag, body], from }) => form.call(lower(tag), [lower(body)], from),
  DynamicImport: (node) => form.operate("require", lower(inside(node)[1])),
  ImportMeta: () => form.library("import.meta"),
  MemberExpression: memberAccess,
  AssignmentExpression: ({ children: [target, operator, value] }) =>
    form.update(operator?.text ?? "", lower(target), lower(value)),
  BinaryExpression: binary,
  UnaryExpression: unary,
  PostfixExpression: ({ children: [operand, operator] }) =>
    operator?.text === "!" ? lower(operand) : form.assign(lower(operand), form.UNREADABLE),
  ConditionalExpression: ({ children: [test, , yes, , no] }) => form.branch(lower(test), lower(yes), lower(no)),
  AwaitExpression: (node) => lower(node.children[1]),
  ParenthesizedExpression: (node) => lower(inside(node)[0]),
  ArrowFunction: closure,
  FunctionExpression: closure,
  ArrayExpression: collection,
  ArrayPattern: collection,
  ObjectExpression: object,
  ObjectPattern: object,
  String: (node) => form.literal(unescape(node.text.slice(1, -1))),
  TemplateString: templateString,
  RegExp: ({ text }) => pattern(text.slice(1, text.lastIndexOf("/")), text.slice(text.lastIndexOf("/"))),
  Number: number,
  BooleanLiteral: (node) => boolean(node.text === "true"),
  null: () => form.SKIP,
  this: name,
  VariableName: name,
  VariableDefinition: name,
  PropertyDefinition: name,
};

/** The TypeScript dialect reads JavaScript too. */
export function parseJavaScript(source: string): Node {
  return lower(fromLezer(parser.configure({ dialect: "ts" }).parse(source), source));
}
