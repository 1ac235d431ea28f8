import { isAbsolute, relative, resolve, sep } from "node:path";
import { realPath } from "../store/real-path.ts";

/** The path from `root`, which is "" for the root itself and undefined outside it. Links are not followed. */
export function inside(root: string, path: string): string | undefined {
  const steps = relative(root, path);
  return isAbsolute(steps) || steps.split(sep)[0] === ".." ? undefined : steps;
}

/** Where a write to the path lands, from the root and with forward slashes. Throws when that is not the working tree. */
export function placeInTree(root: string, path: string): string {
  const steps = inside(realPath(root), realPath(resolve(root, path)))?.split(sep);
  if (!steps?.[0]) throw new Error(`${path} is not a file inside ${root}.`);
  if (steps.some((name) => name.toLowerCase() === ".git")) throw new Error(`${path} is one of git's own files.`);
  return steps.join("/");
}
