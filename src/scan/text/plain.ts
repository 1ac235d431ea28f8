import type { Range } from "../../store/redact/ranges.ts";
import { lastAtOrBefore } from "./lines.ts";

/** Cyrillic and Greek letters that pass for Latin ones, and typographic apostrophes. */
const LOOKALIKES = new Map(
  Array.from("аеорсухіѕјԁһαεορνικτυ’‘", (letter, at) => [letter, "aeopcyxisjdhaeopviktu''".charAt(at)]),
);

/** Hidden characters, accents, and the marks of Markdown's emphasis and code. */
const DROPPED = /[\p{DI}\p{Cf}\p{M}*`]/gu;

/** A line break within a paragraph, with the indent or quote mark that follows it. */
const WRAP = String.raw`\r?\n[ \t>]{0,40}(?![\s>#|]|[-*+] |\d{1,3}[.)] )`;
const CHANGED = new RegExp(String.raw`(${WRAP}|[ \t]{2,}|\t)|[*\x60]|[^\0-\x7F]`, "gu");

const fold = (character: string): string =>
  Array.from(character.normalize("NFKD").toLowerCase().replace(DROPPED, ""), (one) => LOOKALIKES.get(one) ?? one).join(
    "",
  );

export interface PlainText {
  /** In lower case, with each paragraph on one line. */
  readonly text: string;
  /** Where a stretch of it stands in the original. */
  locate(range: Range): Range;
}

/** The words as a model takes them, however they are dressed up. */
export function plainText(original: string): PlainText {
  // From each of these places on, the original lies that much further along.
  const [places, shifts] = [[0], [0]];
  let shift = 0;
  const text = original.replace(CHANGED, (match: string, space: string | undefined, index: number) => {
    const plain = space ? " " : fold(match);
    if (plain.length !== match.length) {
      places.push(index - shift + plain.length);
      shift += match.length - plain.length;
      shifts.push(shift);
    }
    return plain;
  });
  const originalOf = (offset: number): number => offset + (shifts[lastAtOrBefore(places, offset)] ?? 0);
  return {
    text: text.toLowerCase(),
    locate: ({ start, end }) => ({
      start: originalOf(start),
      end: Math.max(originalOf(start), originalOf(end - 1) + 1),
    }),
  };
}
