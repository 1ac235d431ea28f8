import { rmSync } from "node:fs";
import { join } from "node:path";
import * as z from "zod/mini";
import { belayHome, type Caller } from "./caller.ts";
import { sha256 } from "./hash.ts";
import { listFolder } from "./private-files.ts";
import { readState, requireState, writeState } from "./state-file.ts";

const KEPT = 200;
const ID = /^\d{8}T\d{9}Z$/;

const format = {
  version: 1,
  schema: z.object({
    id: z.string(),
    time: z.string(),
    label: z.string(),
    files: z.array(
      z.object({
        path: z.string(),
        /** Absent when there was no such file. */
        text: z.optional(z.string()),
        mode: z.number(),
        /** Of the text that Belay wrote in its place; absent when it removed the file. */
        writtenHash: z.optional(z.string()),
        parts: z.optional(z.readonly(z.array(z.string()))),
      }),
    ),
  }),
};

/** Files as they were before one `applyChanges`. The texts are not redacted. */
export type Backup = z.infer<typeof format.schema>;

const folderOf = (caller: Caller): string => join(belayHome(caller), "backups");
const pathOf = (caller: Caller, id: string): string => join(folderOf(caller), `${id}.json`);
const idAt = (time: number): string => new Date(time).toISOString().replaceAll(/[-:.]/g, "");

const idsNewestFirst = (caller: Caller): string[] =>
  listFolder(folderOf(caller))
    .map((name) => name.replace(/\.json$/, ""))
    .filter((id) => ID.test(id))
    .reverse();

/** The caller holds the backups' lock. */
export function saveBackup(
  caller: Caller,
  label: string,
  changes: readonly { path: string; before?: string; after?: string; mode: number; parts?: readonly string[] }[],
): Backup {
  const earlier = idsNewestFirst(caller);
  let time = Date.now();
  while (earlier.includes(idAt(time))) time++;
  const files = changes.map(({ path, before, after, mode, parts }) => ({
    path,
    parts,
    text: before,
    mode,
    writtenHash: after === undefined ? undefined : sha256(after),
  }));
  const backup = { id: idAt(time), time: new Date(time).toISOString(), label, files };
  writeState(pathOf(caller, backup.id), format, backup);
  for (const id of earlier.slice(KEPT - 1)) rmSync(pathOf(caller, id), { force: true });
  return backup;
}

export function readBackup(caller: Caller, id: string): Backup {
  const backup = ID.test(id) ? requireState(pathOf(caller, id), format) : undefined;
  if (!backup) throw new Error(`There is no backup ${JSON.stringify(id)} in ${folderOf(caller)}.`);
  return backup;
}

/** Newest first. One that cannot be read is left out; `planRestore` with its id says why. */
export const listBackups = (caller: Caller): Backup[] =>
  idsNewestFirst(caller).flatMap((id) => readState(pathOf(caller, id), format).value ?? []);
