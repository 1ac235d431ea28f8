import { readlinkSync, realpathSync } from "node:fs";
import { basename, dirname, join, resolve, sep } from "node:path";
import { unlessMissing } from "./errors.ts";

/** Where a write to the path lands. Unlike `realpath`, it also answers for a file that does not exist yet. */
export function realPath(path: string): string {
  const real = unlessMissing(() => realpathSync.native(path));
  if (real !== undefined || dirname(path) === path) return real ?? path;
  const folder = realPath(dirname(path));
  const link = unlessMissing(() => readlinkSync(path));
  return link === undefined ? join(folder, basename(path)) : realPath(resolve(folder, link));
}

/** Whether the path is below the folder, once every link is followed. */
export const liesIn = (folder: string, path: string): boolean => realPath(path).startsWith(realPath(folder) + sep);
