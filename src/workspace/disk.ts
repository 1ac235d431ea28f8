import {
  type Dirent,
  lstatSync,
  readdirSync,
  readFileSync,
  readlinkSync,
  realpathSync,
  type Stats,
  statSync,
} from "node:fs";
import type { EntryType, Facts } from "../engine/facts.ts";
import { absolute, fromNative, isRoot, join, nameOf, parentOf } from "../engine/paths.ts";
import { remember } from "../engine/remember.ts";
import type { Caller } from "../store/caller.ts";

export type Disk = Pick<Facts, "type" | "readLink" | "list" | "readText" | "modified">;

const TEXT_LIMIT_BYTES = 4 * 1024 * 1024;

/** The failures that the agent's own command would meet too. Any other, such as too many open files, is thrown. */
const OUT_OF_REACH = /^(?:ENOENT|ENOTDIR|EACCES|EPERM|ELOOP|ENAMETOOLONG|EINVAL|ERR_INVALID_ARG_VALUE)$/;

function reach<T>(look: () => T): T | undefined {
  try {
    return look();
  } catch (error) {
    if (OUT_OF_REACH.test((error as NodeJS.ErrnoException).code ?? "")) return undefined;
    throw error;
  }
}

function typeOf(entry: Stats | Dirent): EntryType {
  if (entry.isFile()) return "file";
  if (entry.isDirectory()) return "folder";
  if (entry.isSymbolicLink()) return "link";
  return entry.isBlockDevice() || entry.isCharacterDevice() ? "device" : "other";
}

function readText(path: string): string | undefined {
  const stats = statSync(path, { throwIfNoEntry: false });
  if (!stats?.isFile() || stats.size > TEXT_LIMIT_BYTES) return undefined;
  // The kernel's own files claim to be empty, and reading some of them never ends.
  return stats.size === 0 ? "" : new TextDecoder().decode(readFileSync(path));
}

/** Each answer is remembered, so make one for each verdict. */
export function openDisk(): Disk {
  return {
    type: remember((path) => {
      const stats = reach(() => lstatSync(path, { throwIfNoEntry: false }));
      return stats && typeOf(stats);
    }),
    readLink: remember((path) => reach(() => readlinkSync(path))),
    list: remember((folder) =>
      (reach(() => readdirSync(folder, { withFileTypes: true })) ?? []).map((entry) => ({
        name: entry.name,
        type: typeOf(entry),
      })),
    ),
    readText: remember((path) => reach(() => readText(path))),
    modified: remember((path) => reach(() => statSync(path, { throwIfNoEntry: false }))?.mtimeMs),
  };
}

/** Absolute and in the engine's spelling, with links followed as far as the path exists. */
export function realPath({ cwd, platform }: Caller, path: string): string {
  const follow = (whole: string): string => {
    const real = reach(() => realpathSync.native(whole));
    if (real !== undefined) return fromNative(real, platform);
    return isRoot(whole) ? whole : join(follow(parentOf(whole)), nameOf(whole));
  };
  return follow(absolute(fromNative(cwd, platform), fromNative(path, platform)));
}
