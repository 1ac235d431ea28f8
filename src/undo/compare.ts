// Compares the state that paths should have with the disk.
import type { Stats } from "node:fs";
import { isRoot, nameOf, parentOf } from "../engine/paths.ts";
import { remember } from "../engine/remember.ts";
import { errorMessage } from "../store/errors.ts";
import { holds } from "./blobs.ts";
import type { FileStep, Obstacle } from "./change.ts";
import { inspect, linkTarget, modeOf, pathsIn } from "./disk.ts";
import { type Contents, type Entry, isFile } from "./format.ts";
import type { Job } from "./job.ts";
import { survey } from "./survey.ts";

type Wanted = Map<string, Entry>;

/** What is at a path, looking through no link at all. */
function realInspector(): (path: string) => Stats | undefined {
  const look: (path: string) => Stats | undefined = remember((path: string) =>
    isRoot(path) || look(parentOf(path))?.isDirectory() ? inspect(path) : undefined,
  );
  return look;
}

/**
 * Adds the folders that entries need and that are not there. Gives the entries that lie behind a link which the
 * snapshot knows nothing of: that may be the person's own arrangement, so it is neither followed nor replaced.
 */
function addParents(
  wanted: Wanted,
  parents: Contents["parents"],
  look: (path: string) => Stats | undefined,
): Obstacle[] {
  const linkInTheWay: (folder: string) => string | undefined = remember((folder: string) => {
    if (isRoot(folder)) return undefined;
    const link = linkInTheWay(parentOf(folder));
    const known = wanted.get(folder);
    const stats = look(folder);
    if (link || (!known && stats?.isSymbolicLink())) return link ?? folder;
    if (known?.type === "absent" && stats?.isDirectory()) wanted.delete(folder);
    else if (known?.type !== "folder" && !stats?.isDirectory()) {
      wanted.set(folder, { type: "folder", path: folder, mode: parents[folder] ?? 0o755 });
    }
    return undefined;
  });
  const obstacles: Obstacle[] = [];
  for (const { path } of [...wanted.values()].filter(({ type }) => type !== "absent")) {
    const link = linkInTheWay(parentOf(path));
    if (link) obstacles.push({ path, reason: `${link} is now a link, and nothing is written through one` });
  }
  for (const { path } of obstacles) wanted.delete(path);
  return obstacles;
}

async function actionFor(job: Job, entry: Entry, stats: Stats | undefined): Promise<FileStep["action"] | undefined> {
  if (entry.type === "absent") return stats && "remove";
  if (!stats) return "create";
  if (entry.type === "link") {
    return stats.isSymbolicLink() && linkTarget(entry.path) === entry.target ? undefined : "replace";
  }
  const isSame = isFile(entry)
    ? stats.isFile() && stats.size === entry.size && (await holds(entry.path, entry, job.budget))
    : stats.isDirectory();
  if (!isSame) return "replace";
  return modeOf(stats) === entry.mode ? undefined : "mode";
}

/** Files that arose in other folders stay. Those in a git folder must go, as a newer ref would hide a packed one. */
const isEmptiedFirst = (entry: Entry): boolean =>
  entry.type === "absent" || (entry.type === "folder" && nameOf(entry.path) === ".git");

export async function compareWithDisk(
  job: Job,
  { entries, parents }: Pick<Contents, "entries" | "parents">,
  { emptiesFolders }: { readonly emptiesFolders: boolean },
): Promise<{ files: FileStep[]; obstacles: Obstacle[] }> {
  const look = realInspector();
  const wanted: Wanted = new Map(entries.map((entry) => [entry.path, entry]));
  const emptied = entries.filter((entry) => emptiesFolders && isEmptiedFirst(entry) && look(entry.path)?.isDirectory());
  const { found } = await survey(
    job,
    emptied.map(({ path }) => path),
  );
  const madeSince = Object.keys(parents).filter((path) => parents[path] === null && look(path)?.isDirectory());
  for (const path of [...found.map((item) => item.path), ...madeSince]) {
    if (!wanted.has(path)) wanted.set(path, { type: "absent", path });
  }
  const obstacles = addParents(wanted, parents, look);
  const files: FileStep[] = [];
  for (const [path, entry] of [...wanted].sort(([one], [other]) => (one < other ? -1 : 1))) {
    try {
      const stats = look(path);
      const action = await actionFor(job, entry, stats);
      if (action) files.push({ path, action, entry, stats });
    } catch (error) {
      obstacles.push({ path, reason: errorMessage(error) });
    }
  }
  return { files: withoutFoldersThatStay(files), obstacles };
}

/** A folder is removed only with all that it holds. */
function withoutFoldersThatStay(steps: readonly FileStep[]): FileStep[] {
  const going = new Set<string>();
  const kept = steps.toReversed().filter(({ path, action, stats }) => {
    if (action !== "remove") return true;
    return (!stats?.isDirectory() || pathsIn(path).every((child) => going.has(child))) && going.add(path);
  });
  return kept.reverse();
}
