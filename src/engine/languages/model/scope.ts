import { either, type Value } from "./values.ts";

type Table = Map<string, Value>;
/** The values that a branch replaced, by table and name. */
type Journal = Map<Table, Map<string, Value | undefined>>;

export interface Scope {
  readonly variables: Table;
  readonly parent?: Scope;
}

export const childOf = (parent?: Scope): Scope => ({ variables: new Map(), parent });

/** The nearest scope that has the name, else the outermost. */
export function holderOf(scope: Scope, name: string): Scope {
  let holder = scope;
  while (!holder.variables.has(name) && holder.parent) holder = holder.parent;
  return holder;
}

export const read = (scope: Scope, name: string): Value | undefined => holderOf(scope, name).variables.get(name);

/** Sets variables and fields so that branches which may each run all start from the same values. */
export class Branches {
  readonly #journals: Journal[] = [];

  set(table: Table, name: string, value: Value): void {
    const journal = this.#journals.at(-1);
    if (journal) note(journal, table, name, table.get(name));
    table.set(name, value);
  }

  /** Afterwards each variable holds any of the values that a branch left in it. */
  async explore<T>(branches: readonly (() => Promise<T>)[]): Promise<T[]> {
    const results: T[] = [];
    const outcomes: Journal[] = [];
    for (const branch of branches) {
      const journal: Journal = new Map();
      this.#journals.push(journal);
      results.push(await branch());
      this.#journals.pop();
      outcomes.push(rewind(journal));
    }
    const merged: Journal = new Map();
    for (const [table, name] of outcomes.flatMap(entriesOf)) {
      const options = outcomes.flatMap((outcome) => outcome.get(table)?.get(name) ?? table.get(name) ?? []);
      note(merged, table, name, either(options));
    }
    for (const [table, name, value] of entriesOf(merged)) if (value) this.set(table, name, value);
    return results;
  }
}

function note(journal: Journal, table: Table, name: string, value: Value | undefined): void {
  const names = journal.get(table) ?? new Map<string, Value | undefined>();
  if (!names.has(name)) journal.set(table, names.set(name, value));
}

const entriesOf = (journal: Journal): (readonly [Table, string, Value | undefined])[] =>
  [...journal].flatMap(([table, names]) => [...names].map(([name, value]) => [table, name, value] as const));

/** Puts the old values back and gives the new ones. */
function rewind(journal: Journal): Journal {
  const outcome: Journal = new Map();
  for (const [table, name, old] of entriesOf(journal)) {
    note(outcome, table, name, table.get(name));
    if (old) table.set(name, old);
    else table.delete(name);
  }
  return outcome;
}
