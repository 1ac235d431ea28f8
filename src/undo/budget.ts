import { setImmediate } from "node:timers/promises";

export const MEGABYTE = 1024 * 1024;
const MOST_ENTRIES = 250_000;
const TURN_MS = 50;

/** A limit was reached. The message completes "There is no undo: …". */
export class LimitError extends Error {}

/** The time and space that one snapshot may take. */
export class Budget {
  /** On the `performance.now()` clock. */
  readonly deadline: number;
  readonly #mostBytes: number;
  #bytes = 0;
  #entries = 0;
  #turnEnds = performance.now() + TURN_MS;

  constructor(deadline = Infinity, mostBytes = Infinity) {
    this.deadline = deadline;
    this.#mostBytes = mostBytes;
  }

  get bytesLeft(): number {
    return this.#mostBytes - this.#bytes;
  }

  /** Files are read synchronously, which is much faster, so long work pauses here to let an editor or service breathe. */
  async pace(): Promise<void> {
    const now = performance.now();
    if (now > this.deadline) throw new LimitError("saving takes longer than the agent can be held");
    if (now < this.#turnEnds) return;
    await setImmediate();
    this.#turnEnds = performance.now() + TURN_MS;
  }

  countEntry(): void {
    if (++this.#entries <= MOST_ENTRIES) return;
    throw new LimitError(`there are more than ${MOST_ENTRIES.toLocaleString("en")} files, the limit of one snapshot`);
  }

  spend(bytes: number): void {
    this.#bytes += bytes;
    if (this.#bytes <= this.#mostBytes) return;
    throw new LimitError(`there is more than ${this.#mostBytes / MEGABYTE} MB to save, the limit of one snapshot`);
  }
}
