import type { Dialect } from "../../engine/action.ts";
import { quoteForSh } from "../../setup/commands.ts";
import type { Range } from "../../store/redact/ranges.ts";

/** Something in a file that acts by itself: a command, or else a setting. */
export interface Part extends Range {
  /** What starts the command, or the setting's key. */
  readonly label: string;
  /** The command, or the setting's value. */
  readonly text: string;
  readonly shell?: Dialect;
  /** It runs only when someone calls for it, so it matters only if the engine objects. */
  readonly onRequest?: boolean;
  /** Differs whenever the part would act differently. */
  readonly identity: string;
}

export type Fields = Readonly<Record<string, unknown>>;

export const isFields = (value: unknown): value is Fields =>
  typeof value === "object" && value !== null && !Array.isArray(value);

export const listOf = (value: unknown): readonly unknown[] => (value === undefined ? [] : [value].flat());

/** A task may give a word as `{ value, quoting }`. */
export const wordOf = (value: unknown): string => {
  const word = isFields(value) ? value.value : value;
  return typeof word === "string" ? word : (JSON.stringify(word) ?? "");
};

export const quoteWord = (word: string): string => (/^[\w@%+=:,./${}-]+$/.test(word) ? word : quoteForSh(word));

/** A lone string is a line for the shell. In a list, or among the arguments, each item is one word. */
export function commandLine(command: unknown, args?: unknown): string {
  const head = Array.isArray(command) ? command.map(wordOf).map(quoteWord) : [wordOf(command)];
  return [...head, ...listOf(args).map(wordOf).map(quoteWord)].join(" ");
}

/** A variable such as NODE_OPTIONS can change what a harmless command does, so the variables are shown with it. */
export function withVariables(command: string, env: unknown): string {
  const variables = Object.entries(isFields(env) ? env : {}).filter(([name]) => /^[A-Za-z_]\w*$/.test(name));
  return [...variables.map(([name, value]) => `${name}=${quoteWord(wordOf(value))}`), command].join(" ");
}
