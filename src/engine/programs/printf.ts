import { UNKNOWN } from "../text.ts";

/** Analysis spells NUL as a line end. */
const ESCAPES: Readonly<Record<string, string>> = { n: "\n", t: "\t", r: "\r", e: "\u001B", "\\": "\\", '"': '"' };
const DIRECTIVE = /%[-+ #\d.]*([a-zA-Z%])/g;
const MOST_OUTPUT = 2 ** 22;

export const unescapeText = (text: string): string =>
  text.replace(/\\(?:x([\da-fA-F]{1,2})|(0?[0-7]{1,3})|(.))/gs, (all, hex?: string, octal?: string, char?: string) => {
    if (char !== undefined) return ESCAPES[char] ?? all;
    return String.fromCodePoint(Number.parseInt(hex ?? octal ?? "", hex ? 16 : 8) || 10);
  });

export const shellQuote = (text: string): string => `'${text.replaceAll("'", String.raw`'\''`)}'`;

function convert(directive: string, letter: string, value: string): string {
  if (directive.length > 2) return UNKNOWN;
  if (letter === "b") return unescapeText(value);
  if (letter === "q") return shellQuote(value);
  return "sdi".includes(letter) ? value : UNKNOWN;
}

/** What `printf` prints. The format is used again until the arguments run out. */
export function formatText(args: readonly string[]): string {
  const [format = "", ...values] = args[0] === "--" ? args.slice(1) : args;
  const template = unescapeText(format);
  let text = "";
  let used = 0;
  do {
    if (text.length > MOST_OUTPUT) return text + UNKNOWN;
    text += template.replace(DIRECTIVE, (directive, letter: string) =>
      letter === "%" ? "%" : convert(directive, letter, values[used++] ?? ""),
    );
  } while (used > 0 && used < values.length);
  return text;
}
