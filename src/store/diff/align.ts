import type { diffArrays } from "diff";

/** Myers' algorithm costs about the square of this for one stretch. Past it, the stretch shows as wholly replaced. */
const MAX_EDITS = 400;
/** Comparisons that one diff may spend on such stretches, beyond an allowance for each line. */
const BASE_BUDGET = 1_000_000;
const BUDGET_PER_LINE = 20;

/** Indexes of a line in the old and the new text. */
export type Pair = readonly [old: number, next: number];

/** Each line's index, or -1 for one that occurs more than once. */
function positions(lines: readonly string[]): Map<string, number> {
  const found = new Map<string, number>();
  lines.forEach((line, index) => found.set(line, found.has(line) ? -1 : index));
  return found;
}

/** The longest run of pairs that rises in the new text, given pairs that rise in the old one. */
function longestRising(pairs: readonly Pair[]): Pair[] {
  interface Link {
    readonly pair: Pair;
    readonly previous: Link | undefined;
  }
  const ends: Link[] = [];
  for (const pair of pairs) {
    let low = 0;
    for (let high = ends.length; low < high;) {
      const middle = (low + high) >> 1;
      if ((ends[middle]?.pair[1] ?? 0) < pair[1]) low = middle + 1;
      else high = middle;
    }
    ends[low] = { pair, previous: ends[low - 1] };
  }
  const run: Pair[] = [];
  for (let link = ends.at(-1); link; link = link.previous) run.push(link.pair);
  return run.reverse();
}

function anchors(before: readonly string[], after: readonly string[]): Pair[] {
  const inAfter = positions(after);
  const pairs: Pair[] = [];
  for (const [line, old] of positions(before)) {
    const next = inAfter.get(line) ?? -1;
    if (old >= 0 && next >= 0) pairs.push([old, next]);
  }
  return longestRising(pairs);
}

/**
 * The lines that both texts keep, in order. Lines that occur once in each cut the texts into short stretches (patience
 * diff), so the time stays near linear where Myers' algorithm alone would be quadratic.
 */
export function alignLines(before: readonly string[], after: readonly string[], myers: typeof diffArrays): Pair[] {
  const kept: Pair[] = [];
  let budget = BASE_BUDGET + BUDGET_PER_LINE * (before.length + after.length);
  const comparator = (left: string, right: string): boolean => budget-- > 0 && left === right;
  let [old, next] = [0, 0];
  for (const [oldEnd, nextEnd] of [...anchors(before, after), [before.length, after.length] as const]) {
    while (old < oldEnd && next < nextEnd && before[old] === after[next]) kept.push([old++, next++]);
    let tail = 0;
    while (tail < Math.min(oldEnd - old, nextEnd - next) && before[oldEnd - tail - 1] === after[nextEnd - tail - 1]) {
      tail++;
    }
    if (budget > 0 && old < oldEnd - tail && next < nextEnd - tail) {
      const options = { comparator, maxEditLength: MAX_EDITS };
      const parts = myers(before.slice(old, oldEnd - tail), after.slice(next, nextEnd - tail), options) ?? [];
      for (const { added, removed, count } of parts) {
        if (added) next += count;
        else if (removed) old += count;
        else for (let line = 0; line < count; line++) kept.push([old++, next++]);
      }
    }
    for (; tail > 0; tail--) kept.push([oldEnd - tail, nextEnd - tail]);
    if (oldEnd < before.length) kept.push([oldEnd, nextEnd]);
    [old, next] = [oldEnd + 1, nextEnd + 1];
  }
  return kept;
}
