import { randomUUID } from "node:crypto";
import { lstatSync, readdirSync } from "node:fs";
import { basename, dirname, join, resolve } from "node:path";
import * as z from "zod/mini";
import { liesWithin } from "../../scan/place-findings.ts";
import { sha256 } from "../../store/hash.ts";
import { replaceFile } from "../../store/private-files.ts";
import { realPath } from "../../store/real-path.ts";
import { readState, writeState } from "../../store/state-file.ts";
import { findCredentials } from "../credentials.ts";
import { DEFAULT_OUTPUT, plainPath, statePath, TOOLKIT, type Site } from "../places.ts";
import { exists, swapFolder } from "../swap.ts";
import { readTree, refusal, treeHash, writeTree } from "../tree.ts";
import { writeZip } from "../zip.ts";
import { gitNotes } from "./git-notes.ts";
import { BUILD_MARK, checkInventory } from "./inventory.ts";
import { layOut } from "./layout.ts";
import { readSources } from "./sources.ts";

const MADE = { version: 1, schema: z.object({ identity: z.string() }) };

export interface Build {
  readonly name: string;
  readonly version: string;
  readonly folder: string;
  readonly files: number;
  /** Of the folder, as `--hash` takes it. */
  readonly sha256: string;
  readonly zip?: { readonly path: string; readonly sha256: string };
  readonly notes: readonly string[];
}

/** A later folder of the same name has another. */
function identityOf(folder: string): string {
  const { ino, birthtimeMs } = lstatSync(folder);
  return `${ino} ${birthtimeMs}`;
}

const madePath = (site: Site, folder: string): string => statePath(site, "builds", `${sha256(folder)}.json`);

/** Belay made this very folder, or it holds one of Belay's builds and nothing else. */
async function mayEmpty(site: Site, folder: string): Promise<boolean> {
  if (!lstatSync(folder).isDirectory()) return false;
  if (readdirSync(folder).length === 0) return true;
  if (!exists(join(folder, BUILD_MARK))) return false;
  if (readState(madePath(site, folder), MADE).value?.identity === identityOf(folder)) return true;
  return readTree(folder, { skip: () => false }).then(
    (tree) => checkInventory(tree).problems.length === 0,
    () => false,
  );
}

async function outputFolder(site: Site, output: string | undefined): Promise<string> {
  const given = output === undefined ? plainPath(site.root, DEFAULT_OUTPUT) : resolve(site.caller.cwd, output);
  const folder = join(realPath(dirname(given)), basename(given));
  const toolkit = realPath(join(site.root, TOOLKIT));
  if (liesWithin(folder, toolkit) || liesWithin(toolkit, folder)) {
    throw new Error(`${folder} overlaps ${TOOLKIT}, which is the source. Build into another folder.`);
  }
  if (exists(folder) && !(await mayEmpty(site, folder))) {
    throw new Error(`Belay did not make ${folder}, so it will not empty it. Move it away, or build elsewhere.`);
  }
  return folder;
}

export async function buildPlugin(site: Site, options: { output?: string; zip?: boolean } = {}): Promise<Build> {
  const folder = await outputFolder(site, options.output);
  const [zipPath, hashPath] = [`${folder}.zip`, `${folder}.zip.sha256`];
  for (const path of options.zip ? [zipPath, hashPath] : []) plainPath(dirname(path), basename(path));
  const [sources, notes] = await Promise.all([readSources(site), gitNotes(site)]);
  const credentials = await findCredentials(sources, site.progress);
  if (credentials.length > 0) {
    const causes = credentials.map((cause) => `${TOOLKIT}/${cause}`);
    throw refusal("Nothing was built. Put a placeholder or a variable in the place of each credential:", causes);
  }
  const { name, version, tree } = layOut(sources);
  await swapFolder(site.caller, {
    target: folder,
    work: join(dirname(folder), `.belay-${randomUUID()}`),
    keep: false,
    removes: false,
    async prepare(staged) {
      await writeTree(staged, tree, site.progress);
      writeState(madePath(site, folder), MADE, { identity: identityOf(staged) });
    },
  });
  const build = { name, version, folder, files: tree.size, sha256: treeHash(tree), notes };
  if (!options.zip) return build;
  const bytes = await writeZip(tree);
  const zip = { path: zipPath, sha256: sha256(bytes) };
  replaceFile(zipPath, bytes, {});
  replaceFile(hashPath, `${zip.sha256}  ${basename(zipPath)}\n`, {});
  return { ...build, zip };
}
