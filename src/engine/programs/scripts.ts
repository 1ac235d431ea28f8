import { nameOf } from "../paths.ts";
import type { Program, Programs, Step } from "../step.ts";
import { derive, isKnown, type Stream } from "../text.ts";
import { readOperand } from "./file-io.ts";
import { withSwept } from "./lists.ts";
import { named } from "./names.ts";
import { parseOptions } from "./options.ts";

/** Installed programs are known by their names, not by their source. */
const INSTALLED = /^\/(?:usr|bin|sbin|opt\/homebrew|nix|snap)\/|\/(?:node_modules|\.?venv|vendor\/bin)\//;
const BUILD_WRAPPER = /^(?:gradlew|mvnw|configure)$/;

/** A command line that arrived as one argument. */
export const runLine = (line: string, step: Step): Promise<Stream> =>
  step.script(derive(line, [step.traits(line)]), "bash", { args: [] });

const shell: Program = async (args, step) => {
  const words = args.map((arg) => (/^\+[a-zA-Z]+$/.test(arg) ? `-${arg.slice(1)}` : arg));
  const options = parseOptions(words, { valued: ["o", "O", "rcfile", "init-file"], stopAtOperand: true });
  const [first, ...rest] = options.operands;
  if (options.has("n", "version", "help")) return undefined;
  if (options.has("c")) {
    return first === undefined
      ? undefined
      : step.script(derive(first, [step.traits(first)]), "bash", { args: rest.slice(1) });
  }
  if (first !== undefined && first !== "-" && !options.has("s")) {
    return step.script(readOperand(first, step), "bash", { args: rest, file: first });
  }
  // Commands that were written from a listing name files that the agent did not pick.
  const listed = step.stdin.swept ? step.stdin.text.split(/[\s"']+/) : [];
  return withSwept(listed, step).script(step.stdin, "bash", { args: first === "-" ? rest : options.operands });
};

/** Follows a program that is named by its path and is a script. Undefined for any other. */
export function runScriptFile(file: string, args: readonly string[], step: Step): Promise<Stream> | undefined {
  const path = step.resolve(file);
  const isInstalled =
    INSTALLED.test(path) && !step.situation.places.workspace.some((root) => INSTALLED.test(`${root}/`));
  const code = isInstalled || BUILD_WRAPPER.test(nameOf(path)) ? undefined : step.files.read(path);
  if (!code || (!isKnown(code.text) && !code.origin && !step.files.touched().has(path))) return undefined;
  const interpreter = /^#![ \t]*(\S[^\r\n]{0,255})/.exec(code.text)?.[1];
  if (interpreter !== undefined) return step.run([...interpreter.trim().split(/\s+/), file, ...args]);
  if (/\.ps1$/i.test(file)) return step.script(code, "powershell", { args, file });
  return step.script(code, /\.(?:bat|cmd)$/i.test(file) ? "cmd" : "bash", { args, file });
}

export const shellPrograms: Programs = named("sh bash zsh dash ash ksh mksh fish", shell);
