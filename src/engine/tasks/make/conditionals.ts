import { isKnown } from "../../text.ts";
import { expand, lookUp } from "./expand.ts";
import type { Scope } from "./makefile.ts";
import { closingOf, splitOutside } from "./text.ts";

interface Level {
  /** Lines are read in this arm. */
  isActive: boolean;
  /** No later arm can be taken. */
  isDecided: boolean;
  /** Conditions that had to be guessed on the way to this arm. */
  guesses: number;
}

function sidesOf(text: string): string[] {
  if (text[0] !== "(")
    return /^(["'])(.*?)\1\s+(["'])(.*?)\3/.exec(text)?.filter((_, at) => at === 2 || at === 4) ?? [];
  return splitOutside(text.slice(1, closingOf(text, 0)), ",", 2).map((side) => side.trim());
}

/** Undefined when it cannot be worked out. */
async function holds(directive: string, text: string, scope: Scope): Promise<boolean | undefined> {
  const isNegated = directive.startsWith("ifn");
  if (directive.endsWith("def")) {
    const name = (await expand(text, scope)).trim();
    const value = isKnown(name) ? (lookUp(name, scope)?.value ?? "") : name;
    return /^\0+$/.test(value) ? undefined : (value !== "") !== isNegated;
  }
  const [left = "", right = ""] = sidesOf(text);
  const [one, other] = [await expand(left, scope), await expand(right, scope)];
  return isKnown(one + other) ? (one === other) !== isNegated : undefined;
}

/** Follows `ifeq`, `ifdef`, `else` and `endif` through one file. */
export class Conditionals {
  readonly #levels: Level[] = [];

  get isActive(): boolean {
    return this.#levels.at(-1)?.isActive ?? true;
  }

  /** False when the line is no conditional. */
  async take(line: string, scope: Scope): Promise<boolean> {
    const match = /^(?:endif\b|(else)\s*$|(else\s+)?(ifn?(?:eq|def))(?=[\s(])\s*(.*))/s.exec(line);
    if (!match) return false;
    const [, plainElse, elseIf, directive, text = ""] = match;
    if (!plainElse && !directive) {
      this.#levels.pop();
      return true;
    }
    if (!plainElse && !elseIf) {
      this.#levels.push({ isActive: false, isDecided: !this.isActive, guesses: this.#levels.at(-1)?.guesses ?? 0 });
    }
    const level = this.#levels.at(-1);
    if (!level) return true;
    level.isActive =
      !level.isDecided &&
      (!directive || ((await holds(directive, text, scope)) ?? scope.makefile.guess(level.guesses++)));
    level.isDecided ||= level.isActive;
    return true;
  }
}
