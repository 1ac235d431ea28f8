import { below, isWithin } from "../paths.ts";
import { once } from "../remember.ts";
import { anyOf, fills, GAP, type Sequence } from "./wildcards.ts";

/** A path taken apart for matching. */
export interface Location {
  /** Lower-cased when `folded`. */
  readonly names: readonly string[];
  /** The names below the home folder, for a path that lies there. */
  readonly belowHome: readonly string[] | undefined;
  /** The file system ignores letter case. */
  readonly folded: boolean;
}

export type LocationTest = (location: Location) => boolean;

/** One spelling for all that name the same file. Windows also drops a stream's name and trailing dots and spaces. */
export function foldPath(path: string, platform: NodeJS.Platform): string {
  if (platform === "darwin") return path.normalize().toLowerCase();
  if (platform !== "win32") return path;
  return path
    .replace(/::\$DATA$/i, "")
    .replace(/(?<![. ])[. ]+(?=\/|$)/g, "")
    .toLowerCase();
}

const namesOf = (path: string): string[] => path.split("/").filter((name) => name !== "");

export function locate(path: string, home: string, platform: NodeJS.Platform): Location {
  const [place, folder] = [foldPath(path, platform), foldPath(home, platform)];
  return {
    names: namesOf(place),
    belowHome: isWithin(place, folder) ? namesOf(below(place, folder)) : undefined,
    folded: platform === "darwin" || platform === "win32",
  };
}

function compile(pattern: string): LocationTest {
  const parts: Sequence = namesOf(pattern).map((name) => (name === "**" ? GAP : anyOf(name.split("|"))));
  const [first] = parts;
  if (pattern.startsWith("/")) return ({ names }) => fills(parts, names);
  if (parts.length === 1 && typeof first === "function") return ({ names }) => first(names.at(-1) ?? "");
  const sequence: Sequence = pattern.startsWith("~/") ? parts.slice(1) : [GAP, ...parts];
  if (pattern.startsWith("~/")) return ({ belowHome }) => belowHome !== undefined && fills(sequence, belowHome);
  return ({ names }) => fills(sequence, names);
}

/** Names of which a matching path must hold one. */
export const keyNames = (pattern: string): string[] =>
  (namesOf(pattern).find((name) => name !== "~" && name !== "**") ?? "*").split("|");

function compileList(patterns: readonly string[]): LocationTest {
  const [wanted, unwanted] = [patterns.filter((text) => text[0] !== "!"), patterns.filter((text) => text[0] === "!")];
  const included = once(() => wanted.map(compile));
  const excluded = once(() => unwanted.map((pattern) => compile(pattern.slice(1))));
  // Nearly every path fails this, so the patterns are seldom even compiled.
  const isKeyName = anyOf(wanted.flatMap(keyNames));
  return (location) =>
    location.names.some(isKeyName) &&
    included().some((test) => test(location)) &&
    !excluded().some((test) => test(location));
}

/** Whether a place fits one of the patterns and none that starts with `!`. Compiled on first use. */
export function locationTest(patterns: readonly string[]): LocationTest {
  let exact: LocationTest | undefined;
  let folded: LocationTest | undefined;
  return (location) =>
    location.folded
      ? (folded ??= compileList(patterns.map((pattern) => pattern.toLowerCase())))(location)
      : (exact ??= compileList(patterns))(location);
}
