// A change as it may be shown. Only the neighbourhood of the servers is masked and compared, however large the file.
import { lineAt } from "../setup/jsonc.ts";
import { type Diff, diffChange } from "../store/diff/diff.ts";
import type { Redactor } from "../store/redact/redactor.ts";
import type { FileChange } from "./documents/file.ts";

/** Far more than a diff's context, so that the redactor also sees what names a secret in that. */
const MARGIN = 8000;
const LIMITS = { maxLines: 250_000, maxLineLength: 100_000 };
const LARGEST_PRINTED = 2 ** 20;

/** The span with whole lines around it. In a file of one long line, the span alone. */
function excerpt({ before = "", after = "", span }: FileChange): { before: string; after: string; skipped: number } {
  if (!span) return { before, after, skipped: 0 };
  const firstBreak = before.indexOf("\n", span.start - MARGIN);
  const start = span.start <= MARGIN ? 0 : firstBreak >= 0 && firstBreak < span.start ? firstBreak + 1 : span.start;
  const lastBreak = before.lastIndexOf("\n", span.end + MARGIN);
  const tail = before.length - span.end <= MARGIN ? 0 : before.length - Math.max(span.end, lastBreak + 1);
  const cut = (text: string): string => text.slice(start, text.length - tail);
  return { before: cut(before), after: cut(after), skipped: lineAt(before, start) - 1 };
}

export async function previewChange(change: FileChange, redactor: Redactor): Promise<Diff> {
  const { skipped, ...texts } = excerpt(change);
  const diff = await diffChange({ path: change.path, ...texts }, redactor, LIMITS);
  const moved = (line: number | undefined): number | undefined => line && line + skipped;
  const hunks = diff.hunks.map(({ lines }) => ({
    lines: lines.map((line) => ({ ...line, oldLine: moved(line.oldLine), newLine: moved(line.newLine) })),
  }));
  return { ...diff, hunks };
}

/** The file as it would be, masked. Of a very large one, only the servers' neighbourhood. */
export function previewResult(change: FileChange, redactor: Redactor): string {
  const { after = "" } = change;
  return redactor.text(after.length > LARGEST_PRINTED ? excerpt(change).after : after).replace(/^\uFEFF/, "");
}
