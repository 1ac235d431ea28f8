// Backups of managed folders, in AG Kit's layout: `<id>/backup.json` beside the folder as it was.
import { readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import * as z from "zod/mini";
import { unlessMissing } from "../store/errors.ts";
import { listFolder, writePrivate } from "../store/private-files.ts";
import { readJson } from "./json.ts";
import { assertUnchanged, localHashes, type Local } from "./local.ts";
import { BACKUPS, checkedName, plainPath, type Site } from "./places.ts";
import { recordPath, stateOf } from "./records.ts";
import { exists, swapFolder } from "./swap.ts";
import { jsonText } from "./tree.ts";

const KEPT = 20;
/** Before a rollback or the settling of a conflict. Such backups do not push those of updates out. */
const ASIDE = /^pre-(?:rollback|resolve)-/;
export const RUN_ID = /^\d{8}-\d{6}-\d{3}$/;

const backupSchema = z.object({
  createdAt: z.string(),
  /** Only Belay's backups have these. */
  belay: z.optional(z.object({ label: z.string(), files: z.record(z.string(), z.string()) })),
});

export interface FolderBackup extends z.infer<typeof backupSchema> {
  readonly id: string;
  /** Absent for the toolkit. */
  readonly plugin?: string;
  readonly path: string;
}

export const backupsOf = (plugin?: string): string =>
  plugin === undefined ? BACKUPS : `${BACKUPS}/plugins/${checkedName(plugin)}`;

const idsOf = ({ root }: Site, plugin?: string): string[] =>
  listFolder(plainPath(root, backupsOf(plugin))).filter((id) => RUN_ID.test(runOf(id)));

export const isAside = (id: string): boolean => ASIDE.test(id);

export const runOf = (id: string): string => id.replace(ASIDE, "");

/** As AG Kit writes it, and later than every earlier one. */
export function newRunId(site: Site, plugin?: string): string {
  const taken = new Set(idsOf(site, plugin).map(runOf));
  for (let time = Date.now(); ; time++) {
    const id = new Date(time).toISOString().replaceAll(/[-:Z]/g, "").replaceAll(/[T.]/g, "-");
    if (!taken.has(id)) return id;
  }
}

/** Newest first. One whose description cannot be read is taken for a backup without hashes. */
export function listFolderBackups(site: Site, plugin?: string): FolderBackup[] {
  return idsOf(site, plugin)
    .sort((one, other) => runOf(other).localeCompare(runOf(one)))
    .map((id) => {
      const path = plainPath(site.root, `${backupsOf(plugin)}/${id}`);
      try {
        return { id, plugin, path, ...readJson("backup.json", readFileSync(join(path, "backup.json")), backupSchema) };
      } catch {
        return { id, plugin, path, createdAt: "" };
      }
    });
}

/** What Belay itself keeps along with a backup or a run. */
export const runState = (site: Site, plugin: string | undefined, id: string, file: "record" | "bases"): string =>
  stateOf(site, plugin, `${file}-${id}.json`);

function prune(site: Site, plugin?: string): void {
  if (idsOf(site, plugin).length <= KEPT) return;
  const own = listFolderBackups(site, plugin).filter(({ belay }) => belay);
  for (const { id, path } of [...Map.groupBy(own, ({ id }) => isAside(id)).values()].flatMap((group) =>
    group.slice(KEPT),
  )) {
    rmSync(path, { recursive: true, force: true });
    for (const file of ["record", "bases"] as const) rmSync(runState(site, plugin, id, file), { force: true });
  }
}

export interface Replacement {
  readonly plugin: string | undefined;
  /** The folder as it was when the plan was made. */
  readonly local: Local;
  readonly id: string;
  readonly label: string;
  /** The provenance record afterwards, if there is one. */
  readonly record: string | undefined;
  /** Makes the new tree. Without it the folder is removed. */
  readonly fill?: (staged: string) => Promise<void>;
}

/** The old folder itself becomes the backup, so that it is exact. Gives its path. */
export async function replaceWithBackup(
  site: Site,
  { plugin, local, id, label, record, fill }: Replacement,
): Promise<string> {
  const work = plainPath(site.root, `${backupsOf(plugin)}/${id}`);
  await swapFolder(site.caller, {
    target: local.folder,
    work,
    keep: true,
    removes: !fill,
    record: { path: recordPath(site, plugin), text: record },
    async prepare(staged) {
      const ignore = join(site.root, BACKUPS, ".gitignore");
      if (!exists(ignore)) writeFileSync(ignore, "*\n", { flag: "wx" });
      const description = { schemaVersion: 1, createdAt: new Date().toISOString(), source: local.folder };
      writeFileSync(
        join(work, "backup.json"),
        jsonText({ ...description, belay: { label, files: localHashes(local) } }),
      );
      const earlier = unlessMissing(() => readFileSync(recordPath(site, plugin)));
      if (earlier) writePrivate(runState(site, plugin, id, "record"), earlier);
      await fill?.(staged);
      await assertUnchanged(local, site.progress);
    },
  });
  prune(site, plugin);
  return work;
}
