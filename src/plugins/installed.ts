// Compares installed plugins with what the person approved.
import { readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { unlessMissing } from "../store/errors.ts";
import { sha256 } from "../store/hash.ts";
import { hasHash } from "./endings.ts";
import { localBytes, localHashes, readLocal } from "./local.ts";
import { folderOf, PROVIDERS, type Site } from "./places.ts";
import { listRecords, type Provenance } from "./records.ts";
import { differences, isLitter, type Difference } from "./tree.ts";

export interface Installed extends Omit<Provenance, "earlier"> {
  /** From the workspace's root. */
  readonly folder: string;
  /** Since it was installed or updated, with paths from its folder. */
  readonly changes: readonly Difference[];
}

/** What updates themselves write in a managed folder. No agent loads it. */
export const isBookkeeping = (path: string): boolean =>
  /^\.ag-kit\/(?:manifest\.json|reports\/update-[\d-]+\.json|conflicts\/.+\.incoming)$/.test(path);

export const providerFiles = (name: string): { script: string; manifest: string } => ({
  script: `${name}.js`,
  manifest: `${name}.manifest.json`,
});

export const readIfFile = (path: string): Buffer | undefined =>
  unlessMissing(() => statSync(path))?.isFile() ? readFileSync(path) : undefined;

/** Of the files that were read, those that are not as approved. */
export function providerChanges({ files }: Provenance, found: ReadonlyMap<string, Buffer | undefined>): Difference[] {
  const hashes = [...found].flatMap(([path, data]) =>
    data ? [[path, hasHash(data, files[path]) ? files[path] : sha256(data)]] : [],
  );
  return differences(files, Object.fromEntries(hashes));
}

export const readProvider = (root: string, name: string): Map<string, Buffer | undefined> =>
  new Map(Object.values(providerFiles(name)).map((file) => [file, readIfFile(join(root, PROVIDERS, file))]));

async function pluginChanges({ files }: Provenance, folder: string): Promise<Difference[]> {
  const local = await readLocal(folder);
  return differences(files, localHashes(local)).filter(({ path }) => {
    if (isBookkeeping(path) || isLitter(path)) return false;
    const data = localBytes(local, path);
    return !data || !hasHash(data, files[path]);
  });
}

async function inspect({ root }: Site, record: Provenance): Promise<Installed> {
  const { earlier: _earlier, ...shown } = record;
  const folder = record.kind === "provider" ? PROVIDERS : folderOf(record.name);
  try {
    const changes =
      record.kind === "provider"
        ? providerChanges(record, readProvider(root, record.name))
        : await pluginChanges(record, join(root, folder));
    return { ...shown, folder, changes };
  } catch {
    // What cannot be read is not known to be as approved.
    return { ...shown, folder, changes: Object.keys(record.files).map((path) => ({ path, state: "changed" })) };
  }
}

export const listInstalled = (site: Site): Promise<Installed[]> =>
  Promise.all(listRecords(site).map((record) => inspect(site, record)));
