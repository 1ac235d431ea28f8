import { mkdirSync, readdirSync, writeFileSync } from "node:fs";
import { dirname } from "node:path";
import { writeFileSync as writeAtomically } from "atomically";
import { unlessMissing } from "./errors.ts";

export interface WriteOptions {
  /** False skips the wait for the disk, for state that may be lost with the power. The write stays atomic. */
  readonly durable?: boolean;
}

export function makePrivateFolder(path: string): void {
  mkdirSync(path, { recursive: true, mode: 0o700 });
}

/** The sorted names in a folder; none when it does not exist. */
export const listFolder = (path: string): string[] => unlessMissing(() => readdirSync(path).sort()) ?? [];

/** Replaces the file in one step, through any link. Without a mode, an existing file keeps its own. */
export function replaceFile(path: string, data: string | Uint8Array, options: WriteOptions & { mode?: number }): void {
  writeAtomically(path, undefined, {
    mode: options.mode,
    fsync: options.durable,
    // It retries a refused write in a busy loop, which only helps against a virus scanner's brief hold.
    timeout: 200,
    // The library ignores a short write, so a full disk would leave a cut-off file in place of the old one.
    tmpCreated: (temporary) => writeFileSync(temporary, data),
  });
}

/** Replaces the file in one step. It is 0600 from creation. */
export function writePrivate(path: string, data: string | Uint8Array, options: WriteOptions = {}): void {
  makePrivateFolder(dirname(path));
  replaceFile(path, data, { ...options, mode: 0o600 });
}
