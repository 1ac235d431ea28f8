import * as z from "zod/mini";

/** One argument's name, or its known spellings with the host's own first. */
export type Keys = string | readonly string[];

const fields = z.record(z.string(), z.unknown());

/** Some hosts send an object as JSON text. Other text, such as a patch, stays as it is. */
export function unwrapJson(value: unknown): unknown {
  if (typeof value !== "string") return value;
  try {
    return JSON.parse(value);
  } catch {
    return value;
  }
}

/** A tool's arguments. Models write them, so only what an action cannot do without is required. */
export class ToolArguments {
  readonly value: unknown;
  readonly #fields: Readonly<Record<string, unknown>>;

  constructor(value: unknown) {
    this.value = unwrapJson(value);
    this.#fields = fields.safeParse(this.value).data ?? {};
  }

  text(keys: Keys): string | undefined {
    return this.#values(keys).find((value) => typeof value === "string");
  }

  required(keys: Keys): string {
    const text = this.text(keys);
    if (text === undefined) throw new Error(`the argument ${[keys].flat().join(" or ")} is missing`);
    return text;
  }

  /** A list of strings, or a single one. */
  texts(keys: Keys): string[] {
    return this.#values(keys)
      .flat()
      .filter((value) => typeof value === "string");
  }

  flag(keys: Keys): boolean {
    return this.#values(keys).some((value) => value === true || value === "true");
  }

  get(key: string): unknown {
    return this.#fields[key];
  }

  list(key: string): ToolArguments[] {
    const items = unwrapJson(this.#fields[key]);
    if (!Array.isArray(items)) throw new Error(`the list ${key} is missing`);
    return items.map((item) => new ToolArguments(item));
  }

  #values(keys: Keys): unknown[] {
    return [keys].flat().map((key) => this.#fields[key]);
  }
}
