export const MASK = "[REDACTED]";

export interface Range {
  readonly start: number;
  readonly end: number;
}

/** Where each match has the first of its groups that took part, or lies as a whole. The pattern needs the `d` flag. */
export function* matchRanges(text: string, pattern: RegExp): Generator<Range> {
  for (const { indices } of text.matchAll(pattern)) {
    const [start, end] = indices?.find((group, index) => index > 0 && group) ?? indices?.[0] ?? [0, 0];
    yield { start, end };
  }
}

/** Sorted, apart from each other, and cut at line ends, so that masking keeps every line where it was. */
export function tidyRanges(text: string, ranges: readonly Range[]): Range[] {
  const merged: { start: number; end: number }[] = [];
  for (const { start, end } of ranges.toSorted((a, b) => a.start - b.start)) {
    const last = merged.at(-1);
    if (last && start <= last.end) last.end = Math.max(last.end, end);
    else merged.push({ start, end });
  }
  return merged.flatMap(({ start, end }) =>
    Array.from(text.slice(start, end).matchAll(/[^\r\n]+/g), ({ 0: line, index }) => ({
      start: start + index,
      end: start + index + line.length,
    })),
  );
}

/** The text with each of the ranges that `Redactor.find` gave replaced by the mask. */
export function mask(text: string, ranges: readonly Range[]): string {
  const parts = ranges.map(({ start }, index) => text.slice(ranges[index - 1]?.end ?? 0, start));
  return [...parts, text.slice(ranges.at(-1)?.end ?? 0)].join(MASK);
}

/** Where a span of the text lies once the ranges are masked. An end inside a secret takes in its whole mask. */
export function spanAfterMasking(span: Range, ranges: readonly Range[]): Range {
  const move = (offset: number, inside: number): number => {
    let shift = 0;
    for (const { start, end } of ranges) {
      if (offset <= start) break;
      if (offset < end) return start + shift + inside;
      shift += MASK.length - (end - start);
    }
    return offset + shift;
  };
  return { start: move(span.start, 0), end: move(span.end, MASK.length) };
}
