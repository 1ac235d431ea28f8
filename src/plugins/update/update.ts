import { join } from "node:path";
import { recordEvent } from "../../store/audit/record.ts";
import { backupsOf, newRunId, replaceWithBackup } from "../backups.ts";
import { versionOf } from "../build/sources.ts";
import { isPlugin, pluginIn, toolkitIn, type Incoming } from "../identify.ts";
import { judgeIncoming } from "../judge.ts";
import { localBytes, readLocal } from "../local.ts";
import { folderOf, plainPath, TOOLKIT, type Site } from "../places.ts";
import { sourceLines, type Plan, type Preview } from "../preview.ts";
import { listRecords, readRecord, recordText } from "../records.ts";
import { openTrial } from "../shadow.ts";
import { readSource, type Source } from "../source.ts";
import { jsonText, treeFile, type Tree, type TreeFile } from "../tree.ts";
import { openBases } from "./bases.ts";
import { decideSteps, removedBy, type Sides, type Step } from "./decide.ts";
import {
  incomingName,
  MANIFEST,
  manifestText,
  readManaged,
  reportName,
  setBaseline,
  type Conflict,
} from "./manifest.ts";
import { ofType, planLines, reportOf } from "./report.ts";
import { stage } from "./stage.ts";

export interface UpdateOptions {
  /** By default where it came from the last time. */
  readonly source?: string;
  readonly plugin?: string;
  readonly hash?: string;
}

export interface Updated {
  readonly backup: string;
  readonly report: string;
}

export interface UpdatePlan extends Plan<Updated> {
  /** Absent for the toolkit. */
  readonly plugin?: string;
  /** All but the unchanged files. */
  readonly steps: readonly Omit<Step, "result">[];
  /** An earlier run has done all there is to do, so there is nothing to apply. Its conflicts may still be open. */
  readonly isCurrent: boolean;
}

function lastSource(site: Site, plugin: string | undefined): string {
  const plugins = listRecords(site).filter(({ kind }) => kind === "plugin");
  const record = readRecord(site, plugin) ?? (plugin === undefined && plugins.length === 1 ? plugins[0] : undefined);
  if (!record) throw new Error("Name the source to update from: a folder, a zip or an https address.");
  return record.source;
}

async function incomingOf(site: Site, source: Source, plugin: string | undefined): Promise<Incoming> {
  const incoming = isPlugin(source) ? await pluginIn(site, source) : undefined;
  if (plugin !== undefined && incoming?.name !== plugin)
    throw new Error(`${source.address} does not hold the plugin ${plugin}.`);
  if (incoming) return incoming;
  const tree = toolkitIn(source);
  return { tree, version: versionOf(tree), notes: [] };
}

const conflictOf = ({ file, reason }: Step, { local, baseline, incoming }: Sides): Conflict => ({
  file,
  reason,
  currentHash: local.entries.get(file)?.kind === "file" ? (local.entries.get(file)?.content ?? null) : null,
  incomingHash: incoming.get(file)?.sha256 ?? null,
  oldHash: baseline.get(file) ?? null,
});

/**
 * What the scan may take as reviewed. The manifest can be edited, so none of its hashes counts. A toolkit is the
 * person's own folder, of which they have seen only what changes.
 */
function approvedFiles(
  site: Site,
  plugin: string | undefined,
  steps: readonly Step[],
  incoming: Tree,
): Record<string, string> {
  const earlier = new Map(Object.entries(readRecord(site, plugin)?.files ?? {}));
  const isApproved = ({ type }: Step): boolean =>
    plugin === undefined ? type === "add" || type === "update" : type !== "conflict";
  const hashes = steps.map((step) => [
    step.file,
    isApproved(step) ? incoming.get(step.file)?.sha256 : incoming.has(step.file) && earlier.get(step.file),
  ]);
  return Object.fromEntries(hashes.filter(([, hash]) => hash));
}

