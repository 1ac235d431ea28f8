// MaaawKit's record file, which is also what Belay writes.
import { Document, Scalar } from "yaml";
import * as z from "zod/mini";
import { readPage, writePage, type Page } from "./front-matter.ts";
import { CONFIDENCES, dayOf, RECORD_TYPES, STATUSES, validated, type MemoryRecord } from "./record.ts";

export const MAX_TITLE_LENGTH = 200;

const word = z.pipe(z.union([z.string(), z.number()]), z.transform(String));
const day = z.string().check(z.refine((text) => !Number.isNaN(Date.parse(text)), "must be a date such as 2026-03-04"));

const fieldsSchema = z.object({
  id: z.string().check(z.regex(/^mem_[a-z0-9]{4,12}$/, "must be mem_ and 4 to 12 lower-case letters or digits")),
  type: z.enum(RECORD_TYPES),
  title: word.check(
    z.refine(({ length }) => length > 0 && length <= MAX_TITLE_LENGTH, `must have 1 to ${MAX_TITLE_LENGTH} characters`),
  ),
  tags: z._default(z.array(word), []),
  paths: z._default(z.array(z.string()), []),
  confidence: z._default(z.enum(CONFIDENCES), "medium"),
  status: z._default(z.enum(STATUSES), "active"),
  created: day,
  lastConfirmed: day,
});

export function readRecord({ fields, body }: Page): MemoryRecord {
  const { created: _created, lastConfirmed, ...record } = validated(fieldsSchema, fields);
  if (!body.trim()) throw new Error("it has no text below its front matter");
  return { ...record, body: body.trim(), confirmedAt: Date.parse(lastConfirmed) };
}

/** MaaawKit drops a record whose date is not quoted. */
const quotedDay = (time: number): Scalar => Object.assign(new Scalar(dayOf(time)), { type: Scalar.QUOTE_SINGLE });

export function formatRecord({ body, confirmedAt, ...fields }: MemoryRecord, source: string): string {
  const dates = { created: quotedDay(confirmedAt), lastConfirmed: quotedDay(confirmedAt) };
  return writePage(
    new Document({ ...fields, ...dates, hits: 0, source }, { aliasDuplicateObjects: false }),
    `\n${body}\n`,
  );
}

export type Amendment = Partial<Pick<MemoryRecord, "status" | "confirmedAt">>;

/** The file's other fields and its comments stay. */
export function amendRecord(text: string, { status, confirmedAt }: Amendment): string {
  const { head = new Document({}), body } = readPage(text);
  if (status) head.set("status", status);
  if (confirmedAt) head.set("lastConfirmed", quotedDay(confirmedAt));
  const amended = writePage(head, body);
  return text.includes("\r\n") ? amended.replace(/\r?\n/g, "\r\n") : amended;
}
