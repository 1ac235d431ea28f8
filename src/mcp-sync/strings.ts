import { isEntry } from "./documents/document.ts";

export type FieldPath = readonly (string | number)[];

/** A copy of JSON data with each string changed. `previous` is the string before it in a list. */
export function mapStrings(
  value: unknown,
  change: (text: string, path: FieldPath, previous?: string) => string,
  path: FieldPath = [],
  previous?: unknown,
): unknown {
  if (typeof value === "string") return change(value, path, typeof previous === "string" ? previous : undefined);
  if (Array.isArray(value)) return value.map((item, at) => mapStrings(item, change, [...path, at], value[at - 1]));
  if (!isEntry(value)) return value;
  return Object.fromEntries(
    Object.entries(value).map(([key, item]) => [key, mapStrings(item, change, [...path, key])]),
  );
}

/** AG Kit's three forms. */
const PLACEHOLDER = /YOUR_[A-Z\d_]+|CHANGE_ME|<[^<>\n]+>/;

export const placeholderIn = (text: string): string | undefined =>
  PLACEHOLDER.exec(text.replace(/\$\{[\w:]+\}/g, ""))?.[0];

/** Each as `YOUR_API_KEY in args.3`. */
export function findPlaceholders(entry: unknown): string[] {
  const found: string[] = [];
  mapStrings(entry, (text, path) => {
    const placeholder = placeholderIn(text);
    if (placeholder) found.push(`${placeholder} in ${path.join(".")}`);
    return text;
  });
  return found;
}
