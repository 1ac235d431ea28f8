import { patternMatcher } from "../files/pattern.ts";
import { join, nameOf } from "../paths.ts";
import { locate } from "../policy/path-pattern.ts";
import type { Program, Programs, Step } from "../step.ts";
import { derive, isKnown, OPAQUE, UNKNOWN } from "../text.ts";
import { asLines, linesOf, readInputs } from "./file-io.ts";
import { isTextNeeded } from "./filters.ts";
import { linePattern, LONGEST_LINE } from "./line-pattern.ts";
import { named, namesIn } from "./names.ts";
import { parseOptions, type Options } from "./options.ts";

const SHARED = "e f m A B C regexp file max-count context after-context before-context";
const GREP = { valued: namesIn(`${SHARED} d D include exclude exclude-dir`) };
const RIPGREP = { valued: namesIn(`${SHARED} g t T r j M E d glob iglob type type-not replace sort max-depth`) };
const SILENT = namesIn("q c quiet silent count count-matches");
const NAMES_ONLY = namesIn("l files-with-matches files-without-match files");

/** Undefined where it cannot be told. */
type LineTest = (line: string) => boolean | undefined;

function lineTest(patterns: readonly string[], options: Options, name: string): LineTest {
  const isFixed = name === "fgrep" || options.has("F", "fixed-strings");
  const syntax = isFixed ? "fixed" : name !== "grep" || options.has("E", "P", "extended-regexp") ? "extended" : "basic";
  const expressions = patterns.map((pattern) =>
    linePattern(pattern, syntax, options.has("i", "ignore-case") ? "i" : ""),
  );
  const inverts = options.has("v", "invert-match");
  if (expressions.includes(undefined) || options.has("f", "file", "S") || (inverts && options.has("w", "x"))) {
    return () => undefined;
  }
  return (line) =>
    isKnown(line) && line.length <= LONGEST_LINE ? expressions.some((each) => each?.test(line)) !== inverts : undefined;
}

/** Secret files at the top of the searched folders in which the search finds something. */
function secretsFound(
  folders: readonly string[],
  test: LineTest,
  options: Options,
  name: string,
  step: Step,
): string[] {
  const { policy, places, platform } = step.situation;
  const skipsHidden = !name.endsWith("grep") && !options.has("u", "hidden", ".");
  const given = (...names: string[]): ((file: string) => boolean)[] =>
    options.values(...names).map((glob) => patternMatcher(glob));
  const [includes, excludes] = [given("include", "g", "glob"), given("exclude")];
  const isSearched = (file: string): boolean =>
    !(skipsHidden && file[0] === ".") &&
    (includes.length === 0 || includes.some((matches) => matches(file))) &&
    !excludes.some((matches) => matches(file));
  if (options.has("t", "type")) return [];
  return folders
    .map((folder) => step.files.real(step.resolve(folder)))
    .flatMap((folder) =>
      step.files.list(folder).flatMap((entry) => (entry.type === "file" ? join(folder, entry.name) : [])),
    )
    .filter((path) => policy.isSecret(locate(path, places.home, platform)) && isSearched(nameOf(path)))
    .filter((path) => linesOf(step.files.read(path) ?? OPAQUE).some((line) => test(line) === true));
}

const grep: Program = (args, step, name) => {
  const isGrep = name.endsWith("grep");
  const options = parseOptions(args, isGrep ? GREP : RIPGREP);
  const hasOwnPattern = options.has("e", "f", "regexp", "file", "files");
  const patterns = hasOwnPattern ? options.values("e", "regexp") : options.operands.slice(0, 1);
  const files = options.operands.slice(hasOwnPattern ? 0 : 1);
  if (options.has(...SILENT)) return OPAQUE;
  if (options.has(...NAMES_ONLY) || (isGrep && options.has("L"))) return { text: `${UNKNOWN}\n`, swept: true };
  // `grep -o '^[A-Z_]*='` shows which settings there are, and none of the values.
  if (options.has("o", "only-matching") && patterns.every((pattern) => /^\^(?:[^.=]|\[\^=)*=?$/.test(pattern)))
    return OPAQUE;

  const isNeeded = isTextNeeded(step) && files.length <= 1 && !options.has("o", "n", "A", "B", "C");
  const input = readInputs(files, step, isNeeded);
  const isRecursive = isGrep ? options.has("r", "R", "recursive") : files.length > 0;
  if (!isRecursive && !isNeeded) return { ...input, text: UNKNOWN };
  const test = lineTest(patterns, options, name);
  if (isRecursive) {
    return derive(UNKNOWN, [
      input,
      { sources: secretsFound(files.length > 0 ? files : ["."], test, options, name, step) },
    ]);
  }
  const kept = linesOf(input).filter((line) => test(line) !== false);
  // Of a search's results it is safe to keep too many.
  return { ...input, text: input.swept || kept.every(test) ? asLines(kept) : UNKNOWN };
};

export const grepPrograms: Programs = named("grep egrep fgrep ggrep zgrep rg ag ack", grep);
