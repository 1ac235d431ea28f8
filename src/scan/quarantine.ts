// Takes a file out of the agents' reach, byte for byte, so that it can be put back.
import { randomBytes } from "node:crypto";
import { chmodSync, lstatSync, mkdirSync, readFileSync, readlinkSync, rmSync, symlinkSync, unlinkSync } from "node:fs";
import { dirname, join } from "node:path";
import * as z from "zod/mini";
import { recordEvent } from "../store/audit/record.ts";
import { belayHome, type Caller } from "../store/caller.ts";
import { sha256 } from "../store/hash.ts";
import { listFolder, replaceFile, writePrivate } from "../store/private-files.ts";
import { realPath } from "../store/real-path.ts";
import { readState, writeState } from "../store/state-file.ts";
import { liesWithin } from "./place-findings.ts";

const MAX_BYTES = 64 * 2 ** 20;

const itemSchema = z.object({
  id: z.string(),
  time: z.string(),
  root: z.string(),
  name: z.string(),
  mode: z.number(),
  /** Where it led, if it was a link. */
  link: z.optional(z.string()),
  /** The hash of the text that a revert put in its place. */
  replacedBy: z.optional(z.string()),
});

export type Quarantined = z.infer<typeof itemSchema>;

const FORMAT = { version: 1, schema: itemSchema };

const folderOf = (caller: Caller, id = ""): string => join(belayHome(caller), "quarantine", id);

/** The file itself, or the link through which it lies outside: what is out there is not the workspace's to remove. */
export function quarantineTarget(root: string, name: string): string {
  const parts = name.split("/");
  const leaves = parts.findIndex((_, at) => !liesWithin(realPath(join(root, ...parts.slice(0, at + 1))), root));
  return leaves < 0 ? name : parts.slice(0, leaves + 1).join("/");
}

/** Keeps a copy and then calls `remove`. If that fails, the copy goes again. */
export async function keepAside(
  caller: Caller,
  place: Pick<Quarantined, "root" | "name" | "replacedBy">,
  remove: (path: string) => unknown,
): Promise<Quarantined> {
  const { root, name } = place;
  const path = join(root, name);
  const stats = lstatSync(path, { throwIfNoEntry: false });
  if (!stats) throw new Error(`${name} does not exist.`);
  const link = stats.isSymbolicLink() ? readlinkSync(path) : undefined;
  if (link === undefined && !stats.isFile()) throw new Error(`${name} is neither a file nor a link.`);
  if (stats.size > MAX_BYTES) throw new Error(`${name} is larger than the limit of ${MAX_BYTES / 2 ** 20} MiB.`);
  const item = {
    ...place,
    id: randomBytes(4).toString("hex"),
    time: new Date().toISOString(),
    mode: stats.mode & 0o777,
    link,
  };
  if (link === undefined) writePrivate(join(folderOf(caller, item.id), "content"), readFileSync(path));
  writeState(join(folderOf(caller, item.id), "item.json"), FORMAT, item);
  try {
    await remove(path);
  } catch (error) {
    rmSync(folderOf(caller, item.id), { recursive: true });
    throw error;
  }
  return item;
}

/** `root` is a real path. */
export async function quarantine(caller: Caller, root: string, file: string): Promise<Quarantined> {
  const item = await keepAside(caller, { root, name: quarantineTarget(root, file) }, unlinkSync);
  await recordEvent(caller, { kind: "trust", outcome: "done", summary: `Quarantined ${item.name}`, workspace: root });
  return item;
}

/** Newest first. */
export const listQuarantined = (caller: Caller, root: string): Quarantined[] =>
  listFolder(folderOf(caller))
    .flatMap((id) => readState(join(folderOf(caller, id), "item.json"), FORMAT).value ?? [])
    .filter((item) => item.root === root)
    .sort((a, b) => b.time.localeCompare(a.time));

/** The file comes back as unapproved as it left, and over nothing but the text of its own revert. */
export async function restoreQuarantined(
  caller: Caller,
  { id, root, name, mode, link, replacedBy }: Quarantined,
): Promise<void> {
  const path = join(root, name);
  const stats = lstatSync(path, { throwIfNoEntry: false });
  if (stats && !(stats.isFile() && sha256(readFileSync(path)) === replacedBy))
    throw new Error(`${name} exists again. Move it away first.`);
  if (!liesWithin(realPath(dirname(path)), root))
    throw new Error(`The folder of ${name} now leads out of the workspace.`);
  mkdirSync(dirname(path), { recursive: true });
  if (link === undefined) {
    replaceFile(path, readFileSync(join(folderOf(caller, id), "content")), { mode });
    chmodSync(path, mode);
  } else symlinkSync(link, path);
  rmSync(folderOf(caller, id), { recursive: true });
  await recordEvent(caller, {
    kind: "trust",
    outcome: "done",
    summary: `Restored ${name} from quarantine`,
    workspace: root,
  });
}
