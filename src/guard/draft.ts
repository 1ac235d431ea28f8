import { randomBytes } from "node:crypto";
import type { Finding, Verdict } from "../engine/verdict.ts";
import { sha256 } from "../store/hash.ts";
import type { Case } from "./case.ts";
import { grantsFor } from "./grants.ts";
import { idPrefix } from "./queue.ts";
import type { ReviewRequest } from "./request.ts";
import { forecastUndo } from "./saving.ts";
import { DEMO_CONVERSATION } from "./staged.ts";

const MAX_TITLE_LENGTH = 120;
const MAX_REASON_LENGTH = 2000;

/** What there is to ask. */
export interface Question {
  readonly verdict: Verdict;
  /** The findings that need the person. */
  readonly open: readonly Finding[];
  /** Why a snapshot has failed. */
  readonly failure?: string;
  /** An approval of this action no longer covers it. */
  readonly changed: boolean;
}

/** All that an approval covers. The cause of an incomplete check is left out, as it can differ from try to try. */
export function evidenceOf({ findings, atRisk }: Verdict): string {
  const facts = findings.map(({ rule, route, detail, target, loss, change }) =>
    rule === "check.incomplete" ? rule : [rule, route, detail, target, loss, change],
  );
  return sha256(JSON.stringify(facts.length > 0 ? facts : (atRisk?.paths ?? [])));
}

const clip = (text: string, length: number): string => (text.length > length ? `${text.slice(0, length)}…` : text);

export async function draftRequest(item: Case, { verdict, open, failure, changed }: Question): Promise<ReviewRequest> {
  const { conversation, site, tool, command, reason, fingerprint } = item;
  const redactor = await item.redactor();
  const demo = conversation.id === DEMO_CONVERSATION;
  const undo = await forecastUndo(item, verdict, failure);
  return {
    id: idPrefix(fingerprint) + randomBytes(4).toString("hex"),
    createdAt: Date.now(),
    host: conversation.host,
    conversation: conversation.id,
    demo,
    roots: [...site.roots],
    project: site.project,
    cwd: site.cwd,
    tool: tool.tool,
    reason: reason && clip(redactor.text(reason), MAX_REASON_LENGTH),
    title: clip(redactor.text(item.summary).trim().replace(/\s+/g, " "), MAX_TITLE_LENGTH),
    command: command && redactor.text(command),
    findings: await item.show(open),
    undo: undo.possible ? undo : { ...undo, why: redactor.text(undo.why) },
    grants: demo || failure !== undefined ? [] : grantsFor(open, site, redactor),
    changed,
    fingerprint,
    evidence: evidenceOf(verdict),
    unanswered: false,
  };
}
