import type { Index } from "../engine/git/repository.ts";
import { below, join } from "../engine/paths.ts";

/** A file that `git status` does not look at: assume-unchanged or skip-worktree. */
export interface HiddenFile {
  readonly path: string;
  readonly id: string;
  readonly skipped: boolean;
}

/**
 * Reads `git ls-files -v --stage -z`, whose records are `TAG MODE ID STAGE\tNAME\0`. A large index has too many to
 * make a string of each, so the listing is searched in place, as Latin-1, which keeps git's order of bytes.
 */
export function parseIndex(bytes: Buffer, root: string): Index & { readonly hidden: readonly HiddenFile[] } {
  const listing = bytes.toString("latin1");
  const starts: number[] = [];
  const submodules: string[] = [];
  const hidden: HiddenFile[] = [];
  const rawName = (start = 0): string => listing.slice(start, listing.indexOf("\0", start));
  const pathAt = (start: number): string => join(root, bytes.toString("utf8", start, listing.indexOf("\0", start)));

  for (let record = 0; record < listing.length;) {
    const name = listing.indexOf("\t", record) + 1;
    const tag = listing[record];
    // A conflict lists its path once for each side.
    if (listing[name - 2] === "0" || starts.length === 0 || rawName(starts.at(-1)) !== rawName(name)) starts.push(name);
    if (listing.startsWith("16", record + 2)) submodules.push(pathAt(name));
    else if ((tag === "h" || tag === "s" || tag === "S") && listing.startsWith("10", record + 2)) {
      hidden.push({ path: pathAt(name), id: listing.slice(record + 9, name - 3), skipped: tag !== "h" });
    }
    record = listing.indexOf("\0", name) + 1;
  }

  const keyOf = (path: string): string => Buffer.from(below(path, root)).toString("latin1");

  function firstNotBefore(key: string): number {
    let [low, high] = [0, starts.length];
    while (low < high) {
      const middle = (low + high) >>> 1;
      if (rawName(starts[middle]) < key) low = middle + 1;
      else high = middle;
    }
    return low;
  }

  function range(path: string): [number, number] {
    const key = keyOf(path);
    if (key === "") return [0, starts.length];
    const at = firstNotBefore(key);
    if (at < starts.length && rawName(starts[at]) === key) return [at, at + 1];
    // "0" is the character after "/".
    return [firstNotBefore(`${key}/`), firstNotBefore(`${key}0`)];
  }

  return {
    has: (path) => listing.startsWith(`${keyOf(path)}\0`, starts[firstNotBefore(keyOf(path))] ?? listing.length),
    within: (path) => starts.slice(...range(path)).map(pathAt),
    count: (path) => range(path).reduce((from, to) => to - from),
    submodules,
    hidden,
    assumed: hidden.flatMap(({ path, skipped }) => (skipped ? [] : [path])),
  };
}
