import { readFileSync } from "node:fs";
import { basename, join } from "node:path";
import { recordEvent } from "../../store/audit/record.ts";
import { unlessMissing } from "../../store/errors.ts";
import { listFolder } from "../../store/private-files.ts";
import {
  isAside,
  listFolderBackups,
  newRunId,
  replaceWithBackup,
  runOf,
  runState,
  type FolderBackup,
} from "../backups.ts";
import { judgeIncoming } from "../judge.ts";
import { assertUnchanged, copyLocal, localBytes, localHashes, readLocal } from "../local.ts";
import { BACKUPS, folderOf, plainPath, PLUGIN_NAME, type Site } from "../places.ts";
import type { Plan } from "../preview.ts";
import { planProviderRollback } from "../provider/install.ts";
import { listAllRecords } from "../records.ts";
import { differences, refusal, treeFile } from "../tree.ts";
import { isManaged, lastRunIn } from "./manifest.ts";

export const MCP_REMINDER =
  'MCP backups are separate: no agent\'s own MCP settings were restored. See "belay mcp restore".';

const NOTES = { changed: "restored", missing: "brought back", extra: "removed" };

export interface RolledBack {
  readonly restored: string;
  /** The backup of what was there, which a rollback can name. */
  readonly backup?: string;
}

/** Of the toolkit and of every plugin, newest first. */
export function listBackups(site: Site): FolderBackup[] {
  const plugins = listFolder(join(site.root, BACKUPS, "plugins")).filter((name) => PLUGIN_NAME.test(name));
  return [undefined, ...plugins]
    .flatMap((plugin) => listFolderBackups(site, plugin))
    .sort((one, other) => runOf(other.id).localeCompare(runOf(one.id)));
}

/** The backup of the run that made the present tree, so that a second rollback goes further back. */
function stepBack({ root }: Site, backups: readonly FolderBackup[]): FolderBackup | undefined {
  const run = lastRunIn(join(root, folderOf(backups[0]?.plugin)));
  const newest = isAside(backups[0]?.id ?? "") ? undefined : backups[0];
  return backups.find(({ id }) => id === run) ?? newest;
}

async function planRestoring(site: Site, { id, plugin, path, belay }: FolderBackup): Promise<Plan<RolledBack>> {
  const folder = folderOf(plugin);
  const saved = await readLocal(join(path, basename(folder)), site.progress);
  const damage = belay ? differences(belay.files, localHashes(saved)) : [];
  if (damage.length > 0)
    throw refusal(
      `Backup ${id} is damaged:`,
      damage.map((one) => `${one.path} is ${one.state}.`),
    );
  if (!belay && saved.entries.size === 0) throw new Error(`Backup ${id} holds no ${basename(folder)}.`);
  const local = await readLocal(plainPath(site.root, folder), site.progress);
  const changes = differences(localHashes(saved), localHashes(local)).filter((one) => !one.path.startsWith(".ag-kit/"));
  const returning = changes.flatMap(({ path: name }) => {
    const data = isManaged(name) && localBytes(saved, name);
    return data ? [[name, treeFile(data)] as const] : [];
  });
  const judged = await judgeIncoming(site, folder, new Map(returning));
  const title = `Roll ${plugin ?? folder} back`;
  return {
    preview: {
      title,
      action: "Roll Back",
      sections: [
        { heading: "Backup", items: [{ name: id, note: belay ? `before: ${belay.label}` : "made by AG Kit" }] },
      ],
      runs: judged.runs,
      warnings: [
        ...(belay ? [] : ["This backup has no hashes, so it cannot be checked for damage."]),
        ...judged.warnings,
      ],
      files: changes.map(({ path: name, state }) => ({
        name,
        note: NOTES[state],
        sides: () => [localBytes(local, name), localBytes(saved, name)],
      })),
      assurance: "The present files are backed up first. MCP backups are separate, and are not restored.",
    },
    async apply() {
      const backup = `pre-rollback-${newRunId(site, plugin)}`;
      const record = unlessMissing(() => readFileSync(runState(site, plugin, id, "record"), "utf8"));
      async function fill(staged: string): Promise<void> {
        await copyLocal(saved, staged, site.progress);
        await assertUnchanged(saved, site.progress);
      }
      const label = `${title} to ${id}`;
      await replaceWithBackup(site, {
        plugin,
        local,
        id: backup,
        label,
        record,
        fill: saved.entries.size > 0 ? fill : undefined,
      });
      await recordEvent(site.caller, { kind: "restore", outcome: "done", summary: label, workspace: site.root });
      return { restored: id, backup };
    },
  };
}

/** With nothing named, takes back the newest install, update or removal that is still in effect. */
export async function planRollback(
  site: Site,
  { plugin, id }: { plugin?: string; id?: string },
): Promise<Plan<RolledBack>> {
  const isWanted = (name?: string): boolean => plugin === undefined || name?.toLowerCase() === plugin.toLowerCase();
  const backups = listBackups(site).filter((backup) => isWanted(backup.plugin));
  if (id !== undefined) {
    const named = backups.find((backup) => backup.id === id);
    if (!named) throw new Error(`There is no backup ${JSON.stringify(id)}. "belay plugin rollback --list" shows them.`);
    return planRestoring(site, named);
  }
  const folders = [...Map.groupBy(backups, (backup) => backup.plugin).values()].flatMap(
    (own) => stepBack(site, own) ?? [],
  );
  const [newest] = [
    ...folders.map((backup) => ({ run: backup.id, plan: () => planRestoring(site, backup) })),
    ...listAllRecords(site).flatMap((record) =>
      record.earlier && isWanted(record.name)
        ? { run: record.earlier.run, plan: () => planProviderRollback(site, record) }
        : [],
    ),
  ].sort((one, other) => other.run.localeCompare(one.run));
  if (!newest) throw new Error("There is nothing to roll back here.");
  return newest.plan();
}
