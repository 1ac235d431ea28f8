// What a project has installed and configured around one of its files.
import { existsSync } from "node:fs";
import { delimiter, dirname, isAbsolute, join } from "node:path";
import type { Caller } from "../store/caller.ts";
import { listFolder } from "../store/private-files.ts";
import { readSubject } from "../trust/trust.ts";

/** Where package managers put a project's own programs. */
const LOCAL_PROGRAMS = ["node_modules/.bin", ".venv/bin", ".venv/Scripts", "venv/bin", "venv/Scripts"];

export class Surroundings {
  /** From the file's folder up to the workspace's root. */
  readonly #folders: string[] = [];
  readonly #caller: Caller;

  /** Both paths are real, and the file lies in the root. */
  constructor(caller: Caller, root: string, file: string) {
    this.#caller = caller;
    for (let at = dirname(file); at.length >= root.length && at !== dirname(at); at = dirname(at))
      this.#folders.push(at);
  }

  /** The nearest file with such a name. */
  nearest(name: RegExp): string | undefined {
    for (const folder of this.#folders) {
      const found = listFolder(folder).find((entry) => name.test(entry));
      if (found) return join(folder, found);
    }
    return undefined;
  }

  /** The nearest package.json that has one of these keys, as a setting or a dependency. */
  packageNaming(...keys: readonly string[]): string | undefined {
    const key = new RegExp(`"(?:${keys.join("|")})"\\s*:`);
    return this.#folders
      .map((folder) => join(folder, "package.json"))
      .find((path) => existsSync(path) && key.test(readSubject(path).text));
  }

  /** The project's own copy, else the one on PATH. Nothing is ever downloaded. */
  program(name: string): string | undefined {
    const { env, platform } = this.#caller;
    const local = this.#folders.flatMap((folder) => LOCAL_PROGRAMS.map((place) => join(folder, place)));
    const onPath = (env.PATH ?? env.Path ?? "").split(delimiter).filter((folder) => isAbsolute(folder));
    const names = platform === "win32" ? [`${name}.exe`, `${name}.cmd`] : [name];
    return [...local, ...onPath].flatMap((folder) => names.map((each) => join(folder, each))).find(existsSync);
  }
}
