import { readFileSync } from "node:fs";
import * as z from "zod/mini";
import { errorMessage, unlessMissing } from "./errors.ts";
import { withLock } from "./lock.ts";
import { writePrivate, type WriteOptions } from "./private-files.ts";

/** A JSON object on disk. `version` is stored beside its fields, so the schema must not have a field of that name. */
export interface StateFormat<T extends object> {
  readonly version: number;
  readonly schema: z.ZodMiniType<T>;
}

/** `value` is set only when the file is good, so `readState(…).value ?? fallback` suits throwaway state. */
export type Stored<T> =
  | { readonly kind: "ok"; readonly value: T }
  | { readonly kind: "missing"; readonly value?: undefined }
  /** `problem` is a sentence that names the file. */
  | { readonly kind: "damaged" | "newer"; readonly problem: string; readonly value?: undefined };

const isVersioned = (json: unknown): json is { version: number } =>
  typeof json === "object" && json !== null && "version" in json && typeof json.version === "number";

/** Never throws: a file that cannot be read counts as damaged. */
export function readState<T extends object>(path: string, format: StateFormat<T>): Stored<T> {
  const damaged = (cause: string): Stored<T> => ({ kind: "damaged", problem: `${path} cannot be read: ${cause}.` });
  let json: unknown;
  try {
    const bytes = unlessMissing(() => readFileSync(path));
    if (bytes === undefined) return { kind: "missing" };
    json = JSON.parse(new TextDecoder().decode(bytes));
  } catch (error) {
    // The parser's message quotes the text, which may hold a secret.
    return damaged(error instanceof SyntaxError ? "it is not valid JSON" : errorMessage(error));
  }
  if (!isVersioned(json)) return damaged("it has no format version");
  const { version, ...fields } = json;
  if (version > format.version) {
    return { kind: "newer", problem: `${path} was written by a newer Belay (format ${version}). Update this one.` };
  }
  if (version !== format.version) return damaged(`format ${version} is unknown`);
  const parsed = z.safeParse(format.schema, fields);
  if (parsed.success) return { kind: "ok", value: parsed.data };
  return damaged(`"${parsed.error.issues[0]?.path.join(".")}" is not valid`);
}

/** Undefined for a missing file. Throws for a damaged or newer one, for state that must not be silently replaced. */
export function requireState<T extends object>(path: string, format: StateFormat<T>): T | undefined {
  const stored = readState(path, format);
  if ("problem" in stored) throw new Error(stored.problem);
  return stored.value;
}

export function writeState<T extends object>(
  path: string,
  format: StateFormat<T>,
  value: NoInfer<T>,
  options?: WriteOptions,
): void {
  writePrivate(path, `${JSON.stringify({ version: format.version, ...value })}\n`, options);
}

/** Reads, changes and writes under a lock. A damaged or newer file is left alone, with an error that names it. */
export function updateState<T extends object>(
  path: string,
  format: StateFormat<T>,
  change: (current: T | undefined) => NoInfer<T>,
  options?: WriteOptions,
): Promise<T> {
  return withLock(path, () => {
    const next = change(requireState(path, format));
    writeState(path, format, next, options);
    return next;
  });
}
