import type { Redactor } from "../store/redact/redactor.ts";
import type { Draft } from "./drafts.ts";
import { needsApproval, type History } from "./history.ts";
import type { Candidate } from "./kinds.ts";
import type { Run } from "./model.ts";
import { findParts } from "./parts/index.ts";
import type { Part } from "./parts/part.ts";
import type { Session } from "./session.ts";
import { quote } from "./text/inspect.ts";

/** Objections that do not come and go with the state of the working tree or the load on the machine. */
export const objectionsTo = ({ findings }: Run): string[] =>
  findings.flatMap(({ rule, undo, route }) =>
    undo === "snapshot" || rule.startsWith("check.") ? [] : `${rule} ${route.join(" ").replace(/:\d+/g, "")}`,
  );

export function describeVerdict({ decision, findings: [first] }: Run): string {
  if (!first) return "Belay finds no harm in the command itself";
  return `Belay would ${decision === "deny" ? "refuse" : "ask first"}: ${[...first.route, first.detail].join(" → ")}`;
}

function runDraft(part: Part, run: Run, redactor: Redactor): Draft {
  const verdict = run.decision === "allow" ? "" : ` ${describeVerdict(run)}.`;
  return {
    rule: "runs",
    severity: run.decision === "allow" ? "warning" : "error",
    message: `${quote(part.label, redactor)} runs “${quote(part.text, redactor)}”.${verdict}`,
    start: part.start,
    end: part.end,
    about: [part.identity, ...objectionsTo(run)].join("\n"),
  };
}

function settingDraft(label: string, parts: readonly Part[], redactor: Redactor): Draft {
  const values = parts.map(({ text }) => text).join(", ");
  return {
    rule: "setting",
    severity: "warning",
    message: `${quote(`${label}: ${values}`, redactor)} is not approved.`,
    start: parts[0]?.start,
    end: parts[0]?.end,
    about: parts.map(({ identity }) => identity).join("\n"),
  };
}

/** Judges every command, and flags the parts that are new to the person or have turned since. */
export async function examineParts(
  { judge, redactor }: Session,
  file: Candidate,
  { text, parts }: { readonly text: string; readonly parts: readonly Part[] },
  { accepted, own, seen }: History,
  isRecorded: boolean,
): Promise<{ readonly drafts: Draft[]; readonly runs: Run[] }> {
  const earlier = accepted === text ? parts : accepted === undefined ? [] : (await findParts(file, accepted)).parts;
  const known = new Set(earlier.map(({ identity }) => identity));
  const isNew = (part: Part): boolean => !known.has(part.identity);
  const isTheirs = own && !needsApproval(file);
  const drafts: Draft[] = [];
  const runs: Run[] = [];
  for (const part of parts.filter(({ shell }) => shell)) {
    const run = await judge(part);
    const objections = objectionsTo(run);
    const hasTurned = isRecorded && objections.some((objection) => !seen?.objections.includes(objection));
    const stands = part.onRequest ? objections.length > 0 : !own || run.decision !== "allow";
    if (isNew(part) ? stands : hasTurned) drafts.push(runDraft(part, run, redactor));
    if (!part.onRequest || objections.length > 0) runs.push(run);
  }
  const settings = isTheirs ? [] : parts.filter((part) => !part.shell && isNew(part));
  for (const [label, group] of Map.groupBy(settings, (part) => part.label))
    drafts.push(settingDraft(label, group, redactor));
  return { drafts, runs };
}
