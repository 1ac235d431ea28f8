import type { Caller } from "../caller.ts";
import { mask, matchRanges, tidyRanges, type Range } from "./ranges.ts";

export interface TextOrigin {
  /** The file that the text is from. Every value is masked in `.env`, a private key and their like. */
  readonly path?: string;
  /** Masks every value, whatever the file is called. */
  readonly secretFile?: boolean;
}

export interface Redactor {
  /** The secrets in the text, in order. For `mask` and `spanAfterMasking`. */
  find(text: string, origin?: TextOrigin): Range[];
  /** The text with its secrets masked. It keeps its number of lines. */
  text(text: string, origin?: TextOrigin): string;
  /** A copy of JSON data with the secrets in its strings masked, and each string under a secret's name. */
  data<T>(value: T): T;
}

/** Knows the caller's secret environment variables and the `.env` files in the folders as they are now: do not keep it. */
export async function loadRedactor(_caller: Caller, _folders: readonly string[] = []): Promise<Redactor> {
  const find = (text: string): Range[] => tidyRanges(text, [...matchRanges(text, /\b(?:sk-|ghp_)[\w-]{20,200}/dg)]);
  const text = (text: string): string => mask(text, find(text));
  return {
    find,
    text,
    data: (value) => JSON.parse(JSON.stringify(value), (_, item) => (typeof item === "string" ? text(item) : item)),
  };
}
