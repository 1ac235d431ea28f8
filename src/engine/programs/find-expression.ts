import { patternMatcher } from "../files/pattern.ts";
import type { EntryType } from "../facts.ts";
import { checkNesting } from "../limits.ts";
import { nameOf } from "../paths.ts";
import { isKnown } from "../text.ts";

/** Undefined for a test that analysis does not work out, such as a file's age. */
type Truth = boolean | undefined;

export interface Found {
  /** As `find` prints it. */
  readonly shown: string;
  readonly type: EntryType;
  readonly isEmpty: () => boolean;
}

export interface FindAction {
  readonly name: string;
  readonly argv: readonly string[];
}

/** `act` is told of each action that may be reached, and whether it surely is. */
type Expression = (found: Found, act: (action: FindAction, sure: boolean) => void, sure: boolean) => Truth;

const TYPES: Readonly<Record<string, string>> = { file: "f", folder: "d", link: "l", device: "b" };
const WITH_VALUE =
  /^-(?:i?regex|i?lname|[acmB](?:time|min)|[ac]?newer\w*|size|perm|user|group|[ug]id|links|inum|samefile|fstype|xtype|used)$/;

/** Reads the expression of `find`, which has a grammar of its own. */
export class FindExpression {
  readonly actions: FindAction[] = [];
  /** Patterns that names are tested against. */
  readonly names: string[] = [];
  readonly evaluate: Expression;
  minDepth = 0;
  maxDepth = Infinity;
  /** It tests more than a file's type. */
  isNarrowed = false;
  readonly #words: readonly string[];
  #at = 0;

  constructor(words: readonly string[]) {
    this.#words = words;
    const tests = this.#chain(true, 0);
    const print: FindAction = { name: "-print", argv: [] };
    const printsAll = this.actions.every(({ name }) => name === "-prune");
    this.evaluate = printsAll ? joined([tests, this.#action(print)], false) : tests;
  }

  #next(): string {
    return this.#words[this.#at++] ?? "";
  }

  #chain(isOr: boolean, depth: number): Expression {
    const parts: Expression[] = [];
    for (let word; (word = this.#words[this.#at]) !== undefined && word !== ")";) {
      const separates = /^(?:-o|-or|,)$/.test(word);
      if (separates && !isOr) break;
      if (separates || word === "-a" || word === "-and") this.#at++;
      else parts.push(isOr ? this.#chain(false, depth) : this.#primary(depth));
    }
    return joined(parts, isOr && parts.length > 0);
  }

  #action(action: FindAction): Expression {
    this.actions.push(action);
    return (_, act, sure) => {
      act(action, sure);
      return action.argv.length > 0 ? undefined : true;
    };
  }

  #pattern(word: string): Expression {
    const pattern = this.#next();
    const matches = patternMatcher(pattern, word.startsWith("-i"));
    const isName = /^-i?name$/.test(word);
    if (isName) this.names.push(pattern);
    this.isNarrowed ||= pattern !== "*";
    return ({ shown }) => (isKnown(pattern) ? matches(isName ? nameOf(shown) : shown) : undefined);
  }

  #primary(depth: number): Expression {
    checkNesting(depth);
    const word = this.#next();
    if (word === "(") {
      const inner = this.#chain(true, depth + 1);
      this.#at++;
      return inner;
    }
    if (word === "!" || word === "-not") {
      const inner = this.#primary(depth + 1);
      return (...given) => {
        const truth = inner(...given);
        return truth === undefined ? truth : !truth;
      };
    }
    if (/^-i?(?:name|path|wholename)$/.test(word)) return this.#pattern(word);
    if (/^-(?:exec|ok)(?:dir)?$/.test(word)) {
      const argv: string[] = [];
      while (!/^[;+]?$/.test(this.#words[this.#at] ?? "")) argv.push(this.#next());
      return this.#action({ name: this.#next() === "+" ? `${word}+` : word, argv });
    }
    if (/^-(?:delete|prune|print0?|ls|printf|fprint)$/.test(word)) {
      return this.#action({ name: word, argv: /f$|fp/.test(word) ? [this.#next()] : [] });
    }
    return this.#test(word);
  }

  #test(word: string): Expression {
    if (word === "-type") {
      const letters = this.#next();
      return ({ type }) => letters.includes(TYPES[type] ?? "p");
    }
    if (word === "-mindepth") this.minDepth = Number(this.#next()) || 0;
    else if (word === "-maxdepth") this.maxDepth = Number(this.#next().replace(/\D.*/s, "Infinity"));
    else if (!/^-(?:depth|xdev|mount|true|follow|noleaf)$/.test(word)) {
      this.isNarrowed = true;
      if (WITH_VALUE.test(word)) this.#at++;
      return word === "-empty" ? (found) => found.isEmpty() : () => undefined;
    }
    return () => true;
  }
}

/** `and` when `deciding` is false, `or` when it is true. */
function joined(parts: readonly Expression[], deciding: boolean): Expression {
  return (found, act, sure) => {
    let isOpen = false;
    for (const part of parts) {
      const truth = part(found, act, sure && !isOpen);
      if (truth === deciding) return deciding;
      isOpen ||= truth === undefined;
    }
    return isOpen ? undefined : !deciding;
  };
}
