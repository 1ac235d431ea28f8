// Reads the files in which projects define their tasks. Their shape is never trusted: what does not fit counts as absent.
import { isRoot, join, parentOf } from "../paths.ts";
import type { Step } from "../step.ts";
import { isKnown, OPAQUE } from "../text.ts";

export type Table = Readonly<Record<string, unknown>>;

export const isTable = (value: unknown): value is Table =>
  typeof value === "object" && value !== null && !Array.isArray(value);

/** The value under a path of keys. */
export const field = (value: unknown, ...keys: string[]): unknown =>
  keys.reduce((at, key) => (isTable(at) && Object.hasOwn(at, key) ? at[key] : undefined), value);

export function tableAt(value: unknown, ...keys: string[]): Table {
  const found = field(value, ...keys);
  return isTable(found) ? found : {};
}

export function textAt(value: unknown, ...keys: string[]): string | undefined {
  const found = field(value, ...keys);
  return typeof found === "string" || typeof found === "number" || typeof found === "boolean" ? `${found}` : undefined;
}

/** A lone value counts as a list of one. */
export const listAt = (value: unknown, ...keys: string[]): unknown[] => [field(value, ...keys) ?? []].flat();

export const textsAt = (value: unknown, ...keys: string[]): string[] =>
  listAt(value, ...keys).flatMap((item) => textAt(item) ?? []);

/** The entries of a table that hold text, such as an environment. */
export const textTableAt = (value: unknown, ...keys: string[]): Record<string, string> =>
  Object.fromEntries(
    Object.entries(tableAt(value, ...keys)).flatMap(([name, item]) => textsAt(item).map((text) => [name, text])),
  );

/** With LF line ends and no byte order mark. Undefined for no file, or one whose text cannot be known. */
export function readSource(step: Step, path: string): string | undefined {
  const source = step.files.read(path);
  if (!source || !step.admit(source)) return undefined;
  return source.text.replace(/^\uFEFF/, "").replaceAll("\r\n", "\n");
}

async function parserFor(path: string): Promise<(text: string) => unknown> {
  if (path.endsWith(".toml")) return (await import("smol-toml")).parse;
  if (!/\.ya?ml$/.test(path)) return (await import("jsonc-parser")).parse;
  const { parse } = await import("yaml");
  return (text) => parse(text, { merge: true, uniqueKeys: false, logLevel: "error" });
}

/** JSON with comments, TOML or YAML, by the file's name. */
export async function readDocument(step: Step, path: string): Promise<Table | undefined> {
  const text = readSource(step, path);
  if (text === undefined) return undefined;
  const parse = await parserFor(path);
  try {
    return tableAt(parse(text));
  } catch {
    // The tool itself may read more than this parser does.
    step.admit(OPAQUE);
    return undefined;
  }
}

/** The folder and those around it, innermost first. None when the folder is not known. */
export function foldersUp(folder: string): string[] {
  if (!isKnown(folder)) return [];
  return isRoot(folder) ? [folder] : [folder, ...foldersUp(parentOf(folder))];
}

export const findIn = (step: Step, folder: string, names: readonly string[]): string | undefined =>
  names.map((name) => join(folder, name)).find((path) => step.files.type(step.files.real(path)) === "file");

/** The nearest file with one of the names, from the step's folder upwards. */
export function findUp(step: Step, names: readonly string[]): string | undefined {
  for (const folder of foldersUp(step.cwd)) {
    const path = findIn(step, folder, names);
    if (path !== undefined) return path;
  }
  return undefined;
}

/** The variables of the `.env` files that exist. Later files win. */
export async function readEnvFiles(step: Step, paths: readonly string[]): Promise<Record<string, string>> {
  const { parseEnv } = await import("node:util");
  const texts = paths.map((path) => step.files.read(step.resolve(path))?.text ?? "");
  return textTableAt(parseEnv(texts.join("\n")));
}
