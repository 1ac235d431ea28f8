// Where each installed plugin came from, and what the person approved. It lies outside the workspace.
import * as z from "zod/mini";
import { listFolder } from "../store/private-files.ts";
import { readState } from "../store/state-file.ts";
import { statePath, type Site } from "./places.ts";

const provenanceSchema = z.object({
  name: z.string(),
  kind: z.enum(["plugin", "provider", "toolkit"]),
  release: z.optional(z.string()),
  source: z.string(),
  sha256: z.string(),
  date: z.string(),
  /** Hashes by path, from the plugin's folder. */
  files: z.record(z.string(), z.string()),
  /** The provider is gone, and the record stays for a rollback. */
  removed: z.optional(z.boolean()),
  /** For a provider: the backup of its install or removal, and the text of the record before it. */
  earlier: z.optional(z.object({ run: z.string(), backup: z.optional(z.string()), record: z.optional(z.string()) })),
});

export type Provenance = z.infer<typeof provenanceSchema>;

const FORMAT = { version: 1, schema: provenanceSchema };

/** The folder of one plugin's state, or the toolkit's. Names that differ in case are one plugin. */
export const stateOf = (site: Site, name: string | undefined, file = ""): string =>
  name === undefined ? statePath(site, "toolkit", file) : statePath(site, "installed", name.toLowerCase(), file);

export const recordPath = (site: Site, name: string | undefined): string => stateOf(site, name, "record.json");

export const recordText = (record: Provenance): string => `${JSON.stringify({ version: FORMAT.version, ...record })}\n`;

/** A damaged record approves nothing, like a missing one. */
export function readRecord(site: Site, name: string | undefined): Provenance | undefined {
  const record = readState(recordPath(site, name), FORMAT).value;
  return record?.removed ? undefined : record;
}

/** Also those of removed providers. */
export const listAllRecords = (site: Site): Provenance[] =>
  listFolder(statePath(site, "installed")).flatMap((name) => readState(recordPath(site, name), FORMAT).value ?? []);

export const listRecords = (site: Site): Provenance[] => listAllRecords(site).filter(({ removed }) => !removed);
