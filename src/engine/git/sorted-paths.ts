import { join } from "../paths.ts";

function firstNotBefore(sorted: readonly string[], path: string): number {
  let [low, high] = [0, sorted.length];
  while (low < high) {
    const middle = (low + high) >>> 1;
    if ((sorted[middle] ?? "") < path) low = middle + 1;
    else high = middle;
  }
  return low;
}

const includesPath = (sorted: readonly string[], path: string): boolean =>
  sorted[firstNotBefore(sorted, path)] === path;

/** The paths that are the given one or lie below it. */
export function pathsWithin(sorted: readonly string[], path: string): readonly string[] {
  const prefix = join(path, "");
  // "0" is the character after "/".
  const inside = sorted.slice(firstNotBefore(sorted, prefix), firstNotBefore(sorted, `${prefix.slice(0, -1)}0`));
  return includesPath(sorted, path) ? [path, ...inside] : inside;
}
