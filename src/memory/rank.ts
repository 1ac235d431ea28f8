import picomatch from "picomatch";
import { remember } from "../engine/remember.ts";
import { DAY_MS } from "./catalog.ts";
import type { KnownRecord } from "./record.ts";

const CONFIDENCE_WEIGHTS = { low: 0.5, medium: 1, high: 1.6 };
const STALE_WEIGHT = 0.4;
const MOST_HITS = 10;
const HALF_LIFE_DAYS = 30;
/** Matching is a backtracking search, and each wildcard multiplies its cost. */
const MOST_WILDCARDS = 4;
const MOST_CHANGED_FILES = 200;

function touchTest(changed: readonly string[]): (glob: string) => boolean {
  const files = changed.slice(0, MOST_CHANGED_FILES);
  return remember((glob: string) => {
    const { base, isGlob } = picomatch.scan(glob);
    const near = files.filter((file) => file.startsWith(base));
    if (!isGlob) return near.includes(base);
    if (near.length === 0 || glob.length > 300 || glob.split(/\*+/).length - 1 > MOST_WILDCARDS) return false;
    const matches = picomatch(glob, { dot: true, noextglob: true });
    return near.some((file) => matches(file));
  });
}

/** The active and stale records, best first, by MaaawKit's formula. `changed` are files, from the workspace's root. */
export function ranked(records: readonly KnownRecord[], changed: readonly string[] = []): KnownRecord[] {
  const isTouched = touchTest(changed);
  const now = Date.now();
  const scoreOf = ({ confirmedAt, confidence, hits, paths, status }: KnownRecord): number =>
    (CONFIDENCE_WEIGHTS[confidence] / (1 + Math.max(0, now - confirmedAt) / DAY_MS / HALF_LIFE_DAYS)) *
    (1 + Math.min(hits, MOST_HITS) / MOST_HITS) *
    (1 + (changed.length > 0 && paths.length > 0 ? (2 * paths.filter(isTouched).length) / paths.length : 0)) *
    (status === "stale" ? STALE_WEIGHT : 1);
  return records
    .filter(({ status }) => status === "active" || status === "stale")
    .map((record) => ({ record, score: scoreOf(record) }))
    .sort((a, b) => b.score - a.score)
    .map(({ record }) => record);
}
