import { patternMatcher } from "../files/pattern.ts";
import type { Entry } from "../facts.ts";
import { once } from "../remember.ts";
import { join } from "../paths.ts";
import { locate } from "../policy/path-pattern.ts";
import type { Program, Programs, Step } from "../step.ts";
import { derive, EMPTY, isKnown, OPAQUE, UNKNOWN } from "../text.ts";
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

/** The files at the top of the searched folders, where a project keeps its secrets. */
function searchedFiles(folders: readonly string[], options: Options, isGrep: boolean, step: Step): string[] {
  const skipsHidden = !isGrep && !options.has("u", "hidden", ".");
  const given = (...names: string[]): ((file: string) => boolean)[] =>
    options.values(...names).map((glob) => patternMatcher(glob));
  const [includes, excludes] = [given("include", "g", "glob"), given("exclude")];
  const isSearched = ({ name, type }: Entry): boolean =>
    type === "file" &&
    !(skipsHidden && name[0] === ".") &&
    (includes.length === 0 || includes.some((matches) => matches(name))) &&
    !excludes.some((matches) => matches(name));
  return (options.has("t", "type") ? [] : folders)
    .map((folder) => step.files.real(step.resolve(folder)))
    .flatMap((folder) =>
      step.files.list(folder).flatMap((entry) => (isSearched(entry) ? join(folder, entry.name) : [])),
    );
}

/** A search of many files shows a secret file only if it finds something there. */
function showsSecret(path: string, test: LineTest, step: Step): boolean {
  const { policy, places, platform } = step.situation;
  if (!isKnown(path)) return true;
  return policy.isSecret(locate(path, places.home, platform)) && linesOf(step.files.read(path) ?? EMPTY).some(test);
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
  const { swept = [], given = [] } = Object.groupBy(files, (file) => (step.traits(file).swept ? "swept" : "given"));
  const isRecursive = isGrep ? options.has("r", "R", "recursive") : files.length > 0;
  const test = once(() => lineTest(patterns, options, name));
  if (isRecursive || swept.length > 0) {
    const below = isRecursive ? searchedFiles(files.length > 0 ? files : ["."], options, isGrep, step) : [];
    const candidates = [...below, ...swept.map((file) => step.resolve(file))];
    const sources = candidates.filter((path) => showsSecret(path, (line) => test()(line), step));
    return derive(UNKNOWN, [given.length > 0 ? readInputs(given, step) : EMPTY, { sources }]);
  }
  const input = readInputs(files, step, isNeeded);
  if (!isNeeded) return { ...input, text: UNKNOWN };
  const kept = linesOf(input).filter((line) => test()(line) !== false);
  // Of a search's results it is safe to keep too many.
  return { ...input, text: input.swept || kept.every(test()) ? asLines(kept) : UNKNOWN };
};

export const grepPrograms: Programs = named("grep egrep fgrep ggrep zgrep rg ag ack", grep);
