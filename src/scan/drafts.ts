import { sha256 } from "../store/hash.ts";
import { visibleLine } from "../store/hidden-text.ts";
import { rankOf, type ScanFinding } from "./model.ts";
import { positionsIn } from "./text/lines.ts";

/** A finding before it is placed. Without offsets it concerns the whole file, and stands on the first line. */
export interface Draft extends Pick<ScanFinding, "rule" | "severity" | "message"> {
  readonly start?: number;
  readonly end?: number;
  /** What the fingerprint covers. */
  readonly about: string;
}

export function lineAround(text: string, offset: number): string {
  const end = text.indexOf("\n", offset);
  return text.slice(offset === 0 ? 0 : text.lastIndexOf("\n", offset - 1) + 1, end < 0 ? undefined : end).trim();
}

/** Worst first. A finding marks no more than the line on which it starts. */
export function placeDrafts(name: string, text: string, drafts: readonly Draft[]): ScanFinding[] {
  const positionOf = positionsIn(text);
  const lineEnd = /[\r\n]|$/g;
  return drafts
    .toSorted((a, b) => rankOf(a) - rankOf(b) || (a.start ?? 0) - (b.start ?? 0))
    .map(({ rule, severity, message, start = 0, end = Infinity, about }) => {
      lineEnd.lastIndex = start;
      return {
        rule,
        severity,
        message: visibleLine(message),
        start: positionOf(start),
        end: positionOf(Math.min(end, lineEnd.exec(text)?.index ?? start)),
        // Git may check the same file out with either line ending.
        fingerprint: sha256([name, rule, about.replaceAll("\r\n", "\n")].join("\0")).slice(0, 32),
      };
    });
}
