const WINDOW_MS = 60_000;
const MOST_KEYS = 10_000;

/** Counts a request, and gives the seconds to wait once its key is past `most` in this minute; else 0. */
export function rateLimit(most: number): (key: string) => number {
  const counts = new Map<string, number>();
  let windowEnd = 0;
  return (key) => {
    const now = performance.now();
    if (now >= windowEnd) {
      counts.clear();
      windowEnd = now + WINDOW_MS;
    }
    const count = (counts.get(key) ?? (counts.size < MOST_KEYS ? 0 : most)) + 1;
    if (counts.has(key) || count <= most) counts.set(key, count);
    return count > most ? Math.ceil((windowEnd - now) / 1000) : 0;
  };
}
