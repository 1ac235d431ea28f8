// Gets a plugin's files into memory, from wherever they are.
import { readFileSync, statSync } from "node:fs";
import { basename, dirname, join, resolve } from "node:path";
import { errorMessage, unlessMissing } from "../store/errors.ts";
import { sha256 } from "../store/hash.ts";
import { listFolder } from "../store/private-files.ts";
import { download, publicAddress } from "./download.ts";
import { MAX_ARCHIVE_BYTES, openAdmission, tooLarge } from "./limits.ts";
import { BOOKKEEPING, TOOLKIT, type Site } from "./places.ts";
import { exists } from "./swap.ts";
import { isLitter, readTree, subtree, treeFile, treeHash, type Tree } from "./tree.ts";
import { readZip } from "./zip.ts";

export const PLUGIN_MANIFESTS = ["plugin.json", "gemini-extension.json"];
export const SCRIPT = /\.[cm]?js$/i;

export interface Source {
  /** A path, or an address without its query. */
  readonly address: string;
  /** Of an archive's bytes, or else of the listing of the files. */
  readonly sha256: string;
  /** How much of it a given hash covered. */
  readonly pinned?: "all" | "script";
  readonly tree: Tree;
}

type Unpinned = Omit<Source, "address">;

export const manifestNameOf = (script: string): string => script.replace(SCRIPT, ".manifest.json");

function pin(actual: string, hash: string | undefined): Source["pinned"] {
  if (hash !== undefined && hash !== actual) throw new Error(`Its SHA-256 is ${actual}, not the given hash ${hash}.`);
  return hash === undefined ? undefined : "all";
}

const ofTree = (tree: Tree, hash: string | undefined): Unpinned => {
  const actual = treeHash(tree);
  return { tree, sha256: actual, pinned: pin(actual, hash) };
};

/** Archives often wrap everything in one folder. */
function unwrap(tree: Tree): Tree {
  const [, top] = /^([^/]+\/)/.exec(tree.keys().next().value ?? "") ?? [];
  const wraps = top && !/^(?:\.agents|skills|rules|agents?|workflows|hooks)\/$/.test(top);
  return wraps && tree.keys().every((path) => path.startsWith(top)) ? unwrap(subtree(tree, top)) : tree;
}

/** The hash is checked first, so that no parser sees bytes other than the pinned ones. */
async function ofArchive(site: Site, bytes: Buffer, hash: string | undefined): Promise<Unpinned> {
  const actual = sha256(bytes);
  const pinned = pin(actual, hash);
  if (bytes.toString("latin1", 0, 2) !== "PK") throw new Error("It is not a zip archive.");
  return { sha256: actual, pinned, tree: unwrap(await readZip(bytes, site.progress)) };
}

function ofScript(path: string, hash: string | undefined): Unpinned {
  const [folder, script] = [dirname(path), basename(path)];
  const manifest = listFolder(folder).find((name) => name.toLowerCase() === manifestNameOf(script).toLowerCase());
  const admit = openAdmission();
  const tree: Tree = new Map(
    [script, ...(manifest ? [manifest] : [])].map((name) => {
      const stats = statSync(join(folder, name));
      if (!stats.isFile()) throw new Error(`${name} is not a regular file.`);
      admit(name, stats.size);
      return [name, treeFile(readFileSync(join(folder, name)))];
    }),
  );
  // Authors publish the script's own hash.
  if (hash !== tree.get(script)?.sha256) return ofTree(tree, hash);
  return { ...ofTree(tree, undefined), pinned: manifest ? "script" : "all" };
}

async function ofFolder(site: Site, folder: string, hash: string | undefined): Promise<Unpinned> {
  // Of a whole project, only the toolkit is wanted.
  const isProject = exists(join(folder, TOOLKIT)) && !PLUGIN_MANIFESTS.some((name) => exists(join(folder, name)));
  const unwanted = new RegExp(`^(?!\\${TOOLKIT}(?:/|$))|^\\${TOOLKIT}/(?:node_modules|\\${BOOKKEEPING})$`);
  const skip = (path: string): boolean => isLitter(path) || (isProject && unwanted.test(path));
  return ofTree(await readTree(folder, { skip, progress: site.progress }), hash);
}

async function ofPath(site: Site, path: string, hash: string | undefined): Promise<Unpinned> {
  const stats = unlessMissing(() => statSync(path));
  if (stats?.isDirectory()) return ofFolder(site, path, hash);
  if (!stats?.isFile()) throw new Error("There is no such file or folder.");
  if (SCRIPT.test(path)) return ofScript(path, hash);
  if (stats.size > MAX_ARCHIVE_BYTES) throw tooLarge("The archive", MAX_ARCHIVE_BYTES);
  return ofArchive(site, readFileSync(path), hash);
}

export async function readSource(site: Site, given: string, givenHash?: string): Promise<Source> {
  const hash = givenHash
    ?.trim()
    .toLowerCase()
    .replace(/^sha256[:-]/, "");
  if (hash !== undefined && !/^[\da-f]{64}$/.test(hash)) throw new Error("The hash must be a SHA-256: 64 hex digits.");
  const url = /^[a-z][a-z\d+]+:\/\//i.test(given) ? new URL(given) : undefined;
  const address = url ? publicAddress(url) : resolve(site.caller.cwd, given);
  try {
    const read = url ? ofArchive(site, await download(url, site.progress), hash) : ofPath(site, address, hash);
    return { address, ...(await read) };
  } catch (cause) {
    throw new Error(`${address} is refused. ${errorMessage(cause)}`, { cause });
  }
}
