// Reads Perl's statements, calls and operators. What it does not know it passes over, one token at a time.
import * as form from "../model/form.ts";
import type { Node } from "../model/form.ts";
import { number, pattern, unescape } from "../model/syntax.ts";
import { type Token, tokenize } from "./tokens.ts";

const LEVELS = ["or xor", "and", ", =>", "= .= += -= ||= //= &&=", "?", "|| //", "&&", "== != eq ne cmp <=>"]
  .concat(["< > <= >= lt gt le ge", "+ - . ..", "* / % x", "=~ !~"])
  .map((level) => level.split(" "));
const [COMMA, ASSIGNMENT, TERNARY, ADDITION, TIGHTEST] = [2, 3, 4, 9, LEVELS.length];
const SPELLINGS: Readonly<Record<string, string>> = { ".": "concat", ".=": "concat=", "//": "??", "//=": "??=" };
const MODIFIERS = ["if", "unless", "while", "until", "for", "foreach"];
/** These take one argument, so a comma or a comparison ends it. */
const UNARY = /^(?:-\w|defined|exists|ref|length|scalar|chdir|rmdir|readdir|glob|shift|pop|lc|uc|close|abs_path)$/;
const ON_TOPIC = /^(?:-\w|unlink|rmdir|print|say|glob)$/;
const TOPIC = form.variable("$_");

const levelOf = (token: Token | undefined): number =>
  token?.type === "operator" || token?.type === "word" ? LEVELS.findIndex((level) => level.includes(token.text)) : -1;

const itemsIn = (node: Node): readonly Node[] => (node.kind === "list" ? node.items : [node]);
const flat = (node: Node): Node => form.operate("flatten", node);

