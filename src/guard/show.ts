import { describeLoss } from "../engine/loss/describe.ts";
import type { FileChange, Finding, Loss } from "../engine/verdict.ts";
import { diffChange } from "../store/diff/diff.ts";
import { spanAfterMasking } from "../store/redact/ranges.ts";
import type { Redactor } from "../store/redact/redactor.ts";
import type { ShownFinding } from "./request.ts";

/** The summary still counts them all. */
const MAX_FILES_LISTED = 5000;

function showLoss(loss: Loss, redactor: Redactor): ShownFinding["loss"] {
  return {
    summary: redactor.text(describeLoss(loss)),
    files: loss.files.slice(0, MAX_FILES_LISTED),
    commits: loss.commits.map((commits) => ({ ...commits, subject: redactor.text(commits.subject) })),
    fileCount: loss.fileCount,
    partial: loss.partial || loss.files.length > MAX_FILES_LISTED || undefined,
  };
}

async function showChange(
  change: FileChange,
  redactor: Redactor,
  secretFile: boolean,
): Promise<Pick<ShownFinding, "change" | "diff">> {
  const { path, before, after } = change;
  const masked = (text: string | undefined): string | undefined => text && redactor.text(text, { path, secretFile });
  return {
    change: { path, before: masked(before), after: masked(after) },
    diff: after === undefined ? undefined : await diffChange(change, redactor, { secretFile }),
  };
}

/** Findings as a person or an agent may see them. Spans then point into the redacted `command`. */
export function showFindings(
  findings: readonly Finding[],
  redactor: Redactor,
  command: string | undefined,
): Promise<ShownFinding[]> {
  const masks = command === undefined ? undefined : redactor.find(command);
  const secretPaths = new Set(
    findings.filter(({ rule }) => rule.startsWith("secret.")).map(({ change }) => change?.path),
  );
  return Promise.all(
    findings.map(async ({ detail, route, span, target, loss, change, ...rule }) => ({
      ...rule,
      detail: redactor.text(detail),
      route: route.map((stage) => redactor.text(stage)),
      span: span && masks && spanAfterMasking(span, masks),
      target: target && redactor.text(target),
      loss: loss && showLoss(loss, redactor),
      ...(change && (await showChange(change, redactor, secretPaths.has(change.path)))),
    })),
  );
}
