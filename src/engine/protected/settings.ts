import { parse, type ParseError } from "jsonc-parser";

/** One value in a settings file. */
export interface Setting {
  /** Lower-cased, outermost first, without the positions in lists. */
  readonly keys: readonly string[];
  readonly value: unknown;
  /** The objects around it, outermost first, without the file's own. */
  readonly holders: readonly object[];
  /** The innermost object in a list that holds it, such as one task. */
  readonly item: object | undefined;
}

const MAX_DEPTH = 32;

export const isObject = (value: unknown): value is object => typeof value === "object" && value !== null;

function* flatten(setting: Setting, depth: number): Generator<Setting> {
  const { keys, value, item } = setting;
  if (!isObject(value)) return yield setting;
  if (depth > MAX_DEPTH) throw new Error("nested too deeply");
  const isList = Array.isArray(value);
  const holders = isList || depth === 0 ? setting.holders : [...setting.holders, value];
  for (const [key, child] of Object.entries(value)) {
    const inner = {
      keys: isList ? keys : [...keys, key.toLowerCase()],
      item: isList && isObject(child) ? child : item,
    };
    yield* flatten({ ...inner, value: child, holders }, depth + 1);
  }
}

function parseJson(text: string, strict: boolean): unknown {
  if (strict) return JSON.parse(text);
  const errors: ParseError[] = [];
  const value: unknown = parse(text, errors, { allowTrailingComma: true, allowEmptyContent: true });
  if (errors.length > 0) throw new Error("not JSON");
  return value;
}

/** Every value in a JSON or TOML file. Undefined when it does not parse; with `strict`, also for a comment in JSON. */
export async function readSettings(path: string, text: string, strict = false): Promise<Setting[] | undefined> {
  const toml = /\.toml$/i.test(path) ? await import("smol-toml") : undefined;
  try {
    const source = text.replace(/^\uFEFF/, "");
    const value = toml ? toml.parse(source) : parseJson(source, strict);
    return [...flatten({ keys: [], value: value ?? {}, holders: [], item: undefined }, 0)];
  } catch {
    return undefined;
  }
}

/** The settings that `covers` picks, by any tail of their key, each as text that differs when the setting does. */
export function pickSettings(settings: readonly Setting[], covers: (key: string) => boolean): Map<string, string> {
  const picked = new Map<string, string>();
  const items = new Set<object>();
  for (const { keys, value, item } of settings) {
    if ((item && items.has(item)) || !keys.some((_, at) => covers(keys.slice(at).join(".")))) continue;
    if (item) items.add(item);
    picked.set(JSON.stringify([keys, item ?? value]), keys.join("."));
  }
  return picked;
}
