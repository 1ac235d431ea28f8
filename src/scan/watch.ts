// Scans again when something changes. It sets no timer while nothing does.
import { watch, type FSWatcher } from "node:fs";
import { dirname, join, relative, sep } from "node:path";
import type { Caller } from "../store/caller.ts";
import { errorCode, unlessMissing } from "../store/errors.ts";
import { realPath } from "../store/real-path.ts";
import { openDisk } from "../workspace/disk.ts";
import { findGitFolders } from "../workspace/git-folders.ts";
import { discover, type Discovery } from "./discover.ts";
import type { ScanReport } from "./model.ts";
import { examineAll } from "./scan.ts";
import { openSession, type Reading } from "./session.ts";

/** A save, a checkout or a build comes as a burst of events. */
const SETTLE_MS = 100;
/** Past this, one search of everything is cheaper. */
const MAX_PENDING = 500;
const EVERYTHING = "";

export interface WatchListener {
  report(report: ScanReport): void;
  fail(error: unknown): void;
}

const isUnder = (name: string, start: string): boolean =>
  start === EVERYTHING || name === start || name.startsWith(`${start}/`);

/**
 * Watches the root, the agents' folders and git by itself: the editor's watcher follows no links, and a repository's
 * settings can switch it off. Other events, for a new file deep in the tree, come through `touch`.
 */
export class FolderWatch implements Disposable {
  readonly #caller: Caller;
  readonly #root: string;
  readonly #listener: WatchListener;
  readonly #readings = new Map<string, Reading>();
  readonly #pending = new Set<string>();
  #watchers: FSWatcher[] = [];
  #found: Discovery = { files: [], folders: [], gaps: [] };
  #isStale = false;
  #timer: NodeJS.Timeout | undefined;
  #running: Promise<void> = Promise.resolve();
  #isClosed = false;

  constructor(caller: Caller, folder: string, listener: WatchListener) {
    this.#caller = caller;
    this.#root = realPath(folder);
    this.#listener = listener;
    void this.rescan();
  }

  /** The file or folder of this name, below the root, was made, changed or removed. */
  touch(name: string): void {
    if (/(?:^|\/)(?:\.git|node_modules)\//.test(name)) return;
    if (name === ".git") this.#isStale = true;
    this.#pending.add(this.#pending.size < MAX_PENDING ? name : EVERYTHING);
    this.#schedule();
  }

  /** For a change that no file here shows, such as an approval. */
  reconsider(): void {
    this.#isStale = true;
    this.#schedule();
  }

  /** Searches everything now, and resolves once the listener has heard. */
  rescan(): Promise<void> {
    this.#pending.add(EVERYTHING);
    return this.#run();
  }

  [Symbol.dispose](): void {
    this.#isClosed = true;
    clearTimeout(this.#timer);
    for (const watcher of this.#watchers) watcher.close();
  }

  #schedule(): void {
    if (!this.#isClosed) this.#timer ??= setTimeout(() => void this.#run(), SETTLE_MS);
  }

  #run(): Promise<void> {
    clearTimeout(this.#timer);
    this.#timer = undefined;
    this.#running = this.#running.then(() => this.#update()).catch((error: unknown) => this.#listener.fail(error));
    return this.#running;
  }

  /** Whether anything that steers agents lies there, or did. */
  async #search(start: string): Promise<boolean> {
    const [old, fresh] = [this.#found, await discover(this.#root, this.#caller.platform, start)];
    const stays = ({ name }: { name: string }): boolean => !isUnder(name, start);
    const kept = {
      files: old.files.filter(stays),
      gaps: old.gaps.filter(stays),
      folders: old.folders.filter((name) => stays({ name })),
    };
    const count = ({ files, gaps, folders }: Discovery): number => files.length + gaps.length + folders.length;
    this.#found = {
      files: [...kept.files, ...fresh.files],
      gaps: [...kept.gaps, ...fresh.gaps],
      folders: [...kept.folders, ...fresh.folders],
    };
    return start === EVERYTHING || count(fresh) > 0 || count(kept) < count(old);
  }

  async #update(): Promise<void> {
    const starts = this.#pending.has(EVERYTHING) ? [EVERYTHING] : [...this.#pending];
    let isStale = this.#isStale;
    this.#pending.clear();
    this.#isStale = false;
    const watched = new Set(this.#found.folders);
    for (const start of starts) if (await this.#search(start)) isStale = true;
    if (!isStale || this.#isClosed) return;
    this.#rewatch();
    // A file may have come between the search of a new folder and the start of its watcher.
    for (const name of this.#found.folders) if (!watched.has(name)) this.touch(name);
    const names = new Set(this.#found.files.map(({ name }) => name));
    for (const name of this.#readings.keys()) if (!names.has(name)) this.#readings.delete(name);
    const session = await openSession(this.#caller, this.#root, this.#readings);
    const report = await examineAll(session, this.#found, true);
    if (!this.#isClosed) this.#listener.report(report);
  }

  /** All are made anew, since a folder that was replaced keeps its name and loses its watcher. */
  #rewatch(): void {
    const earlier = this.#watchers;
    const { files, folders } = this.#found;
    const root = this.#root;
    this.#watchers = [];
    for (const folder of new Set([".", ...folders, ...files.map(({ name }) => dirname(name))])) {
      this.#add(join(root, folder), (entry) =>
        this.touch(relative(root, join(root, folder, entry)).replaceAll(sep, "/")),
      );
    }
    for (const { name } of files.filter(({ linked }) => linked)) this.#add(join(root, name), () => this.touch(name));
    const gitDir = findGitFolders(this.#caller, openDisk(), root)?.gitDir;
    for (const folder of gitDir ? [gitDir, join(gitDir, "logs")] : []) {
      this.#add(folder, (entry) => {
        if (entry === "index") this.reconsider();
        if (entry === "HEAD") this.touch(EVERYTHING);
      });
    }
    for (const watcher of earlier) watcher.close();
  }

  #add(path: string, onEvent: (entry: string) => void): void {
    try {
      const watcher = unlessMissing(() => watch(path, (_event, entry) => onEvent(entry ?? "")));
      if (watcher) this.#watchers.push(watcher.on("error", () => this.touch(EVERYTHING)));
    } catch (error) {
      // The scan reports a file that it may not read. Running out of watchers is for the person to hear.
      if (!/^(?:EACCES|ELOOP)$/.test(errorCode(error) ?? "")) this.#listener.fail(error);
    }
  }
}
