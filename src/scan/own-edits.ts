// Edits that the person made or agreed to. They keep the scan quiet and grant no trust, because an agent inside the
// editor can type too.
import { join } from "node:path";
import * as z from "zod/mini";
import { once } from "../engine/remember.ts";
import type { FileChange } from "../engine/verdict.ts";
import { listBackups } from "../store/backups.ts";
import { belayHome, type Caller } from "../store/caller.ts";
import { sha256 } from "../store/hash.ts";
import { realPath } from "../store/real-path.ts";
import { readState, writeState } from "../store/state-file.ts";

const KEPT = 50;

/** Hashes only. `from` is absent for a new file. */
const editSchema = z.object({ from: z.optional(z.string()), to: z.string() });
type Edit = z.infer<typeof editSchema>;

const FORMAT = { version: 1, schema: z.object({ edits: z.array(editSchema) }) };

const recordOf = (caller: Caller, path: string): string =>
  join(belayHome(caller), "scan", "edits", `${sha256(path)}.json`);

const editsOf = (caller: Caller, path: string): Edit[] => readState(recordOf(caller, path), FORMAT).value?.edits ?? [];

/** Texts are read without their byte order mark. */
const hashOf = (text: string): string => sha256(text.replace(/^\uFEFF/, ""));

/** An empty file has nothing to review, like a missing one. */
const editOf = (before: string | undefined, to: string): Edit => ({ from: before ? hashOf(before) : undefined, to });

export function noteOwnEdit(caller: Caller, { path, before, after }: FileChange): void {
  if (after === undefined) return;
  const real = realPath(path);
  const edits = [...editsOf(caller, real), editOf(before, hashOf(after))].slice(-KEPT);
  writeState(recordOf(caller, real), FORMAT, { edits }, { durable: false });
}

/** Whether such edits alone lead to the text from nothing, or from a text with one of these hashes. */
export type OwnTest = (path: string, text: string, hashes: readonly string[]) => boolean;

export function openOwnTest(caller: Caller): OwnTest {
  // What Belay writes, such as synced rules, the person has seen as a diff.
  const belays = once(() =>
    Map.groupBy(
      listBackups(caller).flatMap(({ files }) => files),
      ({ path }) => path,
    ),
  );
  return (path, text, hashes) => {
    const written = (belays().get(path) ?? []).flatMap((file) =>
      file.writtenHash ? editOf(file.text, file.writtenHash) : [],
    );
    const edits = [...editsOf(caller, path), ...written];
    if (edits.length === 0) return false;
    const reached = new Set([sha256(text), sha256(`\uFEFF${text}`)]);
    for (const hash of reached) {
      for (const { from } of edits.filter(({ to }) => to === hash)) {
        if (from === undefined || hashes.includes(from)) return true;
        reached.add(from);
      }
    }
    return false;
  };
}
