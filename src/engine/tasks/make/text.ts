// Make's ways of cutting text up.

export const wordsOf = (text: string): string[] => text.match(/\S+/g) ?? [];

/** Where the bracket that opens at `start` closes, or -1. */
export function closingOf(text: string, start: number): number {
  const open = text[start];
  const close = open === "(" ? ")" : "}";
  for (let at = start, depth = 0; at < text.length; at++) {
    if (text[at] === open) depth++;
    else if (text[at] === close && --depth === 0) return at;
  }
  return -1;
}

/** The first of the characters that stands outside any brackets and after no backslash, or -1. */
export function findOutside(text: string, characters: string, from = 0): number {
  for (let at = from, depth = 0; at < text.length; at++) {
    const character = text.charAt(at);
    if (depth === 0 && characters.includes(character) && text[at - 1] !== "\\") return at;
    if (character === "(" || character === "{") depth++;
    else if ((character === ")" || character === "}") && depth > 0) depth--;
  }
  return -1;
}

/** Splits at such characters into at most `count` parts. */
export function splitOutside(text: string, characters: string, count = Infinity): string[] {
  const parts = [];
  let start = 0;
  for (let end; parts.length < count - 1 && (end = findOutside(text, characters, start)) >= 0; start = end + 1) {
    parts.push(text.slice(start, end));
  }
  return [...parts, text.slice(start)];
}

/** What the pattern's `%` stands for in the word; undefined when it does not match. */
export function stemOf(pattern: string, word: string): string | undefined {
  const at = pattern.indexOf("%");
  if (at < 0) return pattern === word ? "" : undefined;
  const tail = pattern.slice(at + 1);
  const fits = word.length >= pattern.length - 1 && word.startsWith(pattern.slice(0, at)) && word.endsWith(tail);
  return fits ? word.slice(at, word.length - tail.length) : undefined;
}

export const withStem = (pattern: string, stem: string): string => pattern.replace("%", () => stem);
