import type { Caller } from "../caller.ts";
import { findAssignedSecrets } from "./assignments.ts";
import { isSecretName } from "./names.ts";
import { MASK, mask, tidyRanges, type Range } from "./ranges.ts";

interface TextOrigin {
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

/** It knows the caller's secret variables and the folders' `.env` files as they are now, so load one for each job. */
export async function loadRedactor(caller: Caller, folders: readonly string[] = []): Promise<Redactor> {
  const [{ findShapedSecrets }, { findLiterals, knownSecrets }, { findEveryValue, isSecretFile }] = await Promise.all([
    import("./shapes.ts"),
    import("./known.ts"),
    import("./secret-files.ts"),
  ]);
  const literals = knownSecrets(caller, folders);
  const find = (text: string, { path = "", secretFile }: TextOrigin = {}): Range[] =>
    tidyRanges(text, [
      ...findLiterals(text, literals),
      ...findShapedSecrets(text),
      ...findAssignedSecrets(text),
      ...(secretFile || isSecretFile(path) ? findEveryValue(text) : []),
    ]);
  const text = (value: string, origin?: TextOrigin): string => mask(value, find(value, origin));
  const field = (name: string, value: unknown): unknown => {
    if (typeof value !== "string" || value === "") return value;
    return isSecretName(name) ? MASK : text(value);
  };
  return { find, text, data: (value) => (value === undefined ? value : JSON.parse(JSON.stringify(value, field))) };
}
