// A file name is any bytes. In one that is not UTF-8, each byte from 0x80 is held as a lone surrogate, which JSON keeps.
import { isUtf8 } from "node:buffer";
import { lstatSync, readdirSync, readlinkSync, type Stats } from "node:fs";
import { isRoot, join, parentOf } from "../engine/paths.ts";
import { unlessMissing } from "../store/errors.ts";

const ESCAPE_BASE = 0xdc00;

function decodeName(bytes: Buffer): string {
  if (isUtf8(bytes)) return bytes.toString();
  return String.fromCharCode(...Array.from(bytes, (byte) => (byte < 0x80 ? byte : ESCAPE_BASE + byte)));
}

/** Also for a list of paths that end in NUL, as git prints them. */
export function decodePath(bytes: Buffer): string {
  if (isUtf8(bytes)) return bytes.toString();
  return bytes.toString("latin1").replace(/[^/\0]+/g, (name) => decodeName(Buffer.from(name, "latin1")));
}

/** The path as the file system takes it. */
export function onDisk(path: string): string | Buffer {
  if (path.isWellFormed()) return path;
  const encode = (character: string): Buffer =>
    character.isWellFormed() ? Buffer.from(character) : Buffer.of(character.charCodeAt(0) - ESCAPE_BASE);
  return Buffer.concat(Array.from(path, encode));
}

/** What is at the path, without following a last link. */
export const inspect = (path: string): Stats | undefined =>
  unlessMissing(() => lstatSync(onDisk(path), { throwIfNoEntry: false }));

export const pathsIn = (folder: string): string[] =>
  unlessMissing(() => readdirSync(onDisk(folder), "buffer"))?.map((name) => join(folder, decodeName(name))) ?? [];

export const linkTarget = (path: string): string => decodePath(readlinkSync(onDisk(path), "buffer"));

export const modeOf = (stats: Stats): number => stats.mode & 0o7777;

/** Differs after any write to the file. */
export const stateOf = ({ ino, size, mtimeMs, ctimeMs }: Stats): string => `${ino}:${size}:${mtimeMs}:${ctimeMs}`;

/** Stays the same when the file is renamed. */
export const identityOf = ({ ino, birthtimeMs }: Stats): string => `${ino}:${birthtimeMs}`;

/** Nearest first, without the root. */
export function* foldersAbove(path: string): Generator<string> {
  for (let folder = parentOf(path); folder && !isRoot(folder); folder = parentOf(folder)) yield folder;
}

/** Whether the path or a folder above it is in the set. */
export const isCovered = (path: string, paths: Pick<ReadonlySet<string>, "has">): boolean =>
  paths.has(path) || foldersAbove(path).some((folder) => paths.has(folder));
