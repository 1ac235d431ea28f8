// Patterns as the tools written in JavaScript read them: with braces, `**` and a leading `!`.
import { expand } from "brace-expansion";
import { escapePattern, patternMatcher } from "../files/pattern.ts";
import { MAX_WALK } from "../limits.ts";
import { absolute, join } from "../paths.ts";
import type { Step } from "../step.ts";
import { isKnown, UNKNOWN } from "../text.ts";

/** Installed packages are left out of a `**`: they hold no workspace and nobody's work, and would take long to walk. */
const NOT_ENTERED = new Set(["node_modules", ".git"]);

function foldersBelow(step: Step, top: string, dot: boolean): string[] {
  const folders = [top];
  let visited = 0;
  for (const folder of folders) {
    const entries = step.files.list(step.files.real(folder));
    if ((visited += entries.length) > MAX_WALK) return [join(top, UNKNOWN)];
    for (const { name, type } of entries) {
      if (type === "folder" && !NOT_ENTERED.has(name) && (dot || name[0] !== ".")) folders.push(join(folder, name));
    }
  }
  return folders;
}

function matchesOf(step: Step, pattern: string, dot: boolean): string[] {
  if (!isKnown(pattern)) return [pattern];
  const at = pattern.indexOf("/**/");
  if (at < 0) return step.files.glob(pattern, { dot }).filter((path) => !isKnown(path) || step.files.type(path));
  const rest = pattern.slice(at).replace(/^(?:\/\*\*)+\//, "");
  return matchesOf(step, pattern.slice(0, at) || "/", dot)
    .flatMap((top) => foldersBelow(step, top, dot))
    .flatMap((folder) => matchesOf(step, join(escapePattern(folder), rest), dot));
}

/** The existing paths that the patterns pick in the folder. */
export function globPaths(step: Step, folder: string, patterns: readonly string[], dot = false): string[] {
  const picked = new Set<string>();
  for (const pattern of patterns) {
    const isExclusion = /^!(?!\()/.test(pattern);
    for (const choice of expand(pattern.slice(isExclusion ? 1 : 0))) {
      for (const path of matchesOf(step, absolute(escapePattern(folder), choice), dot)) {
        if (isExclusion) picked.delete(path);
        else picked.add(path);
      }
    }
  }
  return [...picked];
}

/** Tests the name of a task or a package. */
export function nameMatcher(pattern: string): (name: string) => boolean {
  const choices = expand(pattern).map((choice) => patternMatcher(choice));
  return (name) => choices.some((matches) => matches(name));
}

/** The task names that a pattern picks, where `*` stays between colons and `**` crosses them. */
export function matchTaskNames(pattern: string, names: readonly string[]): string[] {
  const depth = (name: string): number => name.split(":").length;
  const matches = nameMatcher(pattern);
  return names.filter((name) => matches(name) && (pattern.includes("**") || depth(name) === depth(pattern)));
}
