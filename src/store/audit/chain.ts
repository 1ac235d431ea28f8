// The stored form of the log: files of hash-chained lines, and a head that says where the chain must end.
import { join } from "node:path";
import * as z from "zod/mini";
import { belayHome, type Caller } from "../caller.ts";
import { sha256 } from "../hash.ts";
import { listFolder } from "../private-files.ts";

export const LINE_VERSION = 1;

export interface Link {
  readonly seq: number;
  readonly hash: string;
}

export const START: Link = { seq: 0, hash: "0".repeat(64) };

export const headFormat = {
  version: 1,
  /** The newest entry, and the number of the oldest that rotation has kept. */
  schema: z.object({ seq: z.number(), hash: z.string(), first: z.number() }),
};

export interface Segment {
  readonly path: string;
  readonly first: number;
}

export const logFolder = (caller: Caller): string => join(belayHome(caller), "audit");
export const headPath = (caller: Caller): string => join(belayHome(caller), "audit-head.json");

export const segmentFrom = (caller: Caller, first: number): Segment => ({
  path: join(logFolder(caller), `${String(first).padStart(12, "0")}.jsonl`),
  first,
});

/** Oldest first. */
export const listSegments = (caller: Caller): Segment[] =>
  listFolder(logFolder(caller))
    .filter((name) => /^\d{12}\.jsonl$/.test(name))
    .map((name) => segmentFrom(caller, Number.parseInt(name)));

const OPENING = /^\{"version":\d+,"seq":(\d+),"prev":"([0-9a-f]{64})",/;
const closing = (hash: string): string => `,"hash":"${hash}"}`;
const CLOSING_LENGTH = closing(START.hash).length;

/** The line that follows `previous`. Its hash covers its own bytes, so checking it needs no canonical JSON. */
export function sealLine(fields: object, previous: Link): Link & { readonly line: string } {
  const seq = previous.seq + 1;
  const body = JSON.stringify({ version: LINE_VERSION, seq, prev: previous.hash, ...fields }).slice(0, -1);
  const hash = sha256(body);
  return { seq, hash, line: body + closing(hash) };
}

/** Undefined for a line that does not match its hash. */
export function openLine(line: string): (Link & { readonly prev: string }) | undefined {
  const [, seq, prev] = OPENING.exec(line) ?? [];
  const hash = sha256(line.slice(0, -CLOSING_LENGTH));
  return prev && line.endsWith(closing(hash)) ? { seq: Number(seq), prev, hash } : undefined;
}

/** The number that a line claims, read without parsing the rest. */
export const claimedSeq = (line: string): number => Number(OPENING.exec(line)?.[1]);
