import type { Finding } from "../../engine/verdict.ts";
import type { Caller } from "../caller.ts";
import { diffChange } from "../diff/diff.ts";
import { loadRedactor, type Redactor } from "../redact/redactor.ts";
import { appendEntry } from "./append.ts";
import type { AuditEntry, AuditEvent, LoggedFinding } from "./entry.ts";

const MAX_TEXT = 4000;
const MAX_FINDINGS = 20;
const MAX_PATHS = 20;
const DIFF_LIMITS = { maxLines: 200, maxLineLength: 400 };

/** Redacts before it shortens: half a secret would no longer be recognised. */
function clean(text: string, redactor: Redactor): string {
  const redacted = redactor.text(text);
  const over = redacted.length - MAX_TEXT;
  return over > 0 ? `${redacted.slice(0, MAX_TEXT)}… (${over} more characters)` : redacted;
}

async function logFinding(finding: Finding, redactor: Redactor, secretFile: boolean): Promise<LoggedFinding> {
  const { rule, decision, undo, loss, change } = finding;
  const text = (value: string): string => clean(value, redactor);
  return {
    rule,
    decision,
    undo,
    reason: text(finding.reason),
    detail: text(finding.detail),
    instead: finding.instead && text(finding.instead),
    route: finding.route.map(text),
    target: finding.target && text(finding.target),
    lost: loss && { paths: loss.files.slice(0, MAX_PATHS).map(({ path }) => text(path)), count: loss.files.length },
    change:
      change?.after === undefined
        ? undefined
        : { path: text(change.path), diff: await diffChange(change, redactor, { ...DIFF_LIMITS, secretFile }) },
  };
}

/** Redacts the event and adds it to the log. Throws when Belay's home cannot be written. */
export async function recordEvent(caller: Caller, event: AuditEvent): Promise<AuditEntry> {
  const { findings = [], summary, note, ...labels } = event;
  const redactor = await loadRedactor(caller, event.workspace ? [event.workspace, caller.cwd] : [caller.cwd]);
  const secretPaths = new Set(
    findings.filter(({ rule }) => rule.startsWith("secret.")).map(({ change }) => change?.path),
  );
  const logged = await Promise.all(
    findings.slice(0, MAX_FINDINGS).map((item) => logFinding(item, redactor, secretPaths.has(item.change?.path))),
  );
  return appendEntry(caller, {
    ...labels,
    conversation: event.conversation?.slice(0, MAX_TEXT),
    rule: event.rule ?? findings[0]?.rule,
    summary: clean(summary, redactor),
    note: note && clean(note, redactor),
    findings: logged.length > 0 ? logged : undefined,
  });
}