const HOLE = /\\[^]|\$(?:\{(\w+)\}|(\w+)(?:(->)?(?:\{['"]?(\w+)['"]?\}|\[(\d+)\]))?)|(@\w+)|[^\\$@]+|[^]/g;

function interpolated(raw: string): Node {
  const parts = [...raw.matchAll(HOLE)].map(([whole, braced, plain, arrow, key, index, array]) => {
    const name = braced ?? plain;
    if (array) return form.operate("join", form.literal(" "), form.variable(array));
    if (!name) return form.literal(unescape(whole));
    if (key) return form.member(form.variable(`${arrow ? "$" : "%"}${name}`), key);
    if (index) return form.member(form.variable(`${arrow ? "$" : "@"}${name}`), number({ text: index }));
    return form.variable(`$${name}`);
  });
  return form.template(parts);
}

class Parser {
  readonly #tokens: readonly Token[];
  #at = 0;

  constructor(tokens: readonly Token[]) {
    this.#tokens = tokens;
  }

  #peek(ahead = 0): Token | undefined {
    return this.#tokens[this.#at + ahead];
  }

  #sees(...texts: string[]): boolean {
    const token = this.#peek();
    return (token?.type === "operator" || token?.type === "word") && texts.includes(token.text);
  }

  #take(...texts: string[]): string | undefined {
    return this.#sees(...texts) ? this.#tokens[this.#at++]?.text : undefined;
  }

  statements(closer?: string): Node {
    const [definitions, body]: [Node[], Node[]] = [[], []];
    while (this.#peek() && !(closer && this.#take(closer))) {
      const start = this.#at;
      if (!this.#take(";")) (this.#sees("sub") ? definitions : body).push(this.#statement());
      if (this.#at === start) this.#at++;
    }
    return form.block([...definitions, ...body]);
  }

  #block(): Node {
    return this.#take("{") ? form.scoped(this.statements("}")) : form.SKIP;
  }

  /** The block of `map`, `grep` or `sub`, as a function of `$_` or `@_`. */
  #closure(parameter: string): Node {
    const signature = this.#sees("(") ? form.assign(this.#primary(), form.variable("@_"), true) : form.SKIP;
    const parameters = [{ target: form.variable(parameter), rest: parameter === "@_" }];
    return form.lambda(parameters, form.block([signature, this.#block()]));
  }

  #statement(): Node {
    const keyword = this.#take(...MODIFIERS);
    if (keyword) return keyword.startsWith("for") ? this.#foreach() : this.#compound(keyword);
    if (this.#take("BEGIN", "END") ?? this.#sees("{")) return this.#block();
    if (this.#sees("sub") && this.#peek(1)?.type === "word") {
      this.#at += 2;
      return form.declare(this.#peek(-1)?.text ?? "", this.#closure("@_"));
    }
    if (this.#take("use", "no", "package")) {
      while (this.#peek() && !this.#take(";")) this.#at++;
      return form.SKIP;
    }
    const body = this.#expression(0);
    const modifier = this.#take(...MODIFIERS);
    return modifier ? control(modifier, this.#expression(0), body) : body;
  }

  #compound(keyword: string): Node {
    const [test, body] = [this.#primary(), this.#block()];
    if (this.#take("elsif")) return control(keyword, test, body, this.#compound("if"));
    return control(keyword, test, body, this.#take("else") ? this.#block() : form.SKIP);
  }

  #foreach(): Node {
    this.#take("my", "our");
    const target = this.#sees("(") ? TOPIC : this.#primary();
    return form.each(target, flat(this.#primary()), this.#block());
  }

  #expression(lowest: number): Node {
    let left = this.#unary();
    for (let level = levelOf(this.#peek()); level >= lowest; level = levelOf(this.#peek())) {
      if (level === COMMA) {
        const items = [left];
        while (this.#take(",", "=>")) if (this.#startsValue()) items.push(this.#expression(ASSIGNMENT));
        left = form.listOf(items);
        continue;
      }
      const written = this.#tokens[this.#at++]?.text ?? "";
      const operator = form.lookUp(SPELLINGS, written) ?? written;
      const right = this.#expression(level === ASSIGNMENT || level === TERNARY ? ASSIGNMENT : level + 1);
      if (level === ASSIGNMENT) left = assignment(operator, left, right);
      else if (level === TERNARY)
        left = form.branch(left, right, this.#take(":") ? this.#expression(TERNARY) : form.SKIP);
      else left = operator.endsWith("~") ? binding(operator, left, right) : form.binary(operator, left, right);
    }
    return left;
  }

  #startsValue(): boolean {
    const token = this.#peek();
    if (token?.type === "operator") return "([{\\!-&$@".includes(token.text);
    return token !== undefined && levelOf(token) < 0 && !this.#sees(...MODIFIERS);
  }

  #unary(): Node {
    if (this.#take("not")) return form.operate("!", this.#expression(COMMA));
    if (this.#take("!")) return form.operate("!", this.#expression(TIGHTEST));
    if (this.#take("-")) return form.operate("negate", this.#expression(TIGHTEST));
    if (this.#take("\\", "&", "++", "--")) return this.#unary();
    if (this.#take("my")) return form.assign(this.#primary(), form.SKIP, true);
    this.#take("our", "local");
    let node = this.#primary();
    const bare = node;
    for (;;) {
      const arrow = this.#take("->");
      const at = this.#peek()?.at;
      const isElement = !arrow && node === bare && node.kind === "name";
      if (this.#sees("[", "{") && (arrow ?? (node.kind === "member" || (isElement && this.#isAttached())))) {
        const sigil = this.#sees("[") ? "@" : "%";
        if (isElement && node.kind === "name") node = form.variable(sigil + node.name.slice(1));
        node = form.member(node, this.#subscript());
      } else if (arrow) {
        const name = this.#sees("(") ? undefined : this.#tokens[this.#at++]?.text;
        const args = this.#sees("(") ? itemsIn(this.#primary()) : [];
        node = form.call(name ? form.member(node, name) : node, args, at);
      } else if (!this.#take("++", "--")) return node;
    }
  }

  #isAttached(): boolean {
    const before = this.#peek(-1);
    return before !== undefined && before.at + before.text.length === this.#peek()?.at;
  }

  #subscript(): Node {
    const closer = this.#take("[", "{") === "[" ? "]" : "}";
    if (this.#peek()?.type !== "word" || this.#peek(1)?.text !== "}") return this.statements(closer);
    this.#at += 2;
    return form.literal(this.#peek(-2)?.text ?? "");
  }

  #bracketed(closer: string): Node {
    const inner = this.statements(closer);
    if (inner.kind !== "block" || inner.body.length > 1) return inner;
    return inner.body[0] ?? form.listOf([]);
  }

  #primary(): Node {
    const token = this.#startsValue() ? this.#tokens[this.#at++] : undefined;
    if (!token) return form.UNREADABLE;
    if (token.type === "word") return this.#word(token);
    if (token.type !== "operator") return term(token);
    if (token.text === "(") return this.#bracketed(")");
    if (token.text === "[") return flat(this.#bracketed("]"));
    if (token.text === "{") return form.operate("hash", this.#bracketed("}"));
    return this.#take("{") ? this.statements("}") : form.UNREADABLE;
  }

  #word({ text, at }: Token): Node {
    if (this.#sees("=>")) return form.literal(text);
    if (this.#sees("->") || (/^[A-Z_\d]+$/.test(text) && !this.#sees("("))) return form.variable(text);
    if (text === "sub") return this.#closure("@_");
    if ((text === "do" || text === "eval") && this.#sees("{")) return form.attempt(this.#block());
    if (text === "next" || text === "last") return form.jump(text === "next" ? "continue" : "break");
    if (text === "return") return form.jump("return", this.#expression(COMMA));
    const args = this.#arguments(text);
    if (args.length === 0 && ON_TOPIC.test(text)) args.push(TOPIC);
    const [handle, ...rest] = args;
    if (handle && (text === "open" || text === "opendir")) {
      return form.assign(handle.kind === "assign" ? handle.target : handle, form.call(form.library(text), rest, at));
    }
    const isFilter = (text === "map" || text === "grep") && handle && handle.kind !== "function";
    return form.call(form.variable(text), isFilter ? [form.lambda([{ target: TOPIC }], handle), ...rest] : args, at);
  }

  #arguments(name: string): Node[] {
    const inParentheses = this.#take("(");
    const lead: Node[] = [];
    if (this.#sees("{") && /^(?:map|grep|sort|find|finddepth)$/.test(name) && this.#peek(2)?.text !== "=>") {
      lead.push(this.#closure("$_"));
      this.#take(",");
    } else if (/^(?:print|printf|say)$/.test(name) && this.#seesHandle()) {
      lead.push(form.pair(form.literal("to"), form.variable(this.#tokens[this.#at++]?.text ?? "")));
    }
    if (inParentheses) return [...lead, ...itemsIn(this.#bracketed(")"))];
    return this.#startsValue() ? [...lead, ...itemsIn(this.#expression(UNARY.test(name) ? ADDITION : COMMA))] : lead;
  }

  /** In `print $out "text"` no comma follows the handle. */
  #seesHandle(): boolean {
    const [handle, next] = [this.#peek(), this.#peek(1)];
    if (handle?.type === "word") return /^[A-Z]+$/.test(handle.text);
    return handle?.type === "variable" && next !== undefined && next.type !== "operator" && next.type !== "word";
  }
}

function term({ type, text, at }: Token): Node {
  if (type === "variable") return form.variable(text);
  if (type === "number") return number({ text });
  if (type === "plain") return form.literal(text.replace(/\\([\\'])/g, "$1"));
  if (type === "words") return form.listOf(text.split(/\s+/).filter(Boolean).map(form.literal));
  if (type === "command") return form.call(form.library("readpipe"), [interpolated(text)], at);
  if (type === "pattern") return form.operate("=~", TOPIC, /[$@]\w/.test(text) ? form.UNREADABLE : pattern(text));
  if (type === "substitution") return form.assign(TOPIC, form.operate("derive", TOPIC));
  if (type === "string") return interpolated(text);
  const isHandle = /^(?:\$\w+|[A-Z_]*)$/.test(text);
  return isHandle ? form.operate("readline", form.variable(text || "ARGV")) : form.operate("glob", interpolated(text));
}

/** A match or a substitution works on `$_` unless `=~` points it elsewhere. */
function binding(operator: string, subject: Node, operation: Node): Node {
  if (operation.kind === "assign") return form.assign(subject, form.operate("derive", subject));
  const match = form.operate("=~", subject, (operation.kind === "call" && operation.args[1]) || operation);
  return operator === "!~" ? form.operate("!", match) : match;
}

function assignment(operator: string, left: Node, right: Node): Node {
  const target = left.kind === "assign" ? left.target : left;
  const sigil = target.kind === "name" ? target.name[0] : "";
  const value =
    sigil === "%" ? form.operate("hash", right) : sigil === "@" || target.kind === "list" ? flat(right) : right;
  return form.update(operator, target, value, left.kind === "assign");
}

function control(keyword: string, test: Node, body: Node, otherwise: Node = form.SKIP): Node {
  if (keyword === "if") return form.branch(test, body, otherwise);
  if (keyword === "unless") return form.branch(test, otherwise, body);
  if (keyword.startsWith("for")) return form.each(TOPIC, flat(test), body);
  // `while (my $line = <$file>)` and its like go through a sequence.
  const [target, source] = test.kind === "assign" ? [test.target, test.value] : [TOPIC, test];
  return source.kind === "call" ? form.each(target, flat(source), body) : form.block([test, form.repeat(body)]);
}

export const parsePerl = (source: string): Node => new Parser(tokenize(source)).statements();
