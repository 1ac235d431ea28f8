// Finds the files on disk, not in git's index: ignored files steer agents too, and an unzipped copy has no index.
import { lstatSync, readdirSync, realpathSync, statSync, type Dirent, type Stats } from "node:fs";
import { join, sep } from "node:path";
import { setImmediate } from "node:timers/promises";
import { errorCode, errorMessage, unlessMissing } from "../store/errors.ts";
import { classify, isBuildFolder, isKeyName, type Candidate } from "./kinds.ts";

export interface Discovery {
  readonly files: Candidate[];
  /** The agents' own folders, such as `.claude/hooks`. */
  readonly folders: string[];
  /** Agents' folders that could not be searched to the end. */
  readonly gaps: { readonly name: string; readonly problem: string }[];
}

interface Folder {
  readonly name: string;
  /** It has a key name, or lies in a folder that has. */
  readonly keyed: boolean;
  /** The real paths of the links that were followed to get here. */
  readonly links: readonly string[];
}

/** A link may lead to the root of the disk. */
const MAX_LINKED_ENTRIES = 20_000;
/** The editor's other extensions share the thread. */
const SLICE_MS = 15;
const SKIPPED = /(?:^|\/)(?:\.git|node_modules|\.claude\/worktrees|\.ag-kit-backups)(?:\/|$)/;
const TOOL_MARKER = /^(?:CACHEDIR\.TAG|pyvenv\.cfg)$/;

const isAgentFolder = (name: string): boolean => name.split("/").some((part) => /^[._]/.test(part) && isKeyName(part));

/** Searches the whole root, or only the file or folder `start` below it. */
export async function discover(root: string, platform: NodeJS.Platform, start = ""): Promise<Discovery> {
  const found: Discovery = { files: [], folders: [], gaps: [] };
  const queue: Folder[] = [];
  let linkedEntries = 0;

  /** The folder that a link leads to, unless that would go in a circle. */
  function follow(name: string, { links }: Folder): Folder | "file" | undefined {
    const path = join(root, name);
    if (!unlessMissing(() => statSync(path))?.isDirectory()) return "file";
    const real = realpathSync.native(path);
    const isCircle = links.includes(real) || (links.length > 0 && (root + sep).startsWith(real + sep));
    return isAgentFolder(name) && !isCircle ? { name, keyed: true, links: [...links, real] } : undefined;
  }

  function take(name: string, entry: Dirent | Stats, keyed: boolean, parent: Folder): void {
    if (SKIPPED.test(name)) return;
    if (entry.isDirectory()) return void queue.push({ name, keyed, links: parent.links });
    if (!keyed) return;
    const target = entry.isSymbolicLink() ? follow(name, parent) : "file";
    if (typeof target === "object") queue.push(target);
    const candidate = target === "file" && classify(name, platform);
    if (candidate) found.files.push({ ...candidate, linked: entry.isSymbolicLink() });
  }

  /** An unreadable folder elsewhere, such as a database's volume, is as closed to an agent. */
  function attempt(name: string, look: () => void): void {
    try {
      unlessMissing(look);
    } catch (error) {
      if (name === "") throw error;
      if (isAgentFolder(name)) found.gaps.push({ name, problem: errorCode(error) ?? errorMessage(error) });
    }
  }

  function search(folder: Folder): void {
    const entries = readdirSync(join(root, folder.name), { withFileTypes: true });
    const last = folder.name.slice(folder.name.lastIndexOf("/") + 1);
    if (!folder.keyed && last && entries.some(({ name }) => TOOL_MARKER.test(name)) && isBuildFolder(last)) return;
    if (folder.links.length > 0 && linkedEntries <= MAX_LINKED_ENTRIES) {
      linkedEntries += entries.length;
      if (linkedEntries > MAX_LINKED_ENTRIES) throw new Error(`links lead to more than ${MAX_LINKED_ENTRIES} files`);
    } else if (folder.links.length > 0) return;
    if (folder.keyed && isAgentFolder(folder.name)) found.folders.push(folder.name);
    for (const entry of entries) {
      const keyed = folder.keyed || isKeyName(entry.name);
      if (!keyed && !entry.isDirectory()) continue;
      const name = folder.name ? `${folder.name}/${entry.name}` : entry.name;
      attempt(name, () => take(name, entry, keyed, folder));
    }
  }

  const top: Folder = { name: "", keyed: false, links: [] };
  if (start === "") queue.push(top);
  else attempt(start, () => take(start, lstatSync(join(root, start)), start.split("/").some(isKeyName), top));
  let pause = performance.now() + SLICE_MS;
  for (const folder of queue) {
    attempt(folder.name, () => search(folder));
    if (performance.now() < pause) continue;
    await setImmediate();
    pause = performance.now() + SLICE_MS;
  }
  return found;
}