export async function planUpdate(site: Site, options: UpdateOptions): Promise<UpdatePlan> {
  const source = await readSource(site, options.source ?? lastSource(site, options.plugin), options.hash);
  const { name: plugin, version, tree: incoming, notes } = await incomingOf(site, source, options.plugin);
  const folder = folderOf(plugin);
  const local = await readLocal(plainPath(site.root, folder), site.progress);
  if (plugin !== undefined && local.entries.size === 0)
    throw new Error(`${plugin} is not installed here. Install it first.`);
  const managed = readManaged(local);
  const bases = openBases(site, plugin, managed?.lastRunId);
  const sides = { local, baseline: managed?.baseline ?? new Map<string, string>(), incoming, bases };
  const steps = await decideSteps(sides, site.progress);
  const conflicts = ofType(steps, "conflict").map((step) => conflictOf(step, sides));
  const writes: Tree = new Map(steps.flatMap(({ file, result }) => (result ? [[file, result]] : [])));
  const baseline = new Map([...incoming].map(([path, { sha256 }]) => [path, sha256]));
  for (const { file, oldHash } of conflicts) setBaseline(baseline, file, oldHash);

  const changes = ofType(steps, "add", "update", "merge", "delete");
  const wanted = (list: readonly Conflict[]): string =>
    JSON.stringify(list.map(({ file, incomingHash }) => [file, incomingHash]));
  const isCurrent =
    managed !== undefined &&
    changes.length === 0 &&
    wanted(managed.conflicts) === wanted(conflicts) &&
    baseline.size === managed.baseline.size &&
    [...baseline].every(([path, hash]) => managed.baseline.get(path) === hash);
  const copies = conflicts.flatMap(({ file }) =>
    incoming.has(file) ? [[file, incoming.get(file)] as [string, TreeFile]] : [],
  );
  const judged = await judgeIncoming(site, folder, new Map([...incoming, ...writes]), new Map([...copies, ...writes]));
  const trial = openTrial(site);
  const title = `Update ${plugin ?? TOOLKIT}${version ? ` to ${version}` : ""}`;
  const unmanaged =
    managed || local.entries.size === 0
      ? []
      : [`${folder}/${MANIFEST} is missing or not valid, so no file is replaced.`];
  const preview: Preview = {
    title,
    action: "Update",
    sections: [{ heading: "Source", items: sourceLines(source) }, ...planLines(steps), ...trial.sections],
    runs: judged.runs,
    warnings: [...notes, ...unmanaged, ...judged.warnings],
    files: [...ofType(steps, "conflict"), ...changes].map(({ file, type, result }) => ({
      name: file,
      note: type === "conflict" ? "conflict, not applied" : type,
      sides: () => [localBytes(local, file), (result ?? incoming.get(file))?.data],
    })),
    assurance: `Your edits stay. ${folder} is backed up first, and a rollback restores it exactly.`,
  };

  async function apply(signal?: AbortSignal): Promise<Updated> {
    const tested = changes.map(({ file, result }) => ({
      path: `${folder}/${file}`,
      after: result?.data,
      mode: result?.executable ? 0o755 : 0o644,
    }));
    if (tested.length > 0) await trial.run(title, tested, signal);
    const [id, date] = [newRunId(site, plugin), new Date().toISOString()];
    const run = {
      toolkitVersion: version ?? null,
      installedAt: managed?.installedAt ?? date,
      updatedAt: date,
      lastRunId: id,
    };
    const backupDir = `${backupsOf(plugin)}/${id}`;
    const report = {
      schemaVersion: 1,
      runId: id,
      strategy: "merge",
      toolkitVersion: run.toolkitVersion,
      createdAt: date,
      backupDir,
    };
    const all: Tree = new Map([
      ...writes,
      ...copies.map(([file, copy]) => [incomingName(id, file), { ...copy, executable: false }] as const),
      [MANIFEST, treeFile(manifestText({ ...run, baseline, conflicts }))],
      [reportName(id), treeFile(jsonText({ ...report, ...reportOf(steps, conflicts) }))],
    ]);
    const { address, sha256 } = source;
    const identity = {
      name: plugin ?? TOOLKIT,
      kind: plugin === undefined ? "toolkit" : "plugin",
      release: version,
    } as const;
    const record = recordText({
      ...identity,
      source: address,
      sha256,
      date,
      files: approvedFiles(site, plugin, steps, incoming),
    });
    async function fill(staged: string): Promise<void> {
      await stage(site, local, staged, all, removedBy(local, steps));
      bases.save(
        id,
        incoming,
        conflicts.map(({ oldHash }) => oldHash),
      );
    }
    await replaceWithBackup(site, { plugin, local, id, label: title, record, fill });
    const note = `From ${address}, SHA-256 ${sha256}. Backup ${id}.`;
    await recordEvent(site.caller, { kind: "install", outcome: "done", summary: title, workspace: site.root, note });
    return { backup: id, report: join(local.folder, reportName(id)) };
  }

  const shown = steps
    .filter(({ type }) => type !== "unchanged")
    .map(({ file, type, reason }) => ({ file, type, reason }));
  return { preview, apply, plugin, steps: shown, isCurrent };
}
