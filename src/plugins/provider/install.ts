// A provider is `Plugins/<name>.js` with its manifest beside it, as in Anima.
import { rmSync } from "node:fs";
import { basename, join, posix } from "node:path";
import { describeManifest } from "../../manifest/parse.ts";
import { recordEvent } from "../../store/audit/record.ts";
import { applyChanges, planRestore, readExactText, type PlannedChange } from "../../store/changes.ts";
import { listFolder, writePrivate } from "../../store/private-files.ts";
import { newRunId } from "../backups.ts";
import { providerFiles } from "../installed.ts";
import { judgeIncoming } from "../judge.ts";
import { checkedName, plainPath, PROVIDERS, type Site } from "../places.ts";
import { sourceLines, type Plan, type PreviewFile } from "../preview.ts";
import { readRecord, recordPath, recordText, type Provenance } from "../records.ts";
import { openTrial } from "../shadow.ts";
import { manifestNameOf, SCRIPT, type Source } from "../source.ts";
import { hashesOf, jsonText, textOf, type TreeFile } from "../tree.ts";
import { readProviderManifest } from "./manifest.ts";

const NETWORK = {
  none: "none",
  all: "all of it",
  some: "named hosts only, which Node cannot enforce, so it will not run",
};

const provenanceFile = (name: string): string => `${name}.provenance.json`;

function providerIn({ tree, address }: Source): { name: string; script: TreeFile; manifest?: TreeFile } {
  const lowered = new Map([...tree].map(([path, file]) => [path.toLowerCase(), file]));
  const manifestOf = (script: string) => lowered.get(manifestNameOf(script).toLowerCase());
  const scripts = [...tree].filter(([path]) => SCRIPT.test(path));
  const found = tree.size === 1 ? scripts : scripts.filter(([path]) => manifestOf(path));
  const [[path, script] = [], second] = found;
  if (second) throw new Error(`${address} is refused. It holds more than one provider.`);
  if (!path || !script) {
    throw new Error(
      `${address} is refused. It has no plugin.json, and no script with a manifest. For a toolkit, use update.`,
    );
  }
  return { name: checkedName(posix.basename(path).replace(SCRIPT, "")), script, manifest: manifestOf(path) };
}

function changeOf({ root }: Site, file: string, after: string | undefined): PlannedChange {
  const path = plainPath(root, `${PROVIDERS}/${file}`);
  return { path, before: readExactText(path), after, mode: 0o644 };
}

const previewOf = (changes: readonly PlannedChange[]): PreviewFile[] =>
  changes
    .filter(({ before, after }) => before !== undefined || after !== undefined)
    .map(({ path, before, after }) => ({
      name: `${PROVIDERS}/${basename(path)}`,
      note: before === undefined ? "new file" : after === undefined ? "removed" : "replaced",
      // The person approves the whole code, even where the file is there already.
      sides: () => [
        before === undefined || before === after ? undefined : Buffer.from(before),
        after === undefined ? undefined : Buffer.from(after),
      ],
    }));

/** Cut off between the files and the record, the provider fails its hash check and does not run. */
async function commit(
  site: Site,
  title: string,
  changes: readonly PlannedChange[],
  name: string,
  record: (backup?: string) => string | undefined,
  note?: string,
) {
  const backup = (await applyChanges(site.caller, title, changes))?.id;
  const text = record(backup);
  if (text === undefined) rmSync(recordPath(site, name), { force: true });
  else writePrivate(recordPath(site, name), text);
  await recordEvent(site.caller, {
    kind: "install",
    outcome: "done",
    summary: title,
    workspace: site.root,
    backup,
    note,
  });
}

