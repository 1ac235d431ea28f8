import { rmSync, statSync } from "node:fs";
import { join } from "node:path";
import { listFolder } from "../store/private-files.ts";

/** Since the file last changed; undefined when it is not there. */
export function ageOf(path: string): number | undefined {
  const stats = statSync(path, { throwIfNoEntry: false });
  return stats && Date.now() - stats.mtimeMs;
}

export function removeOlderThan(folder: string, lifeMs: number): void {
  for (const path of listFolder(folder).map((name) => join(folder, name))) {
    if ((ageOf(path) ?? 0) > lifeMs) rmSync(path, { recursive: true, force: true });
  }
}
