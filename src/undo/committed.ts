import { join, parentOf } from "../engine/paths.ts";
import { holds } from "./blobs.ts";
import { MEGABYTE } from "./budget.ts";
import { isCovered, modeOf } from "./disk.ts";
import type { Entry } from "./format.ts";
import type { Git } from "./git.ts";
import { gitAt, type Job } from "./job.ts";
import type { Found } from "./survey.ts";

/** Git's answers are held in memory, so a larger file is copied like any other. */
const BATCH_BYTES = 16 * MEGABYTE;

type Committed = Extract<Entry, { type: "committed" }>;

const TREE_LINE = /^100\d+ blob (\w+) +(\d+)\t(.*)$/s;

async function filesOfHead(git: Git, paths: readonly string[]): Promise<Map<string, { object: string; size: number }>> {
  const lines = (await git.head()) ? await git.fields(["ls-tree", "-r", "-l", "-z", "HEAD"], paths) : [];
  const files = new Map<string, { object: string; size: number }>();
  for (const line of lines) {
    const [, object, size, name] = TREE_LINE.exec(line) ?? [];
    if (object && name) files.set(join(git.root, name), { object, size: Number(size) });
  }
  return files;
}

/**
 * Entries for the files that git holds byte for byte. They are hashed, because `git status` also calls a file
 * unchanged when line endings, a filter or `assume-unchanged` make it differ from its object.
 * `endangered` has the paths at risk, and the git folders of repositories that may lose commits in the same step.
 */
export async function findCommitted(
  job: Job,
  found: readonly Found[],
  endangered: ReadonlySet<string>,
): Promise<Map<string, Entry>> {
  const committed = new Map<string, Entry>();
  const files = found.filter(({ stats }) => stats?.isFile());
  for (const [git, group] of Map.groupBy(files, ({ path }) => job.gitAround(parentOf(path)))) {
    if (!git || isCovered(git.commonDir, endangered) || isCovered(git.gitDir, endangered)) continue;
    const paths = group.map(({ path }) => path);
    const inHead = await filesOfHead(git, paths);
    for (const { path, stats } of group) {
      const { object, size } = inHead.get(path) ?? {};
      if (!object || !stats || size !== stats.size || size > BATCH_BYTES) continue;
      const entry = { type: "committed", path, mode: modeOf(stats), size, object, repository: git.root } as const;
      if (await holds(path, entry, job.budget)) committed.set(path, entry);
    }
  }
  return committed;
}

async function readObjects(git: Git, objects: readonly string[]): Promise<Map<string, Buffer>> {
  const output = await git.run(["cat-file", "--batch"], { input: `${objects.join("\n")}\n` });
  const read = new Map<string, Buffer>();
  let at = 0;
  for (const object of objects) {
    const start = output.indexOf("\n", at) + 1;
    const size = output.toString("latin1", at, start - 1).split(" ")[2];
    if (size !== undefined) read.set(object, output.subarray(start, start + Number(size)));
    at = size === undefined ? start : start + Number(size) + 1;
  }
  return read;
}

/** Reads ahead, for entries that are asked for in the given order. */
export function committedReader(job: Job, entries: readonly Entry[]): (entry: Committed) => Promise<Buffer> {
  const queue = entries.filter((entry) => entry.type === "committed");
  let batch = new Map<string, Buffer>();
  let asked = new Set<Committed>();
  return async (entry) => {
    if (!asked.has(entry)) {
      asked = new Set();
      for (let at = queue.indexOf(entry), bytes = 0, next; bytes < BATCH_BYTES && (next = queue[at]); at++) {
        if (next.repository !== entry.repository) break;
        asked.add(next);
        bytes += next.size;
      }
      const git = gitAt(job, entry.repository);
      batch = git
        ? await readObjects(
            git,
            [...asked].map(({ object }) => object),
          )
        : new Map();
    }
    const bytes = batch.get(entry.object);
    if (!bytes) throw new Error(`it was committed, and the repository at ${entry.repository} no longer holds it`);
    return bytes;
  };
}
