// Finds real credentials in a server's entry, and puts references in their place.
import { mask, type Range } from "../store/redact/ranges.ts";
import type { Redactor } from "../store/redact/redactor.ts";
import type { Dialect } from "./dialects.ts";
import { referencesIn, spellReference } from "./references.ts";
import { type FieldPath, mapStrings, placeholderIn } from "./strings.ts";

export interface Credential {
  readonly server: string;
  readonly field: string;
  /** The variable that should hold it. */
  readonly variable: string;
  readonly secret: string;
}

/** These hold the names of variables. */
const NAMING_FIELDS = new Set<unknown>(["env_vars", "env_http_headers", "bearer_token_env_var"]);

const upperSnake = (text: string): string =>
  text
    .replace(/(?<=[a-z])(?=[A-Z])/g, "_")
    .toUpperCase()
    .replace(/[^A-Z\d]+/g, "_")
    .replace(/^_|_$/g, "")
    .replace(/^(?=\d)/, "MCP_");

/** What the value is called: its key, or the option before it. */
const labelOf = (path: FieldPath, previous = ""): string =>
  typeof path.at(-1) === "string" ? String(path.at(-1)) : (/^--?[\w-]+$/.exec(previous)?.[0] ?? "");

/** The redactor goes by a value's name too, so it sees the two together. */
function secretsIn(text: string, label: string, redactor: Redactor): Range[] {
  const lead = `"${label}": "`;
  const scheme = /^(?:bearer|basic|token) /i.exec(text)?.[0].length ?? 0;
  const ranges = redactor.find(`${lead}${text.replace(/["\\\s]/g, (it) => (it === " " ? it : "\0"))}"`);
  return ranges
    .map(({ start, end }) => ({
      start: Math.max(scheme, start - lead.length),
      end: Math.min(text.length, end - lead.length),
    }))
    .filter(({ start, end }) => start < end && !placeholderIn(text.slice(start, end)));
}

/** For showing strings apart from their file, where quoting could hide part of a secret from the redactor. */
export const maskCredentials = <Data>(data: Data, redactor: Redactor): Data =>
  mapStrings(data, (text, path, previous) => mask(text, secretsIn(text, labelOf(path, previous), redactor))) as Data;

function suggestVariable(server: string, path: FieldPath, label: string, isWhole: boolean): string {
  if (path[0] === "env" && isWhole && /^[A-Za-z_]\w*$/.test(label)) return label;
  const kind = /^(?:authorization|(?:server|http)?url|)$/i.test(label) ? "token" : label.replace(/^x-/i, "");
  return upperSnake(`${server}_${kind}${path[0] === "env" ? "_secret" : ""}`);
}

/** Gives each secret of one file a variable, and never two secrets the same one. */
export class CredentialFinder {
  readonly found: Credential[] = [];
  readonly #redactor: Redactor;
  readonly #secrets = new Map<string, string>();

  constructor(redactor: Redactor) {
    this.#redactor = redactor;
  }

  /** The entry with references for its credentials, which are added to `found`. */
  replace(server: string, entry: unknown, dialect: Dialect): unknown {
    return mapStrings(entry, (text, path, previous) => {
      if (NAMING_FIELDS.has(path[0])) return text;
      const label = labelOf(path, previous);
      const refer = (wanted: string, secret: string): string => {
        let variable = wanted;
        for (let count = 2; (this.#secrets.get(variable) ?? secret) !== secret; count++)
          variable = `${wanted}_${count}`;
        this.#secrets.set(variable, secret);
        this.found.push({ server, field: path.join("."), variable, secret });
        return spellReference(variable, dialect);
      };
      return text.replace(/\$\{[^{}]*\}|(?:(?!\$\{[^{}]*\}).)+/gs, (piece) => {
        if (piece.startsWith("${")) {
          const [reference] = referencesIn(piece);
          const hasSecretDefault = reference?.fallback && this.#redactor.find(reference.fallback).length > 0;
          return hasSecretDefault ? refer(reference.name, reference.fallback ?? "") : piece;
        }
        let [result, at] = ["", 0];
        // Beside a reference, the name says nothing about the literal part.
        for (const { start, end } of secretsIn(piece, piece === text ? label : "", this.#redactor)) {
          const secret = piece.slice(start, end);
          result += piece.slice(at, start) + refer(suggestVariable(server, path, label, secret === text), secret);
          at = end;
        }
        return result + piece.slice(at);
      });
    });
  }
}
