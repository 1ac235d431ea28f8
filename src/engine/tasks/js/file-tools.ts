// The portable stand-ins for `rm` and its like that package scripts use.
import { hasWildcard } from "../../files/pattern.ts";
import { isWithin } from "../../paths.ts";
import type { Program, Step } from "../../step.ts";
import { isKnown } from "../../text.ts";
import { globPaths } from "../globs.ts";
import { enter } from "../task.ts";
import { readOptions } from "../options.ts";

const isPattern = (text: string): boolean => isKnown(text) && (hasWildcard(text) || /^!|\{.*,.*\}/.test(text));

function pathsFor(step: Step, words: readonly string[], dot = false): string[] {
  if (words.some((word) => word[0] === "!")) return globPaths(step, step.cwd, words, dot);
  // These tools drop a trailing slash, so they remove a link and not what it leads to.
  const named = (word: string): string => step.resolve(word.replace(/(?<=[^/:])\/+$/, ""));
  return words
    .filter(Boolean)
    .flatMap((word) => (isPattern(word) ? globPaths(step, step.cwd, [word], dot) : named(word)));
}

function remove(step: Step, words: readonly string[], paths: readonly string[]): void {
  const swept = words.some((word) => isPattern(word) || step.traits(word).swept);
  if (paths.length > 0) step.emit({ kind: "delete", paths, recursive: true, swept });
}

/** Before version 4 rimraf expands patterns unasked, so they count unless switched off. */
export const rimraf: Program = (args, step) => {
  const options = readOptions(args, "cwd");
  if (options.has("h", "help", "version")) return;
  const { operands } = options;
  const literal = options.has("G", "no-glob");
  remove(step, operands, literal ? operands.map((word) => step.resolve(word)) : pathsFor(step, operands));
};

export const delCli: Program = (args, outer) => {
  const options = readOptions(args, "cwd");
  if (options.has("d", "dry-run", "help")) return;
  const step = enter(outer, options.value("cwd"));
  const isAllowed = (path: string): boolean =>
    options.has("f", "force") || !isKnown(path) || (path !== step.cwd && isWithin(path, step.cwd));
  remove(step, options.operands, pathsFor(step, options.operands, options.has("dot")).filter(isAllowed));
};

export const shx: Program = (args, step) => {
  const { operands } = readOptions(args, "", true);
  const takesPaths = /^(?:rm|cp|mv|cat|chmod)$/.test(operands[0] ?? "");
  const expanded = operands.map((word) => (takesPaths && isPattern(word) ? pathsFor(step, [word]) : undefined));
  const traits = new Map(expanded.flatMap((paths) => paths ?? []).map((path) => [path, { swept: true }]));
  return step.with({ traits }).run(operands.flatMap((word, index) => expanded[index] ?? word));
};
