import type { FileChange } from "../../engine/verdict.ts";
import { diffChange, type Diff, type DiffLine } from "../../store/diff/diff.ts";
import { errorMessage } from "../../store/errors.ts";
import type { Redactor } from "../../store/redact/redactor.ts";
import type { Diff as DiffRows, DiffRow } from "../../webview/protocol.ts";
import { counted } from "../wording.ts";
import { visible } from "../visible-text.ts";
import { splitLongLine } from "./command-lines.ts";
import type { ReviewFile } from "./review.ts";

const LIMITS = { maxLines: 250_000, maxLineLength: 100_000 };

const GAP: DiffRow = { kind: "gap", text: "⋯" };

function rowsOf({ kind, text, oldLine, newLine, note }: DiffLine): DiffRow[] {
  const rowKind = kind === "same" ? "context" : kind;
  const rows = splitLongLine(text).map((part, index): DiffRow => ({
    kind: rowKind,
    text: visible(part),
    ...(index === 0 && { before: oldLine, after: newLine }),
  }));
  return note ? [...rows, { kind: "gap", text: note }] : rows;
}

function remarkOn({ hunks, omitted }: Diff): string | undefined {
  if (omitted > 0) return `Not shown: ${counted(omitted, "more changed line")}.`;
  return hunks.length === 0 ? "No line differs." : undefined;
}

const hasTexts = ({ before, after }: FileChange): boolean => before !== undefined || after !== undefined;

const remarkOnly = (remark: string): DiffRows => ({ rows: [], added: 0, removed: 0, remark: visible(remark) });

/** The file's change as the panel draws it. A file that cannot be read gives the reason in its place. */
export async function diffRows(file: ReviewFile, redactor: () => Promise<Redactor>): Promise<DiffRows> {
  try {
    const comparison = await file.load();
    if (typeof comparison === "string") return remarkOnly(comparison);
    const earlier = comparison.diff?.omitted && hasTexts(comparison) ? undefined : comparison.diff;
    const diff = earlier ?? (await diffChange(comparison, await redactor(), LIMITS));
    const rows = diff.hunks.flatMap(({ lines }, index) => [...(index > 0 ? [GAP] : []), ...lines.flatMap(rowsOf)]);
    return { rows, added: diff.added, removed: diff.removed, remark: remarkOn(diff) };
  } catch (error) {
    return remarkOnly(errorMessage(error));
  }
}

const sideOf = ({ hunks }: Diff, other: DiffLine["kind"]): string =>
  hunks.map(({ lines }) => lines.flatMap(({ kind, text }) => (kind === other ? [] : `${text}\n`)).join("")).join("⋯\n");

/** The file's two sides for the editor's own diff view, or why there are none. */
export async function maskedSides(file: ReviewFile, redactor: () => Promise<Redactor>): Promise<FileChange | string> {
  const comparison = await file.load();
  if (typeof comparison === "string") return comparison;
  const { path, before = "", after = "", diff } = comparison;
  if (diff && !hasTexts(comparison)) return { path, before: sideOf(diff, "added"), after: sideOf(diff, "removed") };
  const masker = await redactor();
  return { path, before: masker.text(before, { path }), after: masker.text(after, { path }) };
}
