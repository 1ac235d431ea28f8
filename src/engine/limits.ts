export const MAX_COMMAND_BYTES = 2 ** 20;
export const MAX_NESTING = 64;
/** Entries that one wildcard, `find` or recursive copy may visit before its result counts as unknown. */
export const MAX_WALK = 200_000;
/** Loop turns that are followed one by one: at first, and once something risky depends on them. */
export const QUICK_TURNS = 500;
export const MAX_TURNS = 50_000;

/** The action is past a stated limit. The message names it and starts with a verb. */
export class LimitError extends Error {}

export function checkNesting(depth: number): void {
  if (depth > MAX_NESTING) throw new LimitError(`nests deeper than the limit of ${MAX_NESTING} levels`);
}
