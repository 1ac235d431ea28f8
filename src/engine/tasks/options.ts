import { parseOptions, type Options } from "../programs/options.ts";

/**
 * Reads the options of a task runner. These have many long options and take no abbreviations, so
 * `--work` must not be read as `--workspace`. `valued` names those that take a value, with spaces between.
 */
export function readOptions(args: readonly string[], valued: string, stopAtOperand = false): Options {
  const flags = args.flatMap((arg) => /^--([^=]+)/.exec(arg)?.[1] ?? []);
  return parseOptions(args, { valued: valued.split(" "), flags, stopAtOperand });
}

/** Whether a switch is given, and not as `--name=false`. */
export const isOn = (options: Options, ...names: string[]): boolean =>
  options.has(...names) && options.value(...names) !== "false";

/** The arguments of a script, less a `--` in front of them. */
export const dropDashes = (words: readonly string[]): string[] =>
  words.filter((word, index) => index !== 1 || word !== "--");
