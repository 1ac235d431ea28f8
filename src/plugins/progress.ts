import { setImmediate } from "node:timers/promises";

export type Progress = (step: string, done: number, total: number) => void;

/** The editor's other extensions share the thread, and a lock's heartbeat needs its turn. */
const SLICE_MS = 25;

/** Does the work for each item in turn, and pauses now and then to report. The list may grow meanwhile. */
export async function each<Item>(
  step: string,
  items: readonly Item[],
  progress: Progress | undefined,
  work: (item: Item) => unknown,
): Promise<void> {
  let pause = 0;
  for (const [done, item] of items.entries()) {
    if (performance.now() >= pause) {
      progress?.(step, done, items.length);
      await setImmediate();
      pause = performance.now() + SLICE_MS;
    }
    await work(item);
  }
}
