import { styleText } from "node:util";

type Format = Parameters<typeof styleText>[0];

/** Text, coloured or not. Colour is added after escaping, so that no text can bring its own. */
export type Part = string | { readonly format: Format; readonly text: string };

/** Control characters but for tab and line feed, and those that reorder or hide text. */
const UNPRINTABLE = /[^\P{Cc}\t\n]|[\p{Bidi_Control}\u{200B}\u{2028}\u{2029}\u{FEFF}\u{E0000}-\u{E007F}]/gu;

const escapeUnits = (text: string): string =>
  text
    .split("")
    .map((unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, "0")}`)
    .join("");

export const printable = (text: string): string => text.replace(UNPRINTABLE, escapeUnits);

/** For a name or a title in a list, where a line break could pass for another entry. */
export const oneLine = (text: string): string => text.replaceAll("\n", "\\n");

export const styled = (format: Format, text: string): Part => ({ format, text });

/** `styleText` leaves the colour out under NO_COLOR and when the output is not a terminal. */
const render = (part: Part): string =>
  typeof part === "string" ? printable(part) : styleText(part.format, printable(part.text), { stream: process.stdout });

/** Prints the parts as one line, with nothing between them. */
export function print(...parts: readonly Part[]): void {
  process.stdout.write(`${parts.map(render).join("")}\n`);
}

export const jsonLine = (value: unknown): string => `${printable(JSON.stringify(value))}\n`;

export function printJson(value: unknown): void {
  print(JSON.stringify(value, undefined, 2));
}

/** For errors and warnings, which never mix with `--json` output. */
export function printError(message: string): void {
  process.stderr.write(`belay: ${printable(message)}\n`);
}

const DIFF_COLOURS: Readonly<Record<string, Format>> = { "+": "green", "-": "red", "@": "cyan" };

/** Prints a unified diff. */
export function printDiff(patch: string): void {
  const lines = patch
    .replace(/\r?\n$/, "")
    .split(/\r?\n/)
    .map((line) => {
      const colour = DIFF_COLOURS[line.charAt(0)];
      return render(colour ? styled(colour, line) : line);
    });
  process.stdout.write(`${lines.join("\n")}\n`);
}
