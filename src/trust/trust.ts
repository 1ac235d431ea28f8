// The person approves content, recorded by real path and SHA-256 outside the workspace. Changed content is untrusted.
import { readFileSync, rmSync, statSync } from "node:fs";
import { basename, join } from "node:path";
import * as z from "zod/mini";
import { belayHome, type Caller } from "../store/caller.ts";
import { sha256 } from "../store/hash.ts";
import { listFolder } from "../store/private-files.ts";
import { realPath } from "../store/real-path.ts";
import { readState, writeState } from "../store/state-file.ts";
import { forgetParts, recordParts, type Standing } from "./parts.ts";

/** What is approved. Act on this very `text` and never read the file again, or the approval covers something else. */
export interface Subject {
  /** With every link followed. */
  readonly path: string;
  /** The file's text, or the part of it that matters. */
  readonly text: string;
}

export type { Standing };

const MAX_BYTES = 2 ** 20;

const approvalSchema = z.object({ path: z.string(), sha256: z.string(), time: z.string() });

export type Approval = z.infer<typeof approvalSchema>;

const FORMAT = { version: 1, schema: approvalSchema };

const folderOf = (caller: Caller): string => join(belayHome(caller), "trust");

// One file for each path needs no lock, and a damaged one withdraws only its own approval.
const recordOf = (caller: Caller, path: string): string => join(folderOf(caller), `${sha256(path)}.json`);

const COPY_FORMAT = { version: 1, schema: z.object({ text: z.string() }) };

const copyOf = (caller: Caller, path: string): string => join(belayHome(caller), "approved", `${sha256(path)}.json`);

/** The text that was last approved at this real path, for a diff or a revert. It is not redacted. */
export const approvedText = (caller: Caller, path: string): string | undefined =>
  readState(copyOf(caller, path), COPY_FORMAT).value?.text;

/** When any approval was last given or withdrawn, for whoever remembers standings. */
export const trustChangedAt = (caller: Caller): number =>
  statSync(folderOf(caller), { throwIfNoEntry: false })?.mtimeMs ?? 0;

/** Throws for anything but a regular file within the size limit. Windows PowerShell saves text as UTF-16. */
export function readSubject(file: string): Subject {
  const path = realPath(file);
  const stats = statSync(path, { throwIfNoEntry: false });
  if (!stats?.isFile()) throw new Error(stats ? `${file} is not a regular file.` : `${file} does not exist.`);
  if (stats.size > MAX_BYTES) throw new Error(`${file} is larger than the limit of 1 MiB.`);
  const bytes = readFileSync(path);
  const encoding = { fffe: "utf-16le", feff: "utf-16be" }[bytes.toString("hex", 0, 2)] ?? "utf-8";
  return { path, text: new TextDecoder(encoding).decode(bytes) };
}

/** What other tools count in a loop file as it runs. */
const LOOP_COUNTERS = new Set(["iteration", "last_failure_sig", "failure_streak"]);

function hashOf({ path, text }: Subject): string {
  if (basename(path).toLowerCase() !== "loop.json") return sha256(text);
  try {
    return sha256(JSON.stringify(Object.entries(JSON.parse(text)).filter(([key]) => !LOOP_COUNTERS.has(key))));
  } catch {
    return sha256(text);
  }
}

export const approvalOf = (caller: Caller, path: string): Approval | undefined =>
  readState(recordOf(caller, path), FORMAT).value;

export function standingOf(caller: Caller, { path, text }: Subject): Standing {
  const approval = approvalOf(caller, path);
  if (approval?.path !== path) return "unknown";
  return approval.sha256 === hashOf({ path, text }) ? "trusted" : "changed";
}

async function log(caller: Caller, outcome: "granted" | "revoked", summary: string, note?: string): Promise<void> {
  const { recordEvent } = await import("../store/audit/record.ts");
  await recordEvent(caller, { kind: "trust", outcome, summary, note });
}

/** Call only once the person has seen the text and agreed. It is logged first, so no approval goes unrecorded. */
export async function approve(caller: Caller, { path, text }: Subject): Promise<Approval> {
  const approval = { path, sha256: hashOf({ path, text }), time: new Date().toISOString() };
  await log(caller, "granted", `Trusted ${path}`, `SHA-256 ${approval.sha256}`);
  writeState(copyOf(caller, path), COPY_FORMAT, { text });
  writeState(recordOf(caller, path), FORMAT, approval);
  return approval;
}

/** Approves named parts of the file at this real path, and nothing else in it. */
export async function approveParts(caller: Caller, path: string, texts: ReadonlyMap<string, string>): Promise<void> {
  await log(caller, "granted", `Trusted ${[...texts.keys()].join(", ")} in ${path}`);
  await recordParts(caller, path, texts);
}

/** False when the file had no approval. It need not exist any more. */
export async function revoke(caller: Caller, file: string): Promise<boolean> {
  const path = realPath(file);
  if (!forgetParts(caller, path) && readState(recordOf(caller, path), FORMAT).kind === "missing") return false;
  rmSync(recordOf(caller, path), { force: true });
  rmSync(copyOf(caller, path), { force: true });
  await log(caller, "revoked", `Withdrew trust in ${path}`);
  return true;
}

export const listApprovals = (caller: Caller): Approval[] =>
  listFolder(folderOf(caller))
    .flatMap((name) => readState(join(folderOf(caller), name), FORMAT).value ?? [])
    .sort((a, b) => a.path.localeCompare(b.path));
