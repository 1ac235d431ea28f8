import type { History, Note } from "./step.ts";

/** A stretch of the action that may be skipped. What happened in it is sure only while analysis is still inside. */
export interface Branch {
  open: boolean;
}

export class Branches implements History {
  current: Branch = { open: true };
  readonly #notes = new Map<string, { note: Note; branch: Branch }[]>();

  async maybe<T>(body: () => Promise<T>): Promise<T> {
    const outer = this.current;
    const branch: Branch = { open: true };
    this.current = branch;
    try {
      return await body();
    } finally {
      branch.open = false;
      this.current = outer;
    }
  }

  add(note: Note): void {
    append(this.#notes, note.topic, { note, branch: this.current });
  }

  recall(topic: string): { note: Note; sure: boolean }[] {
    return (this.#notes.get(topic) ?? []).map(({ note, branch }) => ({ note, sure: branch.open }));
  }
}

export function append<Key, Value>(lists: Map<Key, Value[]>, key: Key, value: Value): void {
  const list = lists.get(key);
  if (list) list.push(value);
  else lists.set(key, [value]);
}
