// Policy patterns never become regular expressions: nothing here backtracks, so no pattern can stall the hook.

export type Test = (text: string) => boolean;

/** `*` stands for any text. */
export function wildcard(pattern: string): Test {
  if (!pattern.includes("*")) return (text) => text === pattern;
  const [head = "", ...middle] = pattern.split("*");
  const tail = middle.pop() ?? "";
  return (text) => {
    if (!text.startsWith(head) || !text.endsWith(tail)) return false;
    let at = head.length;
    for (const part of middle) {
      const found = text.indexOf(part, at);
      if (found < 0) return false;
      at = found + part.length;
    }
    return at <= text.length - tail.length;
  };
}

/** Whether the text fits any of the wildcard patterns. */
export function anyOf(patterns: readonly string[]): Test {
  const exact = new Set(patterns);
  const tests = patterns.filter((pattern) => pattern.includes("*")).map(wildcard);
  return (text) => exact.has(text) || tests.some((test) => test(text));
}

/** In a sequence, any number of items. */
export const GAP = Symbol("gap");

export type Sequence = readonly (Test | typeof GAP)[];

/** Each position in a sequence is one bit of a small integer, with room for a gap added at either end. */
export const MAX_PARTS = 24;

function passGaps(sequence: Sequence, positions: number): number {
  for (let at = 0; at < sequence.length; at++) {
    if (sequence[at] === GAP && positions & (1 << at)) positions |= 2 << at;
  }
  return positions;
}

/** Whether the items, in order, fill the whole sequence. Those whose index is `optional` may be passed over. */
export function fills(sequence: Sequence, items: readonly string[], optional?: ReadonlySet<number>): boolean {
  let positions = passGaps(sequence, 1);
  for (let index = 0; index < items.length && positions !== 0; index++) {
    let next = optional?.has(index) ? positions : 0;
    for (let at = 0; at < sequence.length; at++) {
      const part = positions & (1 << at) ? sequence[at] : undefined;
      if (part === GAP) next |= 1 << at;
      else if (part?.(items[index] ?? "")) next |= 2 << at;
    }
    positions = passGaps(sequence, next);
  }
  return (positions & (1 << sequence.length)) !== 0;
}

/** Each match is quick, but a policy with many patterns may meet an action with many words or paths. */
export function checkDeadline(deadline: number): void {
  if (performance.now() > deadline) throw new Error("its time budget was spent");
}
