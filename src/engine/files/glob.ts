import { MAX_WALK } from "../limits.ts";
import { join, rootOf } from "../paths.ts";
import type { FileView } from "../step.ts";
import { UNKNOWN } from "../text.ts";
import { hasWildcard, patternMatcher, unescapePattern } from "./pattern.ts";

type Disk = Pick<FileView, "list" | "real" | "type">;
type GlobOptions = Parameters<FileView["glob"]>[1];

/** Matches keep the pattern's own spelling. Past the walk limit there is one, which ends in UNKNOWN. */
export function glob(disk: Disk, pattern: string, { dot = false, ignoreCase = false }: GlobOptions = {}): string[] {
  const root = rootOf(pattern) ?? "/";
  const segments = pattern.slice(root.length).split("/");
  let matches = [root];
  let fixed: string | undefined;
  let visited = 0;
  const entriesOf = (folder: string): ReturnType<Disk["list"]> => {
    const entries = visited > MAX_WALK ? [] : disk.list(disk.real(folder));
    visited += entries.length;
    return entries;
  };

  for (const [index, segment] of segments.entries()) {
    if (!hasWildcard(segment)) {
      const name = unescapePattern(segment);
      const exists = (folder: string): boolean =>
        disk.type(disk.real(folder)) === "folder" &&
        (/^\.{0,2}$/.test(name) || disk.type(join(disk.real(folder), name)) !== undefined);
      matches = (fixed === undefined ? matches : matches.filter(exists)).map((folder) => join(folder, name));
      continue;
    }
    fixed ??= matches[0];
    const isShown = (name: string): boolean => dot || name[0] !== "." || /^\\?\./.test(segment);
    if (segment === "**" && index < segments.length - 1) {
      // Bash without globstar goes one level down, zsh all the way; the wider reading covers both.
      for (const folder of matches) {
        for (const { name, type } of entriesOf(folder)) {
          if (type === "folder" && isShown(name)) matches.push(join(folder, name));
        }
      }
      continue;
    }
    const isMatch = patternMatcher(segment, ignoreCase);
    matches = matches.flatMap((folder) =>
      entriesOf(folder).flatMap(({ name }) => (isShown(name) && isMatch(name) ? [join(folder, name)] : [])),
    );
  }
  return visited > MAX_WALK ? [join(fixed ?? root, UNKNOWN)] : matches.sort();
}
