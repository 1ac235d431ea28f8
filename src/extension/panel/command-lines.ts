import type { Span } from "../../engine/verdict.ts";
import type { Segment } from "../../webview/protocol.ts";

/** A line, or as much of a very long one as the page lays out without a pause. */
const ROW = /(?<=^|\n)(?=\n)|[^\n]{1,2000}/gu;

export const splitLongLine = (line: string): string[] => line.match(ROW) ?? [""];

/** The command as rows, with the spans marked. */
export function commandLines(command: string, spans: readonly Span[]): Segment[][] {
  const marks = new Uint8Array(command.length);
  for (const { start, end } of spans) marks.fill(1, start, end);
  return [...command.matchAll(ROW)].map(({ 0: row, index }) => {
    const rowMarks = marks.subarray(index, index + row.length);
    const segments: Segment[] = [];
    for (let start = 0; start < row.length;) {
      const marked = rowMarks[start] === 1;
      const flip = rowMarks.indexOf(marked ? 0 : 1, start);
      const end = flip < 0 ? row.length : flip;
      segments.push({ text: row.slice(start, end), marked });
      start = end;
    }
    return segments;
  });
}
