import { join } from "node:path";
import { errorMessage } from "../store/errors.ts";
import { sha256 } from "../store/hash.ts";
import { readSubject, type Subject } from "../trust/trust.ts";
import { lineAround, placeDrafts, type Draft } from "./drafts.ts";
import { firstDifference, hasEarlierText, historyOf, needsApproval, unseenChange, type History } from "./history.ts";
import type { Candidate } from "./kinds.ts";
import type { ScannedFile } from "./model.ts";
import { examineParts, objectionsTo } from "./part-findings.ts";
import { findParts } from "./parts/index.ts";
import { examinePlace } from "./place-findings.ts";
import type { Seen } from "./seen.ts";
import type { Reading, Session } from "./session.ts";
import { inspectText } from "./text/inspect.ts";

export interface Examined {
  readonly file: ScannedFile;
  /** Both are absent for a file that could not be read. */
  readonly subject?: Subject;
  readonly history?: History;
}

/** JSON can write any character as an escape, which hides it from a search of the text. */
const ESCAPED_STRING = /"(?:[^"\\\n]|\\.){0,8000}"/g;

function inspectEscapes(text: string, { redactor }: Session): Reading["remarks"] {
  return [...text.matchAll(ESCAPED_STRING)].flatMap(({ 0: quoted, index }) => {
    if (!quoted.includes("\\u")) return [];
    const plain = quoted.replace(/\\u([\da-f]{4})/gi, (_, hex: string) =>
      String.fromCharCode(Number.parseInt(hex, 16)),
    );
    return inspectText(plain, redactor).map((remark) => ({ ...remark, start: index, end: index + quoted.length }));
  });
}

async function readingOf(session: Session, file: Candidate, text: string): Promise<Reading> {
  const earlier = session.readings.get(file.name);
  if (earlier?.text === text) return earlier;
  const escaped = /\.json$/i.test(file.name) && text.includes("\\u") ? inspectEscapes(text, session) : [];
  const reading = {
    text,
    remarks: [...inspectText(text, session.redactor), ...escaped],
    ...(await findParts(file, text)),
  };
  session.readings.set(file.name, reading);
  return reading;
}

/** A line that the person has accepted before is not raised again. */
function textDrafts({ text, remarks, faultAt }: Reading, { accepted }: History): Draft[] {
  if (accepted === text || (remarks.length === 0 && faultAt === undefined)) return [];
  const known = new Set(accepted?.split("\n").map((line) => line.trim()));
  const drafts = remarks.flatMap(({ kind, message, start, end }): Draft[] => {
    const lines = [lineAround(text, start), lineAround(text, end - 1)];
    if (kind === "instruction" || lines.every((line) => known.has(line))) return [];
    return [{ rule: kind, severity: "error", message, start, end, about: lines.join("\n") }];
  });
  if (faultAt === undefined) return drafts;
  const message = "It has a syntax error, so an agent may read something in it that Belay does not.";
  return [...drafts, { rule: "unreadable", severity: "warning", message, start: faultAt, about: text }];
}

function untrustedDraft({ kind }: Candidate, text: string, { standing, accepted, own }: History): Draft {
  const effect = kind === "memory" ? "Belay gives none of it to an agent" : "Belay runs nothing from it";
  const state = standing === "changed" ? "Changed since you approved it" : "Not approved";
  const start = accepted === undefined ? undefined : firstDifference(accepted, text);
  return {
    rule: "untrusted",
    severity: own ? "note" : "warning",
    message: `${state}. ${effect} until you do.`,
    start,
    about: text,
  };
}

async function changeDrafts(session: Session, subject: Subject, history: History): Promise<Draft[]> {
  const start = await unseenChange(session, subject, history);
  if (start === undefined) return [];
  const verb = history.accepted === undefined && !history.seen ? "Created" : "Changed";
  const message = `${verb} by something that Belay did not ask you about. Agents will follow it.`;
  return [{ rule: "changed", severity: "warning", message, start, about: subject.text }];
}

export function unreadableFile({ name, kind }: Candidate, problem: string): ScannedFile {
  const draft: Draft = { rule: "unreadable", severity: "warning", message: `Not examined: ${problem}`, about: "" };
  return {
    name,
    kind,
    findings: placeDrafts(name, "", [draft]),
    runs: [],
    approved: false,
    own: false,
    revertible: false,
  };
}

async function examineText(session: Session, file: Candidate, subject: Subject): Promise<Examined> {
  const { name, kind } = file;
  const { text } = subject;
  const history = historyOf(session, file, subject);
  const approved = history.standing === "trusted";
  const isPlain = kind === "memory" && approved;
  const reading = isPlain ? { text, parts: [], remarks: [] } : await readingOf(session, file, text);
  const isRecorded = history.accepted !== undefined && history.seen?.text === history.accepted;
  const { drafts, runs } = await examineParts(session, file, reading, history, isRecorded);
  // Half-typed settings are the editor's to point out.
  drafts.push(...textDrafts(reading, history).filter(({ rule }) => rule !== "unreadable" || !history.own));
  if (needsApproval(file) && !approved) drafts.push(untrustedDraft(file, text, history));
  if (drafts.length === 0 && (kind === "instructions" || kind === "settings"))
    drafts.push(...(await changeDrafts(session, subject, history)));
  drafts.push(...(await examinePlace(session, file, subject.path, approved)));
  const revertible = drafts.length > 0 && (await hasEarlierText(session, subject, history));
  return {
    file: { name, kind, findings: placeDrafts(name, text, drafts), runs, approved, own: history.own, revertible },
    subject,
    history,
  };
}

export async function examine(session: Session, file: Candidate): Promise<Examined> {
  const path = join(session.root, file.name);
  try {
    return await examineText(session, file, readSubject(path));
  } catch (error) {
    const problem = error instanceof RangeError ? "it is nested too deeply." : errorMessage(error).replace(path, "it");
    return { file: unreadableFile(file, problem) };
  }
}

/** The record of a file whose text is accepted as it is now. */
export const acceptedRecord = ({ runs }: ScannedFile, text: string, approved: boolean): Seen => ({
  sha256: sha256(text),
  text,
  approved,
  objections: runs.flatMap(objectionsTo),
});
