// cmd has no published grammar and no kept parser. This reads one logical line, after `%` has been filled in.
import { checkNesting } from "../../limits.ts";

interface Redirection {
  readonly operator: string;
  readonly target: string;
}

interface Simple {
  readonly kind: "simple";
  /** With its quotes, and without carets and redirections. */
  readonly line: string;
  readonly start: number;
  readonly end: number;
}

export type Command =
  | Simple
  | { readonly kind: "list"; readonly items: readonly { readonly operator: string; readonly command: Command }[] }
  | { readonly kind: "pipe"; readonly stages: readonly Command[] }
  | { readonly kind: "redirected"; readonly body: Command; readonly redirections: readonly Redirection[] }
  | {
      readonly kind: "if";
      readonly negated: boolean;
      readonly test: string;
      readonly yes: Command;
      readonly no?: Command;
    }
  | {
      readonly kind: "for";
      readonly options: string;
      readonly variable: string;
      readonly set: string;
      readonly body: Command;
    };

const WORD = String.raw`(?:"[^"\n]*"|[^\s"=&|<>])+`;
const IF = new RegExp(
  String.raw`if\s+(?:/i\s+)?(not\s+)?((?:exist|defined|errorlevel)\s+${WORD}|${WORD}(?:\s*==\s*|\s+(?:equ|neq|lss|leq|gtr|geq)\s+)${WORD})`,
  "iy",
);
const FOR =
  /for\s([^%\n]{0,999})%%?(\S)\s+in\s*\(((?:"[^"\n]*"|'[^'\n]*'|[^)"']|"(?![^"\n]*")|'(?![^'\n]*')){0,9999}?)\)\s*do\b/iy;
const REDIRECTION = /((?:(?<![^\s)])\d)?(?:>>?|<))[ \t]*(&\d|(?:"[^"\n]*"?|[^\s"&|<>)])*)/y;

class Parser {
  readonly #source: string;
  #depth = 0;
  #groups = 0;
  at: number;

  constructor(source: string, at: number) {
    this.#source = source;
    this.at = at;
  }

  #match(expression: RegExp): RegExpExecArray | null {
    expression.lastIndex = this.at;
    const match = expression.exec(this.#source);
    if (match) this.at = expression.lastIndex;
    return match;
  }

  list(): Command {
    checkNesting(++this.#depth);
    const items = [];
    for (let operator: string | undefined = "&"; operator; operator = this.#match(/[ \t]*(&&?|\|\|)/y)?.[1]) {
      const stages = [this.#command()];
      while (this.#match(/[ \t]*\|(?!\|)/y)) stages.push(this.#command());
      items.push({ operator, command: { kind: "pipe", stages } as const });
    }
    this.#depth--;
    return { kind: "list", items };
  }

  #command(): Command {
    this.#match(/[ \t\r@,;]*/y);
    if (this.#match(/(?:rem(?![^\s/.:])|:).*/iy)) return { kind: "list", items: [] };
    if (this.#match(/\(/y)) return this.#group();
    const [, options = "", variable, set = ""] = this.#match(FOR) ?? [];
    if (variable) return { kind: "for", options: options.trim(), variable, set, body: this.list() };
    const [, negated, test] = this.#match(IF) ?? [];
    if (!test) return this.#simple();
    const yes = this.list();
    return {
      kind: "if",
      negated: Boolean(negated),
      test,
      yes,
      no: this.#match(/[ \t]*else\b/iy) ? this.list() : undefined,
    };
  }

  #group(): Command {
    this.#groups++;
    const items = [];
    while (this.#match(/\s*/y) && this.at < this.#source.length && !this.#match(/\)/y)) {
      items.push({ operator: "&", command: this.list() });
    }
    this.#groups--;
    const redirections: Redirection[] = [];
    while (this.#match(/[ \t]*/y) && this.#redirection(redirections));
    return { kind: "redirected", body: { kind: "list", items }, redirections };
  }

  #redirection(found: Redirection[]): boolean {
    const [, operator, target = ""] = this.#match(REDIRECTION) ?? [];
    if (operator && !target.startsWith("&")) found.push({ operator, target });
    return operator !== undefined;
  }

  #simple(): Command {
    const start = this.at;
    const redirections: Redirection[] = [];
    let line = "";
    for (;;) {
      if (this.#redirection(redirections)) continue;
      const piece =
        this.#match(/\^(?:\r?\n)?([^]?)|"[^"\r\n]*"?|[^\s\d^"&|<>)]+|[^\n&|)]/y) ??
        (this.#groups === 0 ? this.#match(/\)/y) : null);
      if (!piece) break;
      line += piece[1] ?? piece[0];
    }
    const body: Simple = { kind: "simple", line: line.replace(/\r$/, ""), start, end: this.at };
    return redirections.length > 0 ? { kind: "redirected", body, redirections } : body;
  }
}

/** The command that starts at an offset, and where the next one does. */
export function parseLine(source: string, from = 0): { command: Command; next: number } {
  const parser = new Parser(source, from);
  const command = parser.list();
  const end = source.indexOf("\n", parser.at);
  return { command, next: end < 0 ? source.length : end + 1 };
}

/** As cmd's own commands split their arguments: a backslash escapes nothing. */
export const wordsIn = (line: string): string[] =>
  (line.match(/(?:"[^"]*"?|[^\s",;])+/g) ?? []).map((word) => word.replaceAll('"', ""));

const RUNNERS = /^(?:\s*(?:call\s+(?!:)|start\s+(?:"[^"]*"\s*)?(?:\/\w+\s+)*))+/i;
const NAME = /^\s*(?:(echo|cd|chdir|rd|rmdir|del|erase|dir|goto)(?=[/\\.:(])|((?:"[^"]*"?|[^\s",;=])*))(.*)$/is;

/** The command after any `call` or `start`. cmd's own need no space after them: `cd..`, `rd/s`. */
export function splitName(line: string): { program: string; rest: string } {
  const [, attached, first = "", rest = ""] = NAME.exec(line.replace(RUNNERS, "")) ?? [];
  return { program: attached ?? first.replaceAll('"', ""), rest };
}
