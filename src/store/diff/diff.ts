import * as z from "zod/mini";
import type { Redactor } from "../redact/redactor.ts";
import { alignLines, type Pair } from "./align.ts";

const CONTEXT = 3;

/** A function, so that a process which stores no diff does not build the schema. */
export const diffSchema = (): z.ZodMiniType<Diff> =>
  z.object({
    hunks: z.array(
      z.object({
        lines: z.array(
          z.object({
            kind: z.enum(["same", "added", "removed"]),
            text: z.string(),
            oldLine: z.optional(z.number()),
            newLine: z.optional(z.number()),
            note: z.optional(z.string()),
          }),
        ),
      }),
    ),
    added: z.number(),
    removed: z.number(),
    omitted: z.number(),
  });

export interface DiffLine {
  readonly kind: "same" | "added" | "removed";
  /** Secrets are masked and the line ending is left off. Control characters are still in it. */
  readonly text: string;
  /** From 1. An added line has no `oldLine`, a removed one no `newLine`. */
  readonly oldLine?: number;
  readonly newLine?: number;
  /** What the text does not show: "CRLF", "no newline at end of file", "1200 more characters". */
  readonly note?: string;
}

interface Hunk {
  readonly lines: readonly DiffLine[];
}

export interface Diff {
  readonly hunks: readonly Hunk[];
  /** Of the whole change, shown or not. */
  readonly added: number;
  readonly removed: number;
  /** Changed lines that did not fit within `maxLines`. Whoever shows the diff must say so. */
  readonly omitted: number;
}

export interface DiffOptions {
  /** Masks every value, whatever the file is called. */
  readonly secretFile?: boolean;
  readonly maxLines?: number;
  readonly maxLineLength?: number;
}

type Row = Pick<DiffLine, "kind" | "oldLine" | "newLine">;

const splitLines = (text: string): string[] => text.match(/[^\n]*\n|[^\n]+/g) ?? [];

/** Changed lines with their context. A gap between line numbers starts a new hunk. */
function* hunkRows(kept: readonly Pair[], oldCount: number, newCount: number): Generator<Row | "gap"> {
  const same = ([old, next]: Pair): Row => ({ kind: "same", oldLine: old + 1, newLine: next + 1 });
  let [old, next] = [0, 0];
  let lastChange: number | undefined;
  for (let at = 0; at <= kept.length; at++) {
    const [oldEnd, nextEnd] = kept[at] ?? [oldCount, newCount];
    if (old < oldEnd || next < nextEnd) {
      const shownUntil = lastChange === undefined ? 0 : Math.min(at, lastChange + CONTEXT);
      yield* kept.slice(lastChange ?? 0, shownUntil).map(same);
      if (lastChange === undefined || at - CONTEXT > shownUntil) yield "gap";
      yield* kept.slice(Math.max(shownUntil, at - CONTEXT), at).map(same);
      while (old < oldEnd) yield { kind: "removed", oldLine: ++old };
      while (next < nextEnd) yield { kind: "added", newLine: ++next };
      lastChange = at;
    }
    [old, next] = [oldEnd + 1, nextEnd + 1];
  }
  if (lastChange !== undefined) yield* kept.slice(lastChange, lastChange + CONTEXT).map(same);
}

function present(row: Row, line: string, maxLength: number, showCrlf: boolean): DiffLine {
  const text = line.replace(/\r?\n$/, "");
  const notes = [
    text.length > maxLength && `${text.length - maxLength} more characters`,
    showCrlf && line.endsWith("\r\n") && "CRLF",
    row.kind !== "same" && !line.endsWith("\n") && "no newline at end of file",
  ].filter(Boolean);
  return { ...row, text: text.slice(0, maxLength), ...(notes.length > 0 && { note: notes.join(", ") }) };
}

/** The true texts are compared and the masked ones shown, so a changed secret is still a changed line. */
export async function diffChange(
  { path, before = "", after = "" }: { readonly path: string; readonly before?: string; readonly after?: string },
  redactor: Redactor,
  { secretFile, maxLines = 2000, maxLineLength = 4000 }: DiffOptions = {},
): Promise<Diff> {
  const { diffArrays } = await import("diff");
  const [oldLines, newLines] = [splitLines(before), splitLines(after)];
  const kept = alignLines(oldLines, newLines, diffArrays);
  const oldShown = splitLines(redactor.text(before, { path, secretFile }));
  const newShown = splitLines(redactor.text(after, { path, secretFile }));
  const endingsDiffer = before !== "" && after !== "" && before.includes("\r\n") !== after.includes("\r\n");
  const [added, removed] = [newLines.length - kept.length, oldLines.length - kept.length];
  const hunks: { lines: DiffLine[] }[] = [];
  let [shown, omitted] = [0, added + removed];
  for (const row of hunkRows(kept, oldLines.length, newLines.length)) {
    if (shown === maxLines) break;
    if (row === "gap") {
      hunks.push({ lines: [] });
      continue;
    }
    const line = row.newLine ? newShown[row.newLine - 1] : oldShown[(row.oldLine ?? 0) - 1];
    hunks.at(-1)?.lines.push(present(row, line ?? "", maxLineLength, endingsDiffer));
    shown++;
    if (row.kind !== "same") omitted--;
  }
  return { hunks, added, removed, omitted };
}

/** The diff as the lines of a unified diff. They still need the escaping that their destination calls for. */
export function formatDiff({ hunks, omitted }: Diff): string[] {
  const signs = { same: " ", added: "+", removed: "-" };
  const range = (numbers: readonly (number | undefined)[]): string => {
    const present = numbers.filter((line) => line !== undefined);
    return `${present[0] ?? 0},${present.length}`;
  };
  const lines = hunks.flatMap(({ lines }) => [
    `@@ -${range(lines.map((line) => line.oldLine))} +${range(lines.map((line) => line.newLine))} @@`,
    ...lines.flatMap(({ kind, text, note }) => [signs[kind] + text, ...(note ? [`\\ ${note}`] : [])]),
  ]);
  return omitted > 0 ? [...lines, `\\ ${omitted} more changed lines are not shown`] : lines;
}
