import { dirname } from "node:path";
import { recordEvent } from "../store/audit/record.ts";
import { listFolder } from "../store/private-files.ts";
import { newRunId, replaceWithBackup } from "./backups.ts";
import { isPlugin, pluginIn } from "./identify.ts";
import { judgeIncoming } from "./judge.ts";
import { localBytes, localHashes, readLocal, type Local } from "./local.ts";
import { checkedName, folderOf, plainPath, type Site } from "./places.ts";
import { sourceLines, type Plan, type PreviewFile } from "./preview.ts";
import { planProviderInstall, planProviderRemoval } from "./provider/install.ts";
import { readRecord, recordText, type Provenance } from "./records.ts";
import { openTrial } from "./shadow.ts";
import { PLUGIN_MANIFESTS, readSource, type Source } from "./source.ts";
import { hashesOf, sortedEntries, treeFile, writeTree, type Tree } from "./tree.ts";
import { openBases } from "./update/bases.ts";
import { isManaged, MANIFEST, manifestText } from "./update/manifest.ts";

/** With a `secondQuestion` in its preview, it replaces an installed plugin. */
export type InstallPlan = Plan<Provenance>;

const PERMISSIONS = [
  { name: "Hooks and MCP servers", note: "run with all of your own rights, as listed below" },
  { name: "Rules, skills and agents", note: "steer the agent in this workspace" },
];

const removedFiles = (local: Local, staying: Tree): PreviewFile[] =>
  Object.keys(localHashes(local))
    .filter((path) => isManaged(path) && !staying.has(path))
    .map((name) => ({ name, note: "removed", sides: () => [localBytes(local, name), undefined] }));

async function planPluginInstall(site: Site, source: Source): Promise<InstallPlan> {
  const { name, version, description, tree, notes } = await pluginIn(site, source);
  const folder = folderOf(name);
  const target = plainPath(site.root, folder);
  const twin = listFolder(dirname(target)).find(
    (other) => other !== name && other.toLowerCase() === name.toLowerCase(),
  );
  const isProvider = readRecord(site, name)?.kind === "provider";
  if (twin || isProvider) throw new Error(`The name ${name} is taken by ${twin ?? "a provider"}. Remove that first.`);
  const local = await readLocal(target, site.progress);
  const judged = await judgeIncoming(site, folder, tree);
  const trial = openTrial(site);
  const title = `Install ${name}${version ? ` ${version}` : ""}`;
  const removed = removedFiles(local, tree);
  const rank = (path: string): number =>
    PLUGIN_MANIFESTS.includes(path) ? 0 : /^(?:hooks|mcp_config|scripts)/.test(path) ? 1 : 2;
  const files = sortedEntries(tree)
    .sort(([one], [other]) => rank(one) - rank(other))
    .map(([path, { data, sha256 }]): PreviewFile => {
      const now = local.entries.get(path)?.content;
      const note = now === undefined ? "new file" : now === sha256 ? "unchanged" : "replaced";
      return { name: path, note, sides: () => [localBytes(local, path), data] };
    });
  const about = [
    ...(description ? [{ name: "Description", note: description }] : []),
    { name: "Goes to", note: folder },
  ];
  return {
    preview: {
      title,
      action: "Install",
      sections: [
        { heading: "Plugin", items: [...about, ...sourceLines(source)] },
        { heading: "Permissions", items: PERMISSIONS },
        ...trial.sections,
      ],
      runs: judged.runs,
      warnings: [...notes, ...judged.warnings],
      files: [...files, ...removed],
      assurance: "Nothing is written yet. A rollback takes the install back.",
      secondQuestion:
        local.entries.size > 0
          ? `Replace the installed ${name}, with any edits of yours? An update would keep them.`
          : undefined,
    },
    async apply(signal) {
      const written = [...tree].map(([path, { data, executable }]) => ({
        path: `${folder}/${path}`,
        after: data,
        mode: executable ? 0o755 : 0o644,
      }));
      await trial.run(title, [...removed.map((file) => ({ path: `${folder}/${file.name}` })), ...written], signal);
      const [id, date, hashes] = [newRunId(site, name), new Date().toISOString(), hashesOf(tree)];
      const { address, sha256 } = source;
      const record: Provenance = {
        name,
        kind: "plugin",
        release: version,
        source: address,
        sha256,
        date,
        files: hashes,
      };
      const run = { toolkitVersion: version ?? null, installedAt: date, updatedAt: date, lastRunId: id };
      const manifest = manifestText({ ...run, baseline: new Map(Object.entries(hashes)), conflicts: [] });
      async function fill(staged: string): Promise<void> {
        await writeTree(staged, new Map([...tree, [MANIFEST, treeFile(manifest)]]), site.progress);
        openBases(site, name).save(id, tree);
      }
      await replaceWithBackup(site, { plugin: name, local, id, label: title, record: recordText(record), fill });
      const note = `From ${address}, SHA-256 ${sha256}.`;
      await recordEvent(site.caller, { kind: "install", outcome: "done", summary: title, workspace: site.root, note });
      return record;
    },
  };
}

export async function planInstall(site: Site, given: string, hash?: string): Promise<InstallPlan> {
  const source = await readSource(site, given, hash);
  return isPlugin(source) ? planPluginInstall(site, source) : planProviderInstall(site, source);
}

export async function planRemoval(site: Site, given: string): Promise<Plan<void>> {
  const record = readRecord(site, checkedName(given));
  if (!record) throw new Error(`Belay installed no plugin named ${given} here. "belay plugin list" shows them.`);
  if (record.kind === "provider") return planProviderRemoval(site, record);
  const { name } = record;
  const local = await readLocal(plainPath(site.root, folderOf(name)), site.progress);
  const title = `Remove ${name}`;
  return {
    preview: {
      title,
      action: "Remove",
      sections: [],
      runs: [],
      warnings: [],
      files: removedFiles(local, new Map()),
      assurance: "It is backed up first, and a rollback brings it back.",
    },
    async apply() {
      await replaceWithBackup(site, { plugin: name, local, id: newRunId(site, name), label: title, record: undefined });
      await recordEvent(site.caller, { kind: "install", outcome: "done", summary: title, workspace: site.root });
    },
  };
}
