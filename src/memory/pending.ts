// All that waits for the person: what was proposed, and files that changed where no hook saw it.
import { existsSync, lstatSync } from "node:fs";
import { resolve } from "node:path";
import { applyPatch, structuredPatch } from "diff";
import { inspectText } from "../scan/text/inspect.ts";
import { sha256 } from "../store/hash.ts";
import type { Redactor } from "../store/redact/redactor.ts";
import { approvedText } from "../trust/trust.ts";
import { listMemory, readMemoryFile, type MemoryFile } from "./files.ts";
import { parseMemory } from "./parse.ts";
import { HANDOFF_JSON, HANDOFF_PAGE, type MemoryScope } from "./places.ts";
import { listProposals, readProposal, type Proposal } from "./proposals.ts";
import { nameOfTarget } from "./save.ts";

const MERGE_TIME_MS = 1000;

/** One thing to accept, edit or reject. An answer covers exactly these texts. */
export interface Pending {
  readonly id: string;
  readonly scope: MemoryScope;
  /** From the workspace's root, or absolute. */
  readonly name: string;
  readonly path: string;
  /** Who proposed it. Absent for a file that is already on disk, whose writer nobody saw. */
  readonly source?: string;
  readonly time: number;
  /** The file's last approved text, and what it holds now. Neither is redacted. */
  readonly approved?: string;
  readonly current?: string;
  /** What accepting saves. It is redacted. */
  readonly after: string;
  /** Why it cannot be accepted as it is. */
  readonly problem?: string;
}

/** The proposal's change, made to a file that has moved on since. False where the two collide. */
function replay({ before = "", after }: Proposal, current: string): string | false {
  if (current === before || current === after) return after;
  if (after.startsWith(before) && current.startsWith(before)) {
    return current + (current.endsWith("\n") ? "" : "\n") + after.slice(before.length);
  }
  const patch = structuredPatch("", "", before, after, "", "", { context: 1, timeout: MERGE_TIME_MS });
  return patch ? applyPatch(current, patch) : false;
}

function proposalPending(outer: MemoryScope, proposal: Proposal, redactor: Redactor): Pending {
  const { id, root, path, source, time } = proposal;
  const scope = { caller: outer.caller, root };
  const name = nameOfTarget(scope, path);
  const file = existsSync(path) ? readMemoryFile(scope, name) : undefined;
  const current = file?.subject?.text;
  const approved = file?.standing === "trusted" ? current : approvedText(scope.caller, path);
  // A handoff replaces the one before it.
  const merged = file?.kind === "handoff" ? proposal.after : replay(proposal, redactor.text(current ?? ""));
  const after = merged || proposal.after;
  const collision = merged === false ? `${name} has changed in the same place since this was proposed.` : undefined;
  const problem = file?.problem ?? collision ?? parseMemory(name, after).problem;
  return { id, scope, name, path, source, time, approved, current, after, problem };
}

function filePending(scope: MemoryScope, { name, subject, problem }: MemoryFile, redactor: Redactor): Pending {
  const path = subject?.path ?? resolve(scope.root, name);
  const after = redactor.text(subject?.text ?? "");
  return {
    id: sha256(`file\n${path}\n${subject?.text}`).slice(0, 12),
    scope,
    name,
    path,
    time: lstatSync(path, { throwIfNoEntry: false })?.mtimeMs ?? Date.now(),
    approved: subject && approvedText(scope.caller, path),
    current: subject?.text,
    after,
    problem: problem ?? parseMemory(name, after).problem,
  };
}

export const proposalsPending = (scope: MemoryScope, redactor: Redactor): Pending[] =>
  listProposals(scope).map((proposal) => proposalPending(scope, proposal, redactor));

function filesPending(scope: MemoryScope, redactor: Redactor): Pending[] {
  const files = listMemory(scope).filter(({ standing }) => standing !== "trusted");
  // Accepting a handoff's data makes its page anew.
  const hasData = files.some(({ name }) => name === HANDOFF_JSON);
  return files
    .filter(({ name }) => !hasData || name !== HANDOFF_PAGE)
    .map((file) => filePending(scope, file, redactor));
}

export const listPending = (scope: MemoryScope, redactor: Redactor): Pending[] => [
  ...proposalsPending(scope, redactor),
  ...filesPending(scope, redactor),
];

/** The same proposal or file as it is now. Undefined once it no longer waits. */
export function refreshPending({ scope, id, name, source }: Pending, redactor: Redactor): Pending | undefined {
  if (source !== undefined) {
    const proposal = readProposal(scope.caller, id);
    return proposal && proposalPending(scope, proposal, redactor);
  }
  const file = lstatSync(resolve(scope.root, name), { throwIfNoEntry: false }) && readMemoryFile(scope, name);
  return file && file.standing !== "trusted" ? filePending(scope, file, redactor) : undefined;
}

export function findPending(scope: MemoryScope, id: string, redactor: Redactor): Pending {
  const isIt = (pending: Pending): boolean => pending.id === id;
  const found = proposalsPending(scope, redactor).find(isIt) ?? filesPending(scope, redactor).find(isIt);
  if (!found) throw new Error(`Nothing with the id ${id} waits for review here. "belay memory list" shows what does.`);
  return found;
}

export interface Comparison {
  readonly note: string;
  readonly path: string;
  readonly before?: string;
  readonly after: string;
}

/** The diffs that together show all that accepting would approve, and all that it would remove. */
export function comparisonsOf({ path, source, approved, current, after }: Pending, text = after): Comparison[] {
  const before = source === undefined ? approved : current;
  const own = { path, before, after: text, note: before === undefined ? "new" : "changed" };
  if (source === undefined || current === undefined || current === approved) return [own];
  return [own, { path, before: approved, after: current, note: "already in the file, and not yet approved" }];
}

/** Instruction-like text, hidden characters and secrets, on the lines that the person has not approved before. */
export function warningsOf(
  { approved = "", current = "", after }: Pending,
  redactor: Redactor,
  text = after,
): string[] {
  const known = new Set(approved.split("\n"));
  const lines = text.split("\n");
  const warnings = inspectText(text, redactor, { instructions: true })
    .filter(({ line }) => !known.has(lines[line - 1] ?? ""))
    .map(({ line, message }) => `Line ${line}: ${message}`);
  const masks = (value: string): number => value.split("[REDACTED]").length;
  const isMasked = masks(text) > masks(approved) || redactor.find(current).length > 0;
  return isMasked ? [...warnings, "What looked like a secret is saved as [REDACTED]."] : warnings;
}
