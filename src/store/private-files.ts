import { mkdirSync } from "node:fs";
import { dirname } from "node:path";
import { writeFileSync } from "atomically";

export function makePrivateFolder(path: string): void {
  mkdirSync(path, { recursive: true, mode: 0o700 });
}

/** Replaces the file in one step. It is 0600 from creation. */
export function writePrivate(path: string, data: string | Uint8Array): void {
  makePrivateFolder(dirname(path));
  writeFileSync(path, data, { mode: 0o600, chown: false });
}
