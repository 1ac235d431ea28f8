import { type Entry, isEntry } from "./document.ts";

const quoted = (text: string): string => JSON.stringify(text).replaceAll("\x7F", "\\u007F");

export const dottedKey = (path: readonly string[]): string =>
  path.map((key) => (/^[\w-]+$/.test(key) ? key : quoted(key))).join(".");

export const pair = (path: readonly string[], value: unknown): string => `${dottedKey(path)} = ${inline(value)}`;

export const pairs = (entry: Entry, prefix: readonly string[] = []): string[] =>
  Object.entries(entry).map(([key, value]) => pair([...prefix, key], value));

export function inline(value: unknown): string {
  if (typeof value === "string") return quoted(value);
  if (Array.isArray(value)) return `[${value.map(inline).join(", ")}]`;
  if (!isEntry(value)) return String(value);
  return Object.keys(value).length === 0 ? "{}" : `{ ${pairs(value).join(", ")} }`;
}
