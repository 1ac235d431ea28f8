// What the person reads before they decide on a file, and the two decisions that concern its text.
import { join, relative, resolve, sep } from "node:path";
import type { FileChange } from "../engine/verdict.ts";
import { recordEvent } from "../store/audit/record.ts";
import type { Caller } from "../store/caller.ts";
import { applyChanges, planChange, type PlannedChange } from "../store/changes.ts";
import { sha256 } from "../store/hash.ts";
import { realPath } from "../store/real-path.ts";
import { approve, type Subject } from "../trust/trust.ts";
import { acceptedRecord, examine } from "./examine.ts";
import { classify } from "./kinds.ts";
import type { ScannedFile } from "./model.ts";
import { liesWithin } from "./place-findings.ts";
import { keepAside } from "./quarantine.ts";
import { openPluginCheck } from "./plugins.ts";
import { openSeen } from "./seen.ts";
import { openSession } from "./session.ts";

export interface FileReview {
  readonly root: string;
  readonly file: ScannedFile;
  /** The text that the findings are about, and that an approval covers. Absent when it could not be read. */
  readonly subject?: Subject;
  /** The text as the person last accepted it. */
  readonly accepted?: string;
  /** What a revert would bring back: that text, or else the last commit's. */
  readonly earlier?: { readonly text: string; readonly source: "accepted" | "committed" };
}

/** A path's name in a scan of the folder. */
export function nameIn(folder: string, path: string): string {
  const base = [folder, realPath(folder)].find((one) => liesWithin(resolve(path), one));
  if (base === undefined) throw new Error(`${path} is not in ${folder}.`);
  return relative(base, path).replaceAll(sep, "/");
}

export async function reviewFiles(caller: Caller, folder: string, names: readonly string[]): Promise<FileReview[]> {
  const session = await openSession(caller, folder);
  const plugins = await openPluginCheck(session);
  const reviews: FileReview[] = [];
  for (const name of names) {
    const ofPlugin = plugins.isChanged(name) ? ({ name, kind: "settings" } as const) : undefined;
    const candidate = classify(name, caller.platform) ?? ofPlugin;
    if (!candidate) throw new Error(`${name} is not a file that steers agents.`);
    const { file, subject, history } = plugins.amend(await examine(session, candidate));
    const accepted = history?.accepted;
    const text = subject && (accepted ?? (await session.commits.textOf(subject.path)));
    const source = accepted === undefined ? "committed" : "accepted";
    const earlier = text === undefined || text === subject?.text ? undefined : ({ text, source } as const);
    reviews.push({ root: session.root, file, subject, accepted, earlier });
  }
  return reviews;
}

/** The change since the last accepted text. Without one, or without a change, the whole text. */
export const sinceAccepted = ({ file, subject, accepted }: FileReview): FileChange => ({
  path: file.name,
  before: accepted === subject?.text ? undefined : accepted,
  after: subject?.text,
});

/** Call only once the person has seen the review and agreed. */
export async function approveReviewed(caller: Caller, { root, file, subject }: FileReview): Promise<void> {
  if (!subject) throw new Error(`${file.name} cannot be approved. ${file.findings[0]?.message}`);
  await approve(caller, subject);
  if (file.kind !== "memory") openSeen(caller, root).write(file.name, acceptedRecord(file, subject.text, true));
}

export function planRevert({ root, file, subject, earlier }: FileReview): PlannedChange {
  if (subject && !liesWithin(subject.path, root)) {
    throw new Error(
      `${file.name} leads out of the workspace, where a revert does not write. Quarantine the link instead.`,
    );
  }
  // An accepted text is kept without its byte order mark.
  const markOf = (now = ""): string => (earlier?.source === "accepted" && now.startsWith("\uFEFF") ? "\uFEFF" : "");
  const change = earlier && planChange(join(root, file.name), (now) => markOf(now) + earlier.text);
  if (!change) throw new Error(`${file.name} has no earlier text to go back to. Quarantine it instead.`);
  return change;
}

/** The text that is taken back goes into quarantine, from where it can be restored. */
export async function revert(caller: Caller, root: string, changes: readonly PlannedChange[]): Promise<void> {
  for (const change of changes) {
    const name = nameIn(root, realPath(change.path));
    const summary = `Reverted ${name}`;
    await keepAside(caller, { root, name, replacedBy: sha256(change.after ?? "") }, () =>
      applyChanges(caller, summary, [change]),
    );
    await recordEvent(caller, { kind: "trust", outcome: "done", summary, workspace: root });
  }
}
