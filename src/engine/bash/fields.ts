import { escapePattern, escapeRegExp, hasWildcard } from "../files/pattern.ts";
import { below, join, rootOf } from "../paths.ts";
import { derive, hasTraits, isKnown, UNKNOWN, type Stream, type Traits } from "../text.ts";
import type { Shell } from "./shell.ts";

interface Field {
  text: string;
  /** The same text with what was quoted escaped. */
  pattern: string;
  mayMatch: boolean;
  readonly traits: Traits[];
}

/** Puts the pieces of one word together into the fields that a program gets. */
export class Fields {
  readonly #fields: Field[] = [];
  #open: Field | undefined;

  /** `isPattern` says that wildcards in it are live. */
  add(piece: Stream, isPattern = false): void {
    if (!this.#open) this.#fields.push((this.#open = { text: "", pattern: "", mayMatch: false, traits: [] }));
    this.#open.text += piece.text;
    this.#open.pattern += isPattern ? piece.text : escapePattern(piece.text);
    this.#open.mayMatch ||= isPattern;
    if (hasTraits(piece)) this.#open.traits.push(piece);
  }

  close(): void {
    this.#open = undefined;
  }

  /** Adds the result of an unquoted expansion. */
  addSplit(piece: Stream, separators: string): void {
    const splitter = new RegExp(`[${escapeRegExp(separators).replaceAll("-", "\\-")}]+`);
    for (const [index, text] of piece.text.split(splitter).entries()) {
      if (index > 0) this.close();
      if (text !== "") this.add({ ...piece, text }, true);
    }
  }

  joined(as: "text" | "pattern"): Stream {
    return derive(
      this.#fields.map((field) => field[as]).join(" "),
      this.#fields.flatMap(({ traits }) => traits),
    );
  }

  /** The fields with their wildcards matched against the disk. */
  matched(shell: Shell): Stream[] {
    return this.#fields.flatMap((field) => {
      const isWild = field.mayMatch && !shell.options.has("noglob") && hasWildcard(field.pattern);
      if (!isWild) return derive(field.text, field.traits);
      return matchesOf(field, shell).map((text) => derive(text, [...field.traits, { swept: true }]));
    });
  }
}

function matchesOf({ text, pattern }: Field, shell: Shell): string[] {
  const { cwd, step, options } = shell;
  const base = rootOf(pattern) === undefined ? cwd : undefined;
  if (!isKnown(`${base}${text}`) || step.remote !== undefined) return [text];
  const deep = text.indexOf("**/");
  if (deep >= 0 && !step.wantsDetail()) return [text.slice(0, deep) + text.slice(deep).replace(/\*+/g, UNKNOWN)];
  const whole = base === undefined ? pattern : join(escapePattern(base), pattern);
  const matches = step.files.glob(whole, { dot: options.has("dotglob"), ignoreCase: options.has("nocaseglob") });
  if (matches.length === 0) return options.has("nullglob") ? [] : [text];
  return base === undefined ? matches : matches.map((match) => below(match, base));
}
