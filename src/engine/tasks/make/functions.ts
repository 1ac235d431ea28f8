// The functions of GNU make that only turn their arguments into other text.
import { escapePattern } from "../../files/pattern.ts";
import { absolute, below, rootOf } from "../../paths.ts";
import type { Step } from "../../step.ts";
import { isKnown, UNKNOWN } from "../../text.ts";
import { stemOf, withStem, wordsOf } from "./text.ts";

interface TextFunction {
  /** Further commas belong to the last argument. */
  readonly arity: number;
  readonly apply: (args: readonly string[], step: Step) => string;
}

const ofWords = (change: (words: string[], step: Step) => readonly string[]): TextFunction => ({
  arity: 1,
  apply: ([text = ""], step) => change(wordsOf(text), step).join(" "),
});

const ofEach = (change: (word: string, step: Step) => string | string[]): TextFunction =>
  ofWords((words, step) => words.flatMap((word) => change(word, step)));

const withFirst = (change: (first: string, words: string[]) => readonly string[]): TextFunction => ({
  arity: 2,
  apply: ([first = "", text = ""]) => change(first, wordsOf(text)).join(" "),
});

/** A word that is not known stays in, since it may go either way. */
const filtering = (keep: boolean): TextFunction =>
  withFirst((patterns, words) => {
    const listed = new Set(wordsOf(patterns));
    const open = [...listed].filter((pattern) => pattern.includes("%"));
    const matches = (word: string): boolean =>
      listed.has(word) || open.some((pattern) => stemOf(pattern, word) !== undefined);
    const kept = words.filter((word) => !isKnown(word) || matches(word) === keep);
    return keep && !isKnown(patterns) && kept.length === 0 ? [UNKNOWN] : kept;
  });

export function substitute(pattern: string, replacement: string, text: string): string {
  const change = (word: string): string => {
    const stem = stemOf(pattern, word);
    return stem === undefined ? word : withStem(replacement, stem);
  };
  return wordsOf(text).map(change).join(" ");
}

/** The existing paths that match, spelled as the pattern is. */
export function wildcard(pattern: string, step: Step): string[] {
  if (!isKnown(pattern)) return [pattern];
  const spelled = pattern.replace(/^~(?=\/|$)/, () => step.variable("HOME") ?? "~");
  const isRelative = rootOf(spelled) === undefined;
  return step.files
    .glob(isRelative ? `${escapePattern(step.cwd)}/${spelled}` : spelled)
    .filter((path) => !isKnown(path) || step.files.type(step.resolve(path)) !== undefined)
    .map((path) => (isRelative ? below(path, step.cwd) : path));
}

const SUFFIX = /\.[^./]*$/;

export const TEXT_FUNCTIONS: ReadonlyMap<string, TextFunction> = new Map<string, TextFunction>(
  Object.entries({
    subst: {
      arity: 3,
      apply: ([from = "", to = "", text = ""]) => (from === "" ? text + to : text.split(from).join(to)),
    },
    patsubst: { arity: 3, apply: ([pattern = "", to = "", text = ""]) => substitute(pattern.trim(), to.trim(), text) },
    findstring: {
      arity: 2,
      apply: ([wanted = "", text = ""]) => (text.includes(wanted) ? wanted : isKnown(wanted + text) ? "" : UNKNOWN),
    },
    wordlist: {
      arity: 3,
      apply: ([from, to, text = ""]) =>
        isKnown(`${from}${to}`)
          ? wordsOf(text)
              .slice(Number(from) - 1, Number(to))
              .join(" ")
          : UNKNOWN,
    },
    filter: filtering(true),
    "filter-out": filtering(false),
    word: withFirst((index, words) => [words[Number(index) - 1] ?? (isKnown(index + words.join()) ? "" : UNKNOWN)]),
    addprefix: withFirst((prefix, words) => words.map((word) => prefix + word)),
    addsuffix: withFirst((suffix, words) => words.map((word) => word + suffix)),
    join: withFirst((first, words) => {
      const heads = wordsOf(first);
      return [...heads.map((head, index) => head + (words[index] ?? "")), ...words.slice(heads.length)];
    }),
    strip: ofWords((words) => words),
    sort: ofWords((words) => [...new Set(words)].sort()),
    words: ofWords((words) => [words.every(isKnown) ? `${words.length}` : UNKNOWN]),
    firstword: ofWords((words) => words.slice(0, 1)),
    lastword: ofWords((words) => words.slice(-1)),
    dir: ofEach((word) => word.slice(0, word.lastIndexOf("/") + 1) || (isKnown(word) ? "./" : `${UNKNOWN}/`)),
    notdir: ofEach((word) => word.slice(word.lastIndexOf("/") + 1)),
    suffix: ofEach((word) => SUFFIX.exec(word)?.[0] ?? []),
    basename: ofEach((word) => word.replace(SUFFIX, "")),
    abspath: ofEach((word, step) => (word[0] === UNKNOWN ? word : absolute(step.cwd, word))),
    realpath: ofEach((word, step) => {
      const path = step.files.real(step.resolve(word));
      return !isKnown(path) || step.files.type(path) ? path : [];
    }),
    wildcard: ofEach(wildcard),
  } satisfies Record<string, TextFunction>),
);