export async function planProviderInstall(site: Site, source: Source): Promise<Plan<Provenance>> {
  const { name, script, manifest } = providerIn(source);
  const names = providerFiles(name);
  const twin = listFolder(join(site.root, PROVIDERS)).find(
    (other) => other !== names.script && other.toLowerCase() === names.script.toLowerCase(),
  );
  const isPlugin = readRecord(site, name)?.kind === "plugin";
  if (twin || isPlugin) throw new Error(`The name ${name} is taken by ${twin ?? "a plugin"}. Remove that first.`);
  const tree = new Map([...(manifest ? [[names.manifest, manifest] as const] : []), [names.script, script]]);
  const changes = [names.manifest, names.script].map((file) => {
    const data = tree.get(file)?.data;
    if (data && textOf(data) === undefined) throw new Error(`${source.address} is refused. ${file} is not UTF-8 text.`);
    return changeOf(site, file, data?.toString());
  });
  const granted = readProviderManifest(names.manifest, manifest?.data);
  const judged = await judgeIncoming(site, PROVIDERS, tree);
  const trial = openTrial(site);
  const title = `Install the provider ${name}${granted.version ? ` ${granted.version}` : ""}`;
  const replaces = changes.some(({ before }) => before !== undefined);
  return {
    preview: {
      title,
      action: "Install",
      sections: [
        { heading: "Provider", items: [...sourceLines(source), { name: "Script's SHA-256", note: script.sha256 }] },
        {
          heading: "Permissions",
          items: [...describeManifest(granted.manifest), { name: "Network", note: NETWORK[granted.network] }],
        },
        ...trial.sections,
      ],
      runs: judged.runs,
      warnings: [...(granted.problem ? [granted.problem] : []), ...judged.warnings],
      files: previewOf(changes),
      assurance: "Nothing is written yet. A rollback takes the install back.",
      secondQuestion: replaces ? `Replace the installed ${name}, with any edits of yours?` : undefined,
    },
    async apply(signal) {
      await trial.run(title, changes, signal);
      const { address, sha256 } = source;
      const date = new Date().toISOString();
      const record: Provenance = {
        name,
        kind: "provider",
        release: granted.version,
        source: address,
        sha256,
        date,
        files: hashesOf(tree),
      };
      const previous = readRecord(site, name);
      const earlier = {
        run: newRunId(site, name),
        record: previous && recordText({ ...previous, earlier: undefined }),
      };
      const all = [...changes, changeOf(site, provenanceFile(name), jsonText({ source: address, date, hash: sha256 }))];
      const note = `From ${address}, SHA-256 ${sha256}.`;
      await commit(
        site,
        title,
        all,
        name,
        (backup) => recordText({ ...record, earlier: { ...earlier, backup } }),
        note,
      );
      return record;
    },
  };
}

const plainPreview = (title: string, action: string, changes: readonly PlannedChange[]) => ({
  title,
  action,
  sections: [],
  runs: [],
  warnings: [],
  files: previewOf(changes),
  assurance: "The present files are backed up first.",
});

export function planProviderRemoval(site: Site, record: Provenance): Plan<void> {
  const { name } = record;
  const changes = [...Object.values(providerFiles(name)), provenanceFile(name)].map((file) =>
    changeOf(site, file, undefined),
  );
  const title = `Remove the provider ${name}`;
  const earlier = { run: newRunId(site, name), record: recordText({ ...record, earlier: undefined }) };
  return {
    preview: plainPreview(title, "Remove", changes),
    apply: () =>
      commit(site, title, changes, name, (backup) =>
        recordText({ ...record, removed: true, earlier: { ...earlier, backup } }),
      ),
  };
}

export function planProviderRollback(site: Site, { name, earlier }: Provenance): Plan<{ restored: string }> {
  const changes = earlier?.backup ? planRestore(site.caller, earlier.backup) : [];
  const title = `Roll the provider ${name} back`;
  return {
    preview: plainPreview(title, "Roll Back", changes),
    async apply() {
      await commit(site, title, changes, name, () => earlier?.record);
      return { restored: earlier?.backup ?? name };
    },
  };
}
