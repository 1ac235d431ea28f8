// The one way in for memory, whether from a hook, the command line, the editor or the MCP server.
import { existsSync } from "node:fs";
import { log } from "../guard/log.ts";
import { sha256 } from "../store/hash.ts";
import { loadRedactor } from "../store/redact/redactor.ts";
import { readSubject } from "../trust/trust.ts";
import { memoryStanding, pathInside } from "./files.ts";
import type { HandoffData } from "./handoff-format.ts";
import { formatRecord, MAX_TITLE_LENGTH } from "./maaaw-format.ts";
import { readMemoryMode } from "./mode.ts";
import { parseMemory } from "./parse.ts";
import { HANDOFF_JSON, RECORDS_FOLDER, type MemoryScope } from "./places.ts";
import { listProposals, readProposal, writeProposal } from "./proposals.ts";
import { nameOfTarget } from "./save.ts";
import { keepForSession } from "./session.ts";
import type { MemoryRecord } from "./record.ts";

const MAX_KIB = 256;
const MOST_WAITING = 200;
const DERIVED_TITLE_LENGTH = 80;

/** As Belay saw it, never as the text claims. */
export interface Author {
  /** Shown to the person, and later to models: "Claude Code", "mcp:cursor". */
  readonly source: string;
  /** A host's id, for the log. */
  readonly agent?: string;
  /** Needed in `session` mode. */
  readonly conversation?: string;
}

export type Proposed =
  /** `id` is for `findPending`. */
  | { readonly kind: "waiting"; readonly id: string }
  | { readonly kind: "session" }
  /** That very text is already approved. */
  | { readonly kind: "known" };

export interface Draft extends Partial<Pick<MemoryRecord, "type" | "title" | "tags" | "paths" | "confidence">> {
  readonly body: string;
}

function makeRecord({
  body,
  title,
  type = "lesson",
  tags = [],
  paths = [],
  confidence = "medium",
}: Draft): MemoryRecord {
  const text = body.trim();
  const line = text.split("\n", 1)[0]?.trim() ?? "";
  const derived = line.length > DERIVED_TITLE_LENGTH ? `${line.slice(0, DERIVED_TITLE_LENGTH).toWellFormed()}…` : line;
  const id = `mem_${sha256(JSON.stringify([title, text])).slice(0, 10)}`;
  const status = "active";
  return { id, type, title: title ?? derived, tags, paths, confidence, status, body: text, confirmedAt: Date.now() };
}

/** Throws when nothing may be stored. Before any redaction, whose cost grows with the text. */
function admit(scope: MemoryScope, text: string): "session" | "longterm" {
  const mode = readMemoryMode(scope);
  if (mode === "off") throw new Error("Nothing was stored: the person has turned memory off here.");
  if (Buffer.byteLength(text) > MAX_KIB * 1024) throw new Error(`Nothing was stored: the limit is ${MAX_KIB} KiB.`);
  return mode;
}

async function forSession({ caller }: MemoryScope, { conversation }: Author, note: MemoryRecord): Promise<Proposed> {
  if (conversation === undefined) {
    throw new Error('Nothing was stored: the memory mode is "session", and this is part of no conversation.');
  }
  await keepForSession(caller, conversation, note);
  return { kind: "session" };
}

/** Puts a file's whole new text before the person. `path` is real. Throws, with a reason for the agent, to refuse. */
export async function proposeFile(scope: MemoryScope, path: string, text: string, author: Author): Promise<Proposed> {
  const { caller, root } = scope;
  const mode = admit(scope, text);
  const redactor = await loadRedactor(caller, [root]);
  const after = redactor.text(text.replace(/^\uFEFF/, ""));
  const name = nameOfTarget(scope, path);
  if (mode === "session") return forSession(scope, author, makeRecord({ title: name, type: "note", body: after }));
  const { problem } = parseMemory(name, after);
  if (problem) throw new Error(`Nothing was stored. ${problem}`);
  const current = existsSync(path) ? readSubject(path) : undefined;
  if (current?.text === after && memoryStanding(caller, current) === "trusted") return { kind: "known" };

  // A call that fires twice, or is retried, gives one proposal.
  const id = sha256(`${path}\n${after}`).slice(0, 12);
  if (readProposal(caller, id)) return { kind: "waiting", id };
  if (listProposals(scope).length >= MOST_WAITING) {
    throw new Error(`Nothing was stored: ${MOST_WAITING} proposals already wait for the person.`);
  }
  const { source, agent, conversation } = author;
  const before = current && redactor.text(current.text);
  writeProposal(caller, { id, root, path, source, time: Date.now(), before, after });
  // Not even the file's name, which often says what is in it.
  const labels = { agent, conversation, workspace: root, request: id };
  await log(caller, { kind: "memory", outcome: "queued", summary: "Proposed a change to memory", ...labels });
  return { kind: "waiting", id };
}

export async function proposeRecord(scope: MemoryScope, draft: Draft, author: Author): Promise<Proposed> {
  const mode = admit(scope, JSON.stringify(draft));
  if (!draft.body.trim()) throw new Error("Nothing was stored: the text is empty.");
  if ((draft.title?.length ?? 0) > MAX_TITLE_LENGTH) {
    throw new Error(`Nothing was stored: a title can have up to ${MAX_TITLE_LENGTH} characters.`);
  }
  const record = makeRecord((await loadRedactor(scope.caller, [scope.root])).data(draft));
  if (mode === "session") return forSession(scope, author, record);
  const path = pathInside(scope, `${RECORDS_FOLDER}/${record.id}.md`);
  return proposeFile(scope, path, formatRecord(record, author.source), author);
}

export type HandoffDraft = Pick<HandoffData, "goal" | "status"> &
  Partial<Pick<HandoffData, "decisions" | "nextSteps" | "verification" | "toAgent" | "memoryRecords">>;

export async function proposeHandoff(scope: MemoryScope, draft: HandoffDraft, author: Author): Promise<Proposed> {
  admit(scope, JSON.stringify(draft));
  const redacted = (await loadRedactor(scope.caller, [scope.root])).data(draft);
  const { decisions = [], nextSteps = [], memoryRecords = [] } = redacted;
  const stamp = { fromAgent: author.source, createdAt: new Date().toISOString() };
  const text = `${JSON.stringify({ ...redacted, decisions, nextSteps, memoryRecords, ...stamp }, undefined, 2)}\n`;
  return proposeFile(scope, pathInside(scope, HANDOFF_JSON), text, author);
}
