// Decides whether code is worth parsing, and loads its language only then.
import type { ScriptOptions, Step } from "../step.ts";
import { OPAQUE, type Stream } from "../text.ts";
import type { Language } from "./model/language.ts";

export interface Reader {
  /** Every call that can have an effect is spelled with one of these. */
  readonly signs: RegExp;
  load(): Promise<Language>;
}

/** A longer file is a bundle or generated, and counts as an unknown program. */
const MAX_FILE = 256 * 1024;

export const PYTHON: Reader = {
  signs:
    /open\b|rmtree|remove|unlink|rename|move|replace|copy|truncate|symlink|_text|_bytes|system|subprocess|exec|eval|getattr|environ|urlretrieve|dotenv_values|fileinput|configparser/,
  load: async () => (await import("./python/index.ts")).python,
};

export const JAVASCRIPT: Reader = {
  signs:
    /\bfs\b|child_process|rimraf|\bdel\b|shelljs|execa|\$`|\bBun\b|\bDeno\b|eval|Function|\bvm\b|dotenv|fetch|axios|http|(?:require|import)\s*\((?!["'][\w@/.:-]+(?<!\.json)["']\))/,
  load: async () => (await import("./javascript/index.ts")).javascript,
};

export const RUBY: Reader = {
  signs: /File|fileutils|Pathname|IO|Open3|HTTP|open|system|exec|spawn|eval|`|%x|\bsh\b|\brm/,
  load: async () => (await import("./ruby/index.ts")).ruby,
};

export const PERL: Reader = {
  signs: /unlink|rmtree|remove|rename|truncate|open|system|exec|eval|`|qx|File::|Path::|LWP|HTTP|<(?:ARGV)?>/,
  load: async () => (await import("./perl/index.ts")).perl,
};

export async function readCode(reader: Reader, code: Stream, step: Step, options: ScriptOptions): Promise<Stream> {
  const isTooLong = options.file !== undefined && code.text.length > MAX_FILE;
  if (!step.admit(isTooLong ? OPAQUE : code)) return OPAQUE;
  if (!reader.signs.test(code.text) && !(step.captured && step.wantsDetail())) return OPAQUE;
  const [language, { follow }] = await Promise.all([reader.load(), import("./model/run.ts")]);
  return follow(language, code, step, options);
}
