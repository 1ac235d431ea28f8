/** One server as a file holds it. */
export type Entry = Readonly<Record<string, unknown>>;

/** Entries by name. Undefined removes the server. */
export type Edits = ReadonlyMap<string, unknown>;

/** A file with a section of servers. Opening one throws, naming the line, when it does not parse. */
export interface Document {
  /** Plain JSON data, not validated. */
  readonly servers: ReadonlyMap<string, unknown>;
  readonly hasSection: boolean;
  /** No edit changes the text before `start` or from `end` on. */
  readonly span: { readonly start: number; readonly end: number };
  /** The text with these servers changed, and of each only the fields that differ. */
  edit(edits: Edits, options?: { readonly dropEmptySection?: boolean }): string;
}

export const isEntry = (value: unknown): value is Entry =>
  typeof value === "object" && value !== null && !Array.isArray(value);

/** Names come from files, so `constructor` must not find the prototype's. */
export const fieldOf = (entry: Entry, key: string): unknown => (Object.hasOwn(entry, key) ? entry[key] : undefined);

/** Parsers give objects without a prototype, dates and big integers, which would spoil comparisons. */
export const plainData = (value: unknown): unknown =>
  JSON.parse(JSON.stringify(value, (_key, item) => (typeof item === "bigint" ? Number(item) : item)));

export const edited = (servers: ReadonlyMap<string, unknown>, edits: Edits): Entry =>
  Object.fromEntries([...new Map([...servers, ...edits])].filter(([, entry]) => entry !== undefined));
