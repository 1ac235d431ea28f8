// The expressions of a justfile. They are parsed into functions, so that only the ones in use are worked out.
import { checkNesting } from "../../limits.ts";
import { isKnown, UNKNOWN } from "../../text.ts";

export interface Context {
  variable(name: string): Promise<string>;
  backtick(command: string): Promise<string>;
  call(name: string, args: readonly string[]): Promise<string>;
}

export type Expression = (context: Context) => Promise<string>;

const TOKEN =
  /[xf]?(?:'''[^]*?'''|"""[^]*?"""|'[^']*'|"(?:[^"\\]|\\[^])*")|```[^]*?```|`[^`]*`|#.*|[A-Za-z_][\w-]*|:=|::|[=!]=|[=!]~|&&|\|\||\}\}|\n|\S/y;
const ESCAPES: Readonly<Record<string, string>> = { n: "\n", t: "\t", r: "\r", "\n": "" };

export const isName = (token: string): boolean => /^[A-Za-z_][\w-]*$/.test(token);

/** The text of a string or backtick token; undefined for any other. */
export function textOf(token: string): string | undefined {
  const [, , quote, text = ""] = /^([xf]?)('''|"""|```|['"`])([^]*)\2$/.exec(token) ?? [];
  if (quote === undefined) return undefined;
  const body = quote.length === 3 ? text.replace(/^\n/, "").replace(/^[ \t]+/gm, "") : text;
  return quote[0] === '"' ? body.replace(/\\([^])/g, (_, letter: string) => ESCAPES[letter] ?? letter) : body;
}

export async function evaluateAll(expressions: readonly Expression[], context: Context): Promise<string[]> {
  const values = [];
  for (const expression of expressions) values.push(await expression(context));
  return values;
}

function combine(operator: string, left: Expression, right: Expression): Expression {
  return async (context) => {
    const first = await left(context);
    if (operator === "||") return first === "" ? right(context) : first;
    if (operator === "&&") return first === "" ? "" : right(context);
    return first + (operator === "/" ? "/" : "") + (await right(context));
  };
}

export class Parser {
  readonly text: string;
  at: number;
  /** Inside brackets a line break ends nothing. */
  #depth = 0;

  constructor(text: string, at = 0) {
    this.text = text;
    this.at = at;
  }

  /** Empty at the end. */
  next(): string {
    for (;;) {
      while (/[ \t]/.test(this.text.charAt(this.at))) this.at++;
      TOKEN.lastIndex = this.at;
      const token = TOKEN.exec(this.text)?.[0] ?? "";
      this.at = token === "" ? this.text.length : TOKEN.lastIndex;
      if (token === "\\" && this.text[this.at] === "\n") this.at++;
      else if (token[0] !== "#" && (token !== "\n" || this.#depth === 0)) return token;
    }
  }

  peek(): string {
    const { at } = this;
    const token = this.next();
    this.at = at;
    return token;
  }

  accept(token: string): boolean {
    return this.peek() === token && this.next() === token;
  }

  /** The expressions up to the closing bracket, with or without commas between them. */
  list(close: string): Expression[] {
    const items = [];
    checkNesting(++this.#depth);
    while (!this.accept(close) && this.peek() !== "") if (!this.accept(",")) items.push(this.expression());
    this.#depth--;
    return items;
  }

  expression(): Expression {
    let left = this.value();
    while (/^(?:[+/]|\|\||&&)$/.test(this.peek())) left = combine(this.next(), left, this.value());
    return left;
  }

  #block(): Expression {
    if (!this.accept("{")) return this.value();
    const [body = async () => ""] = this.list("}");
    return body;
  }

  #conditional(): Expression {
    const [left, operator, right, then] = [this.expression(), this.next(), this.expression(), this.#block()];
    this.#depth++;
    const hasElse = this.accept("else");
    this.#depth--;
    const otherwise = hasElse ? this.#block() : async () => "";
    return async (context) => {
      const [one = "", other = ""] = await evaluateAll([left, right], context);
      if (isKnown(one + other) && operator.endsWith("="))
        return ((one === other) === (operator === "==") ? then : otherwise)(context);
      const [first = "", second] = await evaluateAll([then, otherwise], context);
      // An optional piece is taken as present, which is the reading that does more.
      return first === second || !first || !second ? first || (second ?? "") : UNKNOWN;
    };
  }

  value(): Expression {
    const token = this.next();
    const text = textOf(token);
    if (text !== undefined) {
      if (token[0] === "`") return (context) => context.backtick(text);
      if (token[0] === "x") return (context) => context.backtick(`echo ${text}`);
      return async () => (token[0] === "f" ? text.replace(/\{\{.*?\}\}/g, UNKNOWN) : text);
    }
    if (token === "if") return this.#conditional();
    if (token === "/") return combine(token, async () => "", this.value());
    if (token === "(") return this.list(")")[0] ?? (async () => "");
    if (!isName(token)) return async () => UNKNOWN;
    if (this.text[this.at] !== "(" || !this.accept("(")) return (context) => context.variable(token);
    const args = this.list(")");
    return async (context) => context.call(token, await evaluateAll(args, context));
  }
}
