// From a file of any of the three kits to records.
import { posix } from "node:path";
import * as z from "zod/mini";
import { errorMessage } from "../store/errors.ts";
import { sha256 } from "../store/hash.ts";
import { readPage, type Page } from "./front-matter.ts";
import { readHandoffData } from "./handoff-format.ts";
import { readRecord } from "./maaaw-format.ts";
import { HANDOFF_JSON, kindOfName } from "./places.ts";
import { parseJson, validated, type MemoryRecord } from "./record.ts";

const noteFields = z.object({ type: z.catch(z.string(), "note"), updated: z.catch(z.string(), "") });
const animaItems = z.array(z.object({ type: z.string(), content: z.string(), date: z.catch(z.string(), "") }));

/** `- [project] Use pnpm → project-conventions.md`, or any other line of AG Kit's index that is no heading. */
const INDEX_LINE = /^(?:[-*+] +)?(?:\[([\w-]{2,20})\] +)?(.*)$/s;

function note(name: string, type: string, title: string, body: string, date: string): MemoryRecord {
  return {
    id: `note_${sha256(`${name}\n${title}`).slice(0, 8)}`,
    type,
    title,
    body,
    tags: [],
    paths: [],
    confidence: "medium",
    status: name.includes("/archive/") ? "archived" : "active",
    confirmedAt: Date.parse(date) || Infinity,
  };
}

function readNotes(name: string, { fields, body }: Page): MemoryRecord[] {
  const { type, updated } = validated(noteFields, fields);
  const lines = body.split("\n").map((line) => line.trim());
  if (posix.basename(name).toLowerCase() === "memory.md") {
    return [...new Set(lines)]
      .filter((line) => /[\p{L}\d]/u.test(line) && !/^(?:#|>|<!--)/.test(line))
      .map((line) => INDEX_LINE.exec(line) ?? [])
      .map(([, own = type, title = ""]) => note(name, own, title, "", updated));
  }
  const text = lines.join("\n").trim();
  const [heading = "", title = posix.parse(name).name] = /^#+ (.+)/.exec(text) ?? [];
  const rest = text.slice(heading.length).trim();
  return text ? [note(name, type, title, rest, updated)] : [];
}

function readAnima(name: string, text: string): MemoryRecord[] {
  if (/^[0-9a-f]{24}:[0-9a-f]{32}:/.test(text)) throw new Error("it is encrypted, so nobody can review it");
  return validated(animaItems, text.trim() ? parseJson(text) : []).map(({ type, content, date }) =>
    note(name, type, content, "", date),
  );
}

function read(name: string, text: string): MemoryRecord[] {
  const kind = kindOfName(name);
  if (name === HANDOFF_JSON) readHandoffData(text);
  if (kind === "anima") return readAnima(name, text);
  if (kind !== "record" && kind !== "notes") return [];
  const page = readPage(text);
  return kind === "record" && page.head ? [readRecord(page)] : readNotes(name, page);
}

/** `name` is from the workspace's root. A record without a date has `confirmedAt` at infinity. Never throws. */
export function parseMemory(name: string, text: string): { records: MemoryRecord[]; problem?: string } {
  try {
    return { records: read(name, text) };
  } catch (error) {
    return { records: [], problem: `Belay cannot use ${name}: ${errorMessage(error)}.` };
  }
}
