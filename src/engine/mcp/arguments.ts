/** `deleteManyRows`, `delete_many-rows` and `Delete.Many.Rows` all give the same words. */
export const wordsOf = (name: string): string[] =>
  name
    .replace(/([a-z\d])([A-Z])/g, "$1 $2")
    .toLowerCase()
    .match(/[a-z\d]+/g) ?? [];

const MAX_DEPTH = 4;
const MAX_FLAGS = 20;
const MAX_FLAG_LENGTH = 200;

const isObject = (value: unknown): value is Record<string, unknown> => typeof value === "object" && value !== null;

/** A tool's arguments, by keys spelled as `file-path`, whatever their case and however they are nested. */
class ToolArguments {
  readonly #values = new Map<string, unknown[]>();
  readonly #outermost: [string, unknown][] = [];

  constructor(args: unknown) {
    this.#collect(args, 0);
  }

  #collect(value: unknown, depth: number): void {
    if (!isObject(value) || depth > MAX_DEPTH) return;
    for (const [name, item] of Object.entries(value)) {
      if (!Array.isArray(value)) {
        const key = wordsOf(name).join("-");
        if (!this.#values.get(key)?.push(item)) this.#values.set(key, [item]);
        if (depth === 0) this.#outermost.push([key, item]);
      }
      this.#collect(item, depth + 1);
    }
  }

  values(keys: readonly string[]): unknown[] {
    return keys.flatMap((key) => this.#values.get(key) ?? []);
  }

  texts(keys: readonly string[]): string[] {
    return this.values(keys)
      .flat()
      .filter((value) => typeof value === "string");
  }

  /** In the form that command rules match: `--dry-run=true`. */
  asFlags(): string[] {
    return this.#outermost.slice(0, MAX_FLAGS).flatMap(([key, value]) => {
      if (value === null || value === undefined) return [];
      const text = typeof value === "string" ? value : JSON.stringify(value);
      return `--${key}=${text.slice(0, MAX_FLAG_LENGTH)}`;
    });
  }
}

export interface ToolCall {
  readonly args: ToolArguments;
  /** Whether the tool's name holds one of these words, given with spaces between them. */
  readonly named: (words: string) => boolean;
  /** The same for the names of the tool and its server together. */
  readonly about: (words: string) => boolean;
}

export function readCall(server: string, tool: string, args: unknown): ToolCall {
  const holds = (name: string): ((words: string) => boolean) => {
    const own = new Set(wordsOf(name));
    return (words) => words.split(" ").some((word) => own.has(word));
  };
  return { args: new ToolArguments(args), named: holds(tool), about: holds(`${server} ${tool}`) };
}
