import { hasWildcard, patternMatcher } from "../files/pattern.ts";
import { absolute, below, isRoot, isWithin, join, parentOf } from "../paths.ts";
import type { Options } from "../programs/options.ts";
import { isKnown, UNKNOWN } from "../text.ts";
import type { GitCall } from "./call.ts";
import type { Selection } from "./notes.ts";
import type { Repository } from "./repository.ts";

export interface Pathspec extends Selection {
  /** Each path is written out: no wildcard or search picked it, and it is not the whole folder. */
  readonly isNamed: boolean;
}

interface Item {
  readonly excludes: boolean;
  /** The path itself or, for a pattern, the folder that holds every match. */
  readonly scope: string;
  readonly pattern?: (path: string) => boolean;
}

const MAGIC = /^:(?:\(([^)]*)\)|([/!^]*):?)/;

function parseItem(text: string, { step, literalPaths }: GitCall, root: string): Item {
  const [prefix = "", long = "", short = ""] = (literalPaths ? undefined : MAGIC.exec(text)) ?? [];
  const words = long.split(",");
  const excludes = words.includes("exclude") || /[!^]/.test(short);
  const outside = !isWithin(step.cwd, root);
  const base = words.includes("top") || short.includes("/") || outside ? root : step.cwd;
  const rest = text.slice(prefix.length);
  const path = absolute(base, rest);
  const spelled = isWithin(path, root) && step.dialect === "bash" ? path : step.with({ cwd: base }).resolve(rest);
  const relative = below(spelled, root);
  const ignoreCase = words.includes("icase");
  const isPattern = !literalPaths && !words.includes("literal") && (ignoreCase || hasWildcard(relative));
  if (!isPattern || !isWithin(spelled, root)) return { excludes, scope: spelled };
  // With `glob`, `**/` may stand for no folder at all. Letting `*` cross folders there too errs towards asking.
  const source = words.includes("glob") ? relative.replaceAll("**/", "*") : relative;
  const tests = [source, `${source}/*`].map((pattern) => patternMatcher(pattern, ignoreCase));
  const fixed = ignoreCase ? "" : relative.slice(0, relative.search(/[*?[\\]/));
  return {
    excludes,
    scope: parentOf(join(root, `${fixed}_`)),
    // Git tries the text as a plain name first: app/[id]/page.tsx.
    pattern: (file) => isWithin(file, spelled) || tests.some((test) => test(below(file, root))),
  };
}

function anyItem(items: readonly Item[]): (path: string) => boolean {
  const plain = new Set(items.flatMap(({ scope, pattern }) => (pattern ? [] : [scope])));
  const patterns = items.flatMap(({ pattern }) => pattern ?? []);
  return (path) => {
    for (let at = path; !isRoot(at); at = parentOf(at)) if (plain.has(at)) return true;
    return patterns.some((matches) => matches(path));
  };
}

export const everything = ({ root }: Repository): Pathspec => ({ scope: [root], matches: () => true, isNamed: false });

/** Reads git's own patterns. None at all stand for the whole tree, and unknown ones match nothing. */
export function parsePathspec(texts: readonly string[], call: GitCall, repository: Repository): Pathspec {
  if (texts.length === 0) return everything(repository);
  const { root } = repository;
  const { step } = call;
  const items = texts.filter(isKnown).map((text) => parseItem(text, call, root));
  const excluded = items.filter(({ excludes }) => excludes);
  const included: Item[] =
    excluded.length === texts.length
      ? [{ excludes: false, scope: root }]
      : items.filter(({ excludes, scope }) => !excludes && isWithin(scope, root));
  const [isIncluded, isExcluded] = [anyItem(included), anyItem(excluded)];
  const isWrittenOut = (text: string): boolean => !step.traits(text).swept && (!/[*?]/.test(text) || call.literalPaths);
  return {
    scope: [...new Set(included.map(({ scope }) => scope))],
    matches: (path) => isIncluded(path) && !isExcluded(path),
    isNamed: texts.every(isWrittenOut) && included.every(({ scope, pattern }) => pattern ?? !isWithin(step.cwd, scope)),
  };
}

/** The operands, or the patterns that `--pathspec-from-file` gives in their place. */
export function pathspecTexts(operands: readonly string[], options: Options, { step }: GitCall): readonly string[] {
  const file = options.value("pathspec-from-file");
  if (file === undefined) return operands;
  const text = (file === "-" ? step.stdin : step.files.read(step.resolve(file)))?.text ?? UNKNOWN;
  return options.has("pathspec-file-nul") ? [UNKNOWN] : text.split(/\r?\n/).filter((line) => line !== "");
}
