// The only kept grammar for PowerShell rejects everyday lines such as `git checkout -- .` and `rm $env:TEMP\x`, so
// this folder reads the language itself. Its tests compare it with PowerShell's own parser.
import type { Node } from "../../languages/model/form.ts";
import { checkNesting } from "../../limits.ts";

/** The larger parts of the language, which the smaller ones can hold. */
export interface Grammar {
  /** Reads up to and past the closing bracket. Worth everything that the statements put out. */
  statements(scanner: Scanner, closer?: string): Node;
  statement(scanner: Scanner): Node;
  /** After the opening brace. */
  scriptBlock(scanner: Scanner): Node;
}

const SPACE = /(?:[^\S\r\n]+|`\r?\n|<#[^]*?(?:#>|$)|#.*)+/y;
const SPACE_AND_LINES = /(?:\s+|`\r?\n|<#[^]*?(?:#>|$)|#.*)+/y;

export class Scanner {
  readonly source: string;
  readonly grammar: Grammar;
  at = 0;
  /** Assignments in a function make variables of its own. */
  inFunction = false;
  #depth = 0;

  constructor(source: string, grammar: Grammar) {
    // PowerShell takes typographic quotes and dashes for plain ones.
    this.source = source
      .replace(/[‘’‚‛]/g, "'")
      .replace(/[“”„]/g, '"')
      .replace(/[–—―]/g, "-");
    this.grammar = grammar;
  }

  get isDone(): boolean {
    return this.at >= this.source.length;
  }

  /** The expression must be sticky. */
  sees(expression: RegExp): boolean {
    expression.lastIndex = this.at;
    return expression.test(this.source);
  }

  match(expression: RegExp): RegExpExecArray | undefined {
    expression.lastIndex = this.at;
    const match = expression.exec(this.source);
    if (match) this.at = expression.lastIndex;
    return match ?? undefined;
  }

  take(expression: RegExp): string | undefined {
    return this.match(expression)?.[0];
  }

  space(): this {
    this.match(SPACE);
    return this;
  }

  lines(): this {
    this.match(SPACE_AND_LINES);
    return this;
  }

  /** Takes it even from a later line, and otherwise stays put. */
  takeAhead(expression: RegExp): string | undefined {
    const start = this.at;
    const taken = this.lines().take(expression);
    if (taken === undefined) this.at = start;
    return taken;
  }

  nested<T>(read: () => T): T {
    checkNesting(++this.#depth);
    const result = read();
    this.#depth--;
    return result;
  }
}
