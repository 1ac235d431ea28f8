import { diff3Merge } from "node-diff3";
import { plain, savedLike } from "../endings.ts";
import { MAX_MERGED_BYTES } from "./bases.ts";

/** The merge's work grows with the number of pairs of equal lines. */
const MAX_EQUAL_PAIRS = 4_000_000;

const linesOf = (text: string): string[] => plain(text).split("\n");

function equalPairs(one: readonly string[], other: readonly string[]): number {
  const groups = Map.groupBy(one, (line) => line);
  return other.reduce((sum, line) => sum + (groups.get(line)?.length ?? 0), 0);
}

/** The merged text, saved like the local one, or why there is none. */
export function mergeTexts(local: string, base: string, incoming: string): { text: string } | { problem: string } {
  const tooLarge = { problem: "the file is too large to merge" };
  if ([local, base, incoming].some((text) => text.length > MAX_MERGED_BYTES)) return tooLarge;
  const [ours, original, theirs] = [linesOf(local), linesOf(base), linesOf(incoming)];
  if (equalPairs(original, [...ours, ...theirs]) > MAX_EQUAL_PAIRS) return tooLarge;
  const regions = diff3Merge(ours, original, theirs);
  if (regions.some(({ conflict }) => conflict)) return { problem: "the edits overlap" };
  return { text: savedLike(regions.flatMap(({ ok }) => ok ?? []).join("\n"), local) };
}
