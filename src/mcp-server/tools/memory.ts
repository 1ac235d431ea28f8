import { randomUUID } from "node:crypto";
import { approvedRecords } from "../../memory/catalog.ts";
import { readMemoryFile } from "../../memory/files.ts";
import * as memory from "../../memory/index.ts";
import { amendRecord } from "../../memory/maaaw-format.ts";
import { HANDOFF_JSON, MEMORY_FOLDER, RECORDS_FOLDER } from "../../memory/places.ts";
import { proposeFile } from "../../memory/propose.ts";
import { CONFIDENCES, RECORD_TYPES } from "../../memory/record.ts";
import { endSession } from "../../memory/session.ts";
import { z } from "../sdk.ts";
import { sourceOf, tool, type Session } from "../tool.ts";

const A_RECORD = `${RECORDS_FOLDER}/new.md`;

const text = z.string().regex(/\S/, "must not be empty");
const texts = z.array(z.string()).max(100).optional();

const conversations = new Map<string, string>();

/** What a client notes in `session` mode lasts as long as this process. */
function conversationOf({ caller, name, peer }: Session): string {
  const key = peer?.id ?? name;
  const known = conversations.get(key);
  if (known) return known;
  const conversation = `mcp-${randomUUID()}`;
  if (conversations.size === 0) process.once("exit", () => conversations.forEach((each) => endSession(caller, each)));
  conversations.set(key, conversation);
  return conversation;
}

const authorOf = (session: Session): memory.Author => ({
  source: sourceOf(session),
  agent: sourceOf(session),
  conversation: conversationOf(session),
});

const MEANINGS = {
  waiting: "It waits for the person's review, and no agent is given it until then.",
  session: "It is kept for you alone, until this server stops.",
  known: "That very text is already approved.",
};

const outcomeOf = (session: Session, { kind, ...rest }: memory.Proposed): object => ({
  status: kind,
  ...rest,
  source: sourceOf(session),
  note: MEANINGS[kind],
});

export const memoryTools = [
  tool({
    name: "memory_learn",
    description: "Propose something to remember about this project. It counts once the person has reviewed it.",
    input: z.strictObject({
      title: text.optional(),
      body: text,
      type: z.enum(RECORD_TYPES).optional(),
      tags: texts,
      paths: texts.describe("Globs of the files that it concerns."),
      confidence: z.enum(CONFIDENCES).optional(),
    }),
    changes: true,
    writes: [A_RECORD],
    run: async (session, draft) => outcomeOf(session, await memory.proposeRecord(session, draft, authorOf(session))),
  }),
  tool({
    name: "memory_recall",
    description: "Search the approved memory by keyword.",
    input: z.strictObject({ query: text.max(2000), limit: z.int().min(1).max(20).optional() }),
    reads: [MEMORY_FOLDER],
    async run(session, { query, limit }) {
      const records = await memory.recall(session, query, { limit, conversation: conversationOf(session) });
      return { ids: records.map(({ id }) => id), text: records.length > 0 ? memory.recalledText(records) : "" };
    },
  }),
  tool({
    name: "memory_digest",
    description: "The approved memory that matters most now, within a budget.",
    input: z.strictObject({
      tokenBudget: z.int().min(100).optional(),
      changedFiles: z.array(z.string()).max(1000).optional().describe("From the root. Records about them come first."),
    }),
    reads: [MEMORY_FOLDER, HANDOFF_JSON],
    run: async (session, wishes) => ({ text: await memory.buildDigest(session, false, 1, wishes) }),
  }),
  tool({
    name: "memory_promote",
    description: "Propose that an approved record become a project rule. The person reviews it.",
    input: z.strictObject({ id: text.max(200) }),
    changes: true,
    writes: [A_RECORD],
    async run(session, { id }) {
      const record = (await approvedRecords(session)).find((known) => known.id === id);
      if (!record) throw new Error("No approved record has that id.");
      const { kind, subject, standing } = readMemoryFile(session, record.file);
      if (kind !== "record" || !subject || standing !== "trusted")
        throw new Error("Only the person can promote that record.");
      const promoted = amendRecord(subject.text, { status: "promoted" });
      return outcomeOf(session, await proposeFile(session, subject.path, promoted, authorOf(session)));
    },
  }),
  tool({
    name: "handoff_read",
    description: "The handoff that the last agent left, if the person has approved it.",
    input: z.strictObject({}),
    reads: [HANDOFF_JSON],
    async run(session) {
      const handoff = await memory.recallHandoff(session);
      return handoff ? { present: true, source: handoff.source, text: handoff.text } : { present: false };
    },
  }),
  tool({
    name: "handoff_write",
    description: "Propose a handoff for the next agent. It counts once the person has reviewed it.",
    input: z.strictObject({
      goal: text,
      status: text,
      decisions: texts,
      nextSteps: texts,
      verification: z.string().optional(),
      toAgent: z.string().optional(),
    }),
    changes: true,
    writes: [HANDOFF_JSON],
    run: async (session, draft) => outcomeOf(session, await memory.proposeHandoff(session, draft, authorOf(session))),
  }),
];
