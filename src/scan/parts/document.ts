// Settings in JSON, TOML or YAML as plain data, with a way back to the place in the text.
import { findNodeAtLocation, getNodeValue, parseTree, type ParseError } from "jsonc-parser";
import type { Range } from "../../store/redact/ranges.ts";

export type KeyPath = readonly (string | number)[];

export interface SettingsDocument {
  readonly value: unknown;
  /** It has syntax errors, so a host may read something else in it. */
  readonly faultAt?: number;
  readonly locate: (path: KeyPath) => Range;
}

function readJson(text: string): SettingsDocument {
  const errors: ParseError[] = [];
  const tree = parseTree(text, errors, { allowTrailingComma: true, allowEmptyContent: true });
  return {
    value: tree && getNodeValue(tree),
    faultAt: errors[0]?.offset,
    locate(path) {
      const node = tree && findNodeAtLocation(tree, [...path]);
      const { offset = 0, length = 0 } = (node?.parent?.type === "property" ? node.parent : node) ?? {};
      return { start: offset, end: offset + length };
    },
  };
}

/** These parsers keep no places, so each key is looked for after the one before it. */
const searchKeys = (text: string) => (path: KeyPath) => {
  let start = 0;
  for (const key of path) if (typeof key === "string") start = Math.max(start, text.indexOf(key, start));
  return { start, end: text.length };
};

async function readWith(text: string, parse: () => Promise<unknown>): Promise<SettingsDocument> {
  const locate = searchKeys(text);
  return parse().then(
    (value) => ({ value, locate }),
    () => ({ value: undefined, faultAt: 0, locate }),
  );
}

export const readYaml = (text: string): Promise<SettingsDocument> =>
  readWith(text, async () => (await import("yaml")).parse(text, { logLevel: "error", uniqueKeys: false }));

/** Undefined for a file of any other format. */
export async function readDocument(name: string, text: string): Promise<SettingsDocument | undefined> {
  if (/\.(?:jsonc?|code-workspace)$/i.test(name)) return readJson(text);
  if (/\.toml$/i.test(name)) return readWith(text, async () => (await import("smol-toml")).parse(text));
  return /\.ya?ml$/i.test(name) ? readYaml(text) : undefined;
}
