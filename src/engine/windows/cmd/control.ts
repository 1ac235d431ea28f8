// What `if` and `for` decide.
import * as disk from "../../languages/model/disk.ts";
import type { Process } from "../../languages/model/process.ts";
import { joinText, linesOf, text, type Text } from "../../languages/model/values.ts";
import { isKnown, type Stream, UNKNOWN } from "../../text.ts";
import * as paths from "../paths.ts";
import { wordsIn } from "./syntax.ts";
import { valueOf } from "./variables.ts";

export function holds(process: Process, test: string): boolean | undefined {
  const [, keyword, operand = ""] = /^(exist|defined)\s+(.*)$/is.exec(test) ?? [];
  if (/^exist/i.test(keyword ?? "")) return disk.isA(process, text(operand.replaceAll('"', "")));
  if (keyword) return valueOf(process, operand) ? true : undefined;
  const [left, right] = test.toLowerCase().split("==");
  return right === undefined || !isKnown(test) ? undefined : left?.trim() === right.trim();
}

/** `for /f`: the first token of each line, or with `delims=` or `tokens=*` the whole of it. */
async function lineItems(
  process: Process,
  options: string,
  set: string,
  run: (line: string) => Promise<Stream>,
): Promise<Text[]> {
  const usesBackquotes = /usebackq/i.test(options);
  const [commandQuote, textQuote] = usesBackquotes ? ["`", "'"] : ["'", '"'];
  const inner = set.slice(1, -1);
  const files = (): Text => joinText(wordsIn(set).map((path) => disk.read(process, text(path))));
  const content = set.startsWith(commandQuote)
    ? await run(inner.replace(/\^(.)/g, "$1"))
    : set.startsWith(textQuote)
      ? text(inner)
      : files();
  const delimiters = /tokens=\*/i.test(options) ? "" : (/delims=([^"]*)/i.exec(options)?.[1] ?? " \t");
  const isFirst = !/tokens=(?![1*])/i.test(options);
  return linesOf(content).map((line) => {
    const end = line.text.split("").findIndex((char) => delimiters.includes(char));
    return text(isFirst ? line.text.slice(0, end < 0 ? undefined : end) : UNKNOWN, line);
  });
}

/** The values that a `for` goes through. */
export async function loopItems(
  process: Process,
  options: string,
  set: string,
  run: (line: string) => Promise<Stream>,
): Promise<Text[]> {
  const words = wordsIn(options);
  const has = (name: string): boolean => words.some((word) => word.toLowerCase() === name);
  if (has("/l")) return [text(UNKNOWN)];
  if (has("/f")) return lineItems(process, options, set.trim(), run);
  const isWanted = (entry: Text): boolean => disk.typeAt(process, entry) !== (has("/d") ? "file" : "folder");
  if (!has("/r")) {
    return wordsIn(set).flatMap((word) =>
      /[*?]/.test(word) ? paths.expand(process, text(word)).filter(isWanted) : [text(word)],
    );
  }
  const root = paths.exactPath(process, text(words.find((word) => !/^\/[a-z]$/i.test(word)) ?? "."));
  const tests = wordsIn(set).map(paths.nameMatcher);
  const found = paths.entriesOf(process, root, Infinity);
  return paths.choose(found, (name) => tests.some((fits) => fits(name))).filter(isWanted);
}
