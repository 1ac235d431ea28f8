import { escapeRegExp } from "../files/pattern.ts";
import { isKnown } from "../text.ts";

export type Syntax = "basic" | "extended" | "fixed";

/** With these bounds no pattern from a command can make matching slow. */
const MOST_REPEATS = 2;
export const LONGEST_LINE = 300;

/** A grep or sed pattern as a regular expression. Undefined for one that is not simple enough to run safely. */
export function linePattern(pattern: string, syntax: Syntax, flags = ""): RegExp | undefined {
  if (!isKnown(pattern) || pattern.length > LONGEST_LINE) return undefined;
  if (syntax === "fixed") return new RegExp(escapeRegExp(pattern), flags);
  const source =
    syntax === "basic"
      ? pattern.replace(/\\?[|(){}+?]/g, (token) => (token.length > 1 ? token.slice(1) : `\\${token}`))
      : pattern;
  const bare = source.replace(/\\./g, "_");
  const isSlow = bare.split("|").some((choice) => choice.split(/[*+{?]/).length > MOST_REPEATS + 1);
  if (isSlow || /\)[*+{]|\[:|\(.*\(.*\(/.test(bare) || /\\[<>\d]/.test(source)) return undefined;
  try {
    return new RegExp(source, flags);
  } catch {
    // The program has a dialect of its own, so what it makes of this is unknown.
    return undefined;
  }
}
