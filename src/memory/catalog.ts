// The approved records. What was parsed is kept in Belay's home, so that an unchanged file costs one `stat`.
import { lstatSync, rmSync, type Stats } from "node:fs";
import * as z from "zod/mini";
import { sha256 } from "../store/hash.ts";
import { loadRedactor, type Redactor } from "../store/redact/redactor.ts";
import { readState, writeState } from "../store/state-file.ts";
import { trustChangedAt } from "../trust/trust.ts";
import { readMemoryFile } from "./files.ts";
import { readLedger } from "./ledger.ts";
import { recordNames, workspaceStatePath, type MemoryScope } from "./places.ts";
import { recordSchema, type KnownRecord, type MemoryRecord } from "./record.ts";
import { readTuning } from "./tuning.ts";

export const DAY_MS = 24 * 60 * 60_000;
/** A folder's time can stay the same over two changes as close together as this. */
const CLOCK_GRAIN_MS = 2000;
/** Reading more files than this holds up a process that serves others too. */
const MOST_QUICK_READS = 300;
const MOST_PARSED = 8;

/** Of a file that is not approved, nothing is kept but its name and stamp. */
const entrySchema = z.object({
  name: z.string(),
  stamp: z.number(),
  sha256: z.string(),
  records: z.array(recordSchema),
});
const FORMAT = { version: 1, schema: z.object({ trustChangedAt: z.number(), entries: z.array(entrySchema) }) };

type Entry = z.infer<typeof entrySchema>;

const indexPath = (scope: MemoryScope): string => workspaceStatePath(scope, "index.json");

export const dropIndex = (scope: MemoryScope): void => rmSync(indexPath(scope), { force: true });

/** Every write moves the change time, and nobody can set it. */
const stampOf = (stats: Stats | undefined): number => (stats ? stats.ctimeMs + stats.size + stats.ino : 0);

interface Index {
  readonly stamp: number;
  readonly trustChangedAt: number | undefined;
  readonly entries: ReadonlyMap<string, Entry>;
}

/** A process that lives on need not parse the same index again. */
const parsed = new Map<string, Index>();

function readIndex(scope: MemoryScope): Index {
  const path = indexPath(scope);
  const stamp = stampOf(lstatSync(path, { throwIfNoEntry: false }));
  const known = parsed.get(path);
  if (known?.stamp === stamp) return known;
  const { trustChangedAt: time, entries = [] } = readState(path, FORMAT).value ?? {};
  const index = { stamp, trustChangedAt: time, entries: new Map(entries.map((entry) => [entry.name, entry])) };
  if (parsed.size >= MOST_PARSED) parsed.clear();
  parsed.set(path, index);
  return index;
}

interface Sighting {
  readonly name: string;
  readonly stamp: number;
  readonly writtenAt: number;
  readonly earlier: Entry | undefined;
  readonly isCurrent: boolean;
}

function survey(scope: MemoryScope): { sightings: Sighting[]; trustTime: number; isWhole: boolean } {
  const trustTime = trustChangedAt(scope.caller);
  const index = readIndex(scope);
  const sightings = recordNames(scope).map((name) => {
    const stats = lstatSync(`${scope.root}/${name}`, { throwIfNoEntry: false });
    const stamp = stampOf(stats);
    const earlier = index.entries.get(name);
    const isCurrent = index.trustChangedAt === trustTime && earlier?.stamp === stamp;
    return { name, stamp, writtenAt: stats ? Math.min(stats.mtimeMs, stats.ctimeMs) : 0, earlier, isCurrent };
  });
  const isWhole = sightings.length === index.entries.size && sightings.every(({ isCurrent }) => isCurrent);
  return { sightings, trustTime, isWhole };
}

/** A date in the future would keep a record first for ever, so none is later than its file. */
function settled(record: MemoryRecord, writtenAt: number, redactor: Redactor): MemoryRecord {
  const dated = { ...record, confirmedAt: Math.min(record.confirmedAt, writtenAt) };
  const { title, body, tags } = record;
  if (redactor.find([title, body, ...tags].join("\n")).length === 0) return dated;
  return { ...dated, title: redactor.text(title), body: redactor.text(body), tags: redactor.data(tags) };
}

async function refresh(scope: MemoryScope, sightings: readonly Sighting[], trustTime: number): Promise<Entry[]> {
  const [{ parseMemory }, redactor] = await Promise.all([
    import("./parse.ts"),
    loadRedactor(scope.caller, [scope.root]),
  ]);
  const entries = sightings.map(({ name, stamp, writtenAt, earlier, isCurrent }): Entry => {
    if (earlier && isCurrent) return earlier;
    const { standing, subject } = readMemoryFile(scope, name);
    if (standing !== "trusted" || !subject) return { name, stamp, sha256: "", records: [] };
    const hash = sha256(subject.text);
    if (earlier?.sha256 === hash) return { ...earlier, stamp };
    const records = parseMemory(name, subject.text).records.map((record) => settled(record, writtenAt, redactor));
    return { name, stamp, sha256: hash, records };
  });
  const isSettled = Date.now() - trustTime > CLOCK_GRAIN_MS;
  try {
    writeState(indexPath(scope), FORMAT, { trustChangedAt: isSettled ? trustTime : -1, entries }, { durable: false });
  } catch {
    // Without the index, the next reading is only slower.
  }
  return entries;
}

/** Undefined, with `quickly`, when too many files would have to be read. */
export async function approvedRecords(scope: MemoryScope): Promise<KnownRecord[]>;
export async function approvedRecords(scope: MemoryScope, quickly?: boolean): Promise<KnownRecord[] | undefined>;
export async function approvedRecords(scope: MemoryScope, quickly = false): Promise<KnownRecord[] | undefined> {
  const { sightings, trustTime, isWhole } = survey(scope);
  if (quickly && sightings.filter(({ isCurrent }) => !isCurrent).length > MOST_QUICK_READS) return undefined;
  const entries = isWhole
    ? sightings.flatMap(({ earlier }) => earlier ?? [])
    : await refresh(scope, sightings, trustTime);
  const ledger = readLedger(scope);
  const staleBefore = Date.now() - readTuning(scope).decayDays * DAY_MS;
  return entries.flatMap(({ name, sha256: hash, records }) => {
    const seen = ledger.sources[name];
    const source = seen?.sha256 === hash ? seen.source : name;
    return records.map((stated) => {
      const { id, type, title, body, tags, paths, confidence } = stated;
      const { hits = 0, status: kept = stated.status, confirmedAt = stated.confirmedAt } = ledger.records[id] ?? {};
      const status = kept === "active" && confirmedAt < staleBefore ? "stale" : kept;
      return { id, type, title, body, tags, paths, confidence, status, confirmedAt, file: name, source, hits };
    });
  });
}
