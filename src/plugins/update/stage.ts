import { chmodSync } from "node:fs";
import { join } from "node:path";
import { parentsOf } from "../limits.ts";
import { copyLocal, type Local } from "../local.ts";
import type { Site } from "../places.ts";
import { writeTree, type Tree } from "../tree.ts";

/** The local tree with the changes. A replaced file keeps its mode, and may gain the right to run. */
export async function stage(
  site: Site,
  local: Local,
  staged: string,
  writes: Tree,
  removed: ReadonlySet<string>,
): Promise<void> {
  const link = [...writes.keys()].flatMap(parentsOf).find((path) => local.entries.get(path)?.kind === "link");
  if (link) throw new Error(`${join(local.folder, link)} is a link, and Belay does not write through one.`);
  await copyLocal(local, staged, site.progress, new Set([...removed, ...writes.keys()]));
  await writeTree(staged, writes, site.progress);
  for (const [path, { executable }] of writes) {
    const entry = local.entries.get(path);
    if (entry?.kind === "file") chmodSync(join(staged, path), entry.stats.mode | (executable ? 0o100 : 0));
  }
}
