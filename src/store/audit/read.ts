import { watch } from "node:fs";
import { readFile } from "node:fs/promises";
import * as z from "zod/mini";
import type { Caller } from "../caller.ts";
import { errorCode } from "../errors.ts";
import { makePrivateFolder } from "../private-files.ts";
import { claimedSeq, LINE_VERSION, listSegments, logFolder, type Segment } from "./chain.ts";
import { entrySchema, type AuditEntry } from "./entry.ts";

const EXACT_FIELDS = ["kind", "outcome", "agent", "conversation", "workspace", "rule", "request", "snapshot"] as const;

/** An entry must match every field that is given. */
export interface LogQuery extends Partial<Pick<AuditEntry, (typeof EXACT_FIELDS)[number]>> {
  /** Found in the summary, note, rule, agent or a finding's detail, in any letter case. */
  readonly text?: string;
  readonly since?: Date;
  /** The `next` of the page before. */
  readonly before?: number;
  /** By default 100. */
  readonly limit?: number;
}

export interface LogPage {
  /** Newest first. */
  readonly entries: readonly AuditEntry[];
  /** Set when older entries match too. */
  readonly next?: number;
}

/** Rotation may remove a file between the listing and the reading. */
export const readSegment = ({ path }: Segment): Promise<Buffer> =>
  readFile(path).catch((error: unknown) => {
    if (errorCode(error) === "ENOENT") return Buffer.alloc(0);
    throw error;
  });

/** Undefined for a torn or damaged line, or one of another format. `verifyLog` reports those. */
function parseLine(line: string, schema: z.ZodMiniType<AuditEntry>): AuditEntry | undefined {
  if (!line.startsWith(`{"version":${LINE_VERSION},`)) return undefined;
  try {
    return z.parse(schema, JSON.parse(line));
  } catch {
    return undefined;
  }
}

function matches(entry: AuditEntry, query: LogQuery): boolean {
  if (EXACT_FIELDS.some((field) => query[field] !== undefined && query[field] !== entry[field])) return false;
  const wanted = query.text?.toLowerCase();
  const details = entry.findings?.map(({ detail }) => detail) ?? [];
  const texts = [entry.summary, entry.note, entry.rule, entry.agent, ...details];
  return !wanted || texts.some((text) => text?.toLowerCase().includes(wanted));
}

/** Reads only as far back as the page needs, and parses only lines whose bytes could match. */
export async function readLog(caller: Caller, query: LogQuery = {}): Promise<LogPage> {
  const { before = Infinity, limit = 100 } = query;
  const schema = entrySchema();
  const needles = EXACT_FIELDS.flatMap((field) => (query[field] ? `"${field}":${JSON.stringify(query[field])}` : []));
  const wanted = query.text && JSON.stringify(query.text.toLowerCase()).slice(1, -1);
  const couldMatch = (text: string): boolean =>
    needles.every((needle) => text.includes(needle)) && (!wanted || text.toLowerCase().includes(wanted));
  const entries: AuditEntry[] = [];
  for (const segment of listSegments(caller).reverse()) {
    if (segment.first >= before) continue;
    const bytes = await readSegment(segment);
    if (!needles.every((needle) => bytes.includes(needle))) continue;
    const text = bytes.toString();
    if (!couldMatch(text)) continue;
    for (const line of text.split("\n").reverse()) {
      if (claimedSeq(line) >= before || !couldMatch(line)) continue;
      const entry = parseLine(line, schema);
      if (entry && query.since && Date.parse(entry.time) < query.since.getTime()) return { entries };
      if (!entry || !matches(entry, query)) continue;
      if (entries.length === limit) return { entries, next: entries.at(-1)?.seq };
      entries.push(entry);
    }
  }
  return { entries };
}

/** Calls back shortly after entries are added, once for a burst. Gives the function that stops it. */
export function watchLog(caller: Caller, onChange: () => void): () => void {
  makePrivateFolder(logFolder(caller));
  let pending: NodeJS.Timeout | undefined;
  const notify = (): void => {
    pending ??= setTimeout(() => {
      pending = undefined;
      onChange();
    }, 50);
  };
  const watcher = watch(logFolder(caller), notify).on("error", notify);
  return () => {
    watcher.close();
    clearTimeout(pending);
  };
}
