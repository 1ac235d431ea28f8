import { lstatSync } from "node:fs";
import { dirname, join } from "node:path";
import { belayHome, type Caller } from "../store/caller.ts";
import { unlessMissing } from "../store/errors.ts";
import { liesIn } from "../store/real-path.ts";

export const LOOP_FILE = ".agent/loop.json";

export const loopPath = (folder: string): string => join(folder, LOOP_FILE);

export const loopsFolder = (caller: Caller): string => join(belayHome(caller), "loops");

export const hasLoopFile = (folder: string): boolean =>
  unlessMissing(() => lstatSync(loopPath(folder), { throwIfNoEntry: false })) !== undefined;

/** The nearest folder with a loop file from `cwd` up to its root, else the first other root that has one. */
export function findLoopFolder(cwd: string | undefined, roots: readonly string[]): string | undefined {
  const below: string[] = [];
  const isBelowRoot = (folder: string): boolean =>
    !roots.includes(folder) && roots.some((root) => liesIn(root, folder));
  let folder = cwd;
  for (; folder !== undefined && isBelowRoot(folder); folder = dirname(folder)) below.push(folder);
  const nearestFirst = roots.toSorted((one, other) => Number(other === folder) - Number(one === folder));
  return [...below, ...nearestFirst].find(hasLoopFile);
}
