// The literal values of the caller's own secrets, which are masked whatever they look like.
import { readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { parseEnv } from "node:util";
import type { Caller } from "../caller.ts";
import { isSecretName } from "./names.ts";
import { matchRanges, type Range } from "./ranges.ts";
import { URL_PASSWORD } from "./shapes.ts";

const ENV_FILES = ["", ".local", ".development", ".development.local", ".production", ".production.local", ".staging"];
const MAX_ENV_BYTES = 2 ** 18;
const MIN_LENGTH = 6;
/** Masking these everywhere would garble ordinary text, and they protect nothing. */
const STOCK_VALUE = /^(?:password|postgres|secret|changeme|example|default|development|production|disabled|enabled)$/i;
/** A number, a word, a path, an address or a host: what `.env` holds beside secrets. */
const SETTING = /^(?:[\d.:]+$|[A-Za-z _.-]{0,19}$|[~.]{0,2}\/|[\w+]+:\/\/|[a-z\d.@-]+\.[a-z]+(?::\d+)?$|[a-z-]+-\d$)/;

function readEnvFile(path: string): [string, string | undefined][] {
  try {
    // Some password managers make `.env` a named pipe, which would block a reader.
    const stats = statSync(path, { throwIfNoEntry: false });
    if (!stats?.isFile() || stats.size > MAX_ENV_BYTES) return [];
    return Object.entries(parseEnv(new TextDecoder().decode(readFileSync(path))));
  } catch {
    // What this user cannot read, their agent cannot have printed.
    return [];
  }
}

export function knownSecrets(caller: Caller, folders: readonly string[]): string[] {
  const files = [...new Set(folders)].flatMap((folder) => ENV_FILES.map((suffix) => join(folder, `.env${suffix}`)));
  const secretsOf = (name: string, value: string, inEnvFile: boolean): string[] => [
    ...(isSecretName(name) || (inEnvFile && !SETTING.test(value)) ? [value] : []),
    ...Array.from(matchRanges(value, URL_PASSWORD), ({ start, end }) => value.slice(start, end)),
  ];
  const secrets = [
    ...Object.entries(caller.env).flatMap(([name, value = ""]) => secretsOf(name, value, false)),
    ...files.flatMap(readEnvFile).flatMap(([name, value = ""]) => secretsOf(name, value, true)),
  ].filter((value) => value.length >= MIN_LENGTH && !STOCK_VALUE.test(value));
  const spellings = (value: string): string[] => [
    value,
    JSON.stringify(value).slice(1, -1),
    encodeURIComponent(value.toWellFormed()),
  ];
  return [...new Set(secrets.flatMap(spellings))];
}

export function* findLiterals(text: string, literals: readonly string[]): Generator<Range> {
  for (const literal of literals) {
    for (let start = text.indexOf(literal); start >= 0; start = text.indexOf(literal, start + literal.length)) {
      yield { start, end: start + literal.length };
    }
  }
}
