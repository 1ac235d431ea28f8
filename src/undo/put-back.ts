// Carries out a plan's file steps. A file appears by rename, so it is whole and never written through a link.
import * as fs from "node:fs";
import { isRoot, join, parentOf } from "../engine/paths.ts";
import { errorCode, errorMessage } from "../store/errors.ts";
import { cloneFile, holds } from "./blobs.ts";
import type { FileStep, Obstacle } from "./change.ts";
import { committedReader } from "./committed.ts";
import { inspect, modeOf, onDisk } from "./disk.ts";
import type { Entry, FileEntry } from "./format.ts";
import type { Job } from "./job.ts";

/** One name, so that the next restore clears what a killed one left. */
const TEMPORARY = ".belay-restoring";

const OWNER_MAY_ALL = 0o700;

class Writer {
  readonly #job: Job;
  readonly #readCommitted: ReturnType<typeof committedReader>;
  /** The modes that folders get at the end. Until then they must be writable. */
  readonly #folderModes = new Map<string, number>();

  constructor(job: Job, entries: readonly Entry[]) {
    this.#job = job;
    this.#readCommitted = committedReader(job, entries);
  }

  /** Looks again at each write, since a link can have been put in the way after the plan was made. */
  #enter(folder: string): void {
    for (let above = folder; !isRoot(above); above = parentOf(above)) {
      if (!inspect(above)?.isDirectory()) throw new Error(`${above} is not a folder`);
    }
    const stats = inspect(folder);
    if (!stats || stats.uid !== process.getuid?.() || (stats.mode & OWNER_MAY_ALL) === OWNER_MAY_ALL) return;
    if (!this.#folderModes.has(folder)) this.#folderModes.set(folder, modeOf(stats));
    fs.chmodSync(onDisk(folder), modeOf(stats) | OWNER_MAY_ALL);
  }

  remove({ path, stats }: FileStep): void {
    this.#enter(parentOf(path));
    try {
      if (stats?.isDirectory()) fs.rmdirSync(onDisk(path));
      else fs.unlinkSync(onDisk(path));
      this.#folderModes.delete(path);
    } catch (error) {
      if (errorCode(error) !== "ENOENT" && errorCode(error) !== "ENOTEMPTY") throw error;
    }
  }

  async put({ path, entry, action, stats }: FileStep): Promise<void> {
    this.#enter(parentOf(path));
    if (entry.type === "folder") {
      if (action === "replace") fs.unlinkSync(onDisk(path));
      if (action !== "mode") fs.mkdirSync(onDisk(path), OWNER_MAY_ALL);
      this.#folderModes.set(path, entry.mode);
      return;
    }
    const temporary = join(parentOf(path), TEMPORARY);
    const discard = (): void => inspect(temporary) && fs.unlinkSync(onDisk(temporary));
    discard();
    try {
      if (entry.type === "link") fs.symlinkSync(onDisk(entry.target), onDisk(temporary));
      else if (entry.type !== "absent") await this.#write(entry, temporary);
      if (stats?.isDirectory()) fs.rmSync(onDisk(path), { recursive: true, force: true });
      fs.renameSync(onDisk(temporary), onDisk(path));
    } catch (error) {
      discard();
      throw error;
    }
  }

  async #write(entry: FileEntry, to: string): Promise<void> {
    if (entry.type === "file") cloneFile(this.#job.blobs.pathOf(entry.blob), to);
    else fs.writeFileSync(onDisk(to), await this.#readCommitted(entry), { flag: "wx", mode: 0o600 });
    if (!(await holds(to, entry, this.#job.budget))) throw new Error("its saved copy is damaged");
    fs.chmodSync(onDisk(to), entry.mode);
  }

  /** Deepest first, as a folder may end up closed. */
  settleFolders(): void {
    for (const [folder, mode] of [...this.#folderModes].sort(([one], [other]) => (one < other ? 1 : -1))) {
      if (inspect(folder)?.isDirectory()) fs.chmodSync(onDisk(folder), mode);
    }
  }
}

/** The steps are sorted by path. One that fails does not stop the others. */
export async function putBack(job: Job, steps: readonly FileStep[]): Promise<Obstacle[]> {
  const removals = steps.filter(({ action }) => action === "remove").reverse();
  const others = steps.filter(({ action }) => action !== "remove");
  const writer = new Writer(
    job,
    others.map(({ entry }) => entry),
  );
  const failures: Obstacle[] = [];
  for (const step of [...removals, ...others]) {
    try {
      await job.budget.pace();
      if (step.action === "remove") writer.remove(step);
      else await writer.put(step);
    } catch (error) {
      failures.push({ path: step.path, reason: errorMessage(error) });
    }
  }
  writer.settleFolders();
  return failures;
}
