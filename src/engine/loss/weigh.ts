import type { EntryType } from "../facts.ts";
import { type Repository, statusCovering } from "../git/repository.ts";
import { type Change, stateOf } from "../git/change.ts";
import { type WorkingTree, workingTree } from "../git/working-tree.ts";
import type { Moment } from "../judge/moment.ts";
import { below, isRoot, isWithin, join, nameOf, parentOf } from "../paths.ts";
import { once, remember } from "../remember.ts";
import type { FileState, Loss, LostCommits, LostFile } from "../verdict.ts";
import { gitFolderPart, weighHistory } from "./history.ts";
import { isRemade } from "./remade.ts";
import { isDisposable, regionOf } from "./zones.ts";

/** Folders that git does not describe are walked, up to this many entries in all. */
const MOST_ENTRIES = 10_000;
/** Git does not mention a repository made inside a tracked folder, so this many are checked for one. */
const MOST_TRACKED_FILES_SEARCHED = 5000;

/** A repository, with its working tree asked for only when a file needs it. */
interface Holder {
  readonly repository: Repository;
  readonly tree: () => Promise<WorkingTree>;
}

/** Adds how far each tracked file is from the last commit. */
export async function withLines(files: readonly LostFile[], repository: Repository): Promise<LostFile[]> {
  const edited = files.filter(({ state }) => state === "modified" || state === "staged").map(({ path }) => path);
  const lines = edited.length === 0 ? undefined : await repository.changedLines(edited);
  return files.map((file) => (lines?.has(file.path) ? { ...file, lines: lines.get(file.path) } : file));
}

class Scales {
  readonly #moment: Moment;
  readonly #lost = new Map<Repository | undefined, LostFile[]>();
  readonly #histories = new Set<Repository>();
  readonly #seen = new Set<string>();
  #fileCount = 0;
  #entriesLeft = MOST_ENTRIES;
  #partial = false;

  constructor(moment: Moment) {
    this.#moment = moment;
  }

  holder(repository: Repository, scope: readonly string[]): Holder {
    return {
      repository,
      tree: once(() => workingTree(repository, { scope, others: true, edits: false }, this.#moment)),
    };
  }

  #lose(path: string, state: FileState, holder: Holder | undefined): void {
    const files = this.#lost.get(holder?.repository) ?? [];
    files.push({ path, state });
    this.#lost.set(holder?.repository, files);
  }

  async visit(path: string, type: EntryType | undefined, around: Holder | undefined): Promise<void> {
    const { situation } = this.#moment;
    if ((type !== "file" && type !== "folder") || this.#seen.has(path)) return;
    this.#seen.add(path);
    // What earlier steps make is not on the disk yet.
    if (this.#moment.files.touched().size > 0 && situation.facts.type(path) !== type) return;
    if (isDisposable(path, situation) || (await isRemade(path, type, situation))) return;
    const own = type === "folder" && situation.facts.type(join(path, ".git")) && situation.facts.repository(path);
    const holder = own && own !== around?.repository ? this.holder(own, [own.root]) : around;
    if (holder && isWithin(path, holder.repository.gitDir)) return this.#visitGitFolder(path, type, holder);
    if (type === "folder") return this.#visitFolder(path, holder);
    // The file that ties a worktree or submodule to its repository.
    if (nameOf(path) === ".git") return;
    const state = await this.#classify(path, holder);
    if (state) this.#lose(path, state, holder);
    this.#fileCount++;
  }

  async #classify(path: string, holder: Holder | undefined): Promise<FileState | undefined> {
    if (regionOf(path, this.#moment.situation).zone === "outside") return "outside";
    const tree = await holder?.tree();
    const change = tree && statusCovering(tree, path);
    if (change) return stateOf(change);
    return tree?.index.has(path) ? undefined : "untracked";
  }

  async #visitGitFolder(path: string, type: EntryType, holder: Holder): Promise<void> {
    const part = gitFolderPart(below(path, holder.repository.gitDir));
    if (part === "vital") this.#histories.add(holder.repository);
    else if (part === "other" && type === "folder") await this.#walk(path, holder);
    else if (part === "other") {
      const isOutside = regionOf(holder.repository.root, this.#moment.situation).zone === "outside";
      this.#lose(path, isOutside ? "outside" : "untracked", undefined);
      this.#fileCount++;
    }
  }

  async #visitFolder(folder: string, holder: Holder | undefined): Promise<void> {
    const isInside = regionOf(folder, this.#moment.situation).zone === "workspace";
    const tree = isInside ? await holder?.tree() : undefined;
    const tracked = tree?.index.count(folder) ?? 0;
    if (!tree || tracked === 0) return this.#walk(folder, holder);
    // Git has listed everything here that is not committed, so the rest need not be looked at.
    const changes = tree.within(folder).filter(({ path }) => path !== folder);
    const submodules = tree.index.submodules.filter((path) => isWithin(path, folder));
    this.#fileCount += tracked - submodules.length - changes.filter(({ path }) => tree.index.has(path)).length;
    for (const change of changes) await this.#visitChange(change, holder);
    const nested =
      tracked > MOST_TRACKED_FILES_SEARCHED ? [] : this.#repositoriesAmong(tree.index.within(folder), folder);
    for (const path of [join(folder, ".git"), ...submodules, ...nested]) {
      await this.visit(path, this.#moment.files.type(path), holder);
    }
  }

  async #visitChange(change: Change, holder: Holder | undefined): Promise<void> {
    const { files, situation } = this.#moment;
    // A name that is not valid UTF-8 cannot be looked up, yet git has seen the file.
    const isUnreachable =
      change.working !== "absent" && change.path.includes("\uFFFD") && !situation.facts.type(change.path);
    await this.visit(change.path, isUnreachable ? "file" : files.type(change.path), holder);
  }

  #repositoriesAmong(tracked: readonly string[], top: string): string[] {
    const folders = new Set<string>();
    for (const file of tracked) {
      for (let at = parentOf(file); at.length > top.length && !folders.has(at); at = parentOf(at)) folders.add(at);
    }
    return [...folders].filter((folder) => this.#moment.files.type(join(folder, ".git")) === "folder");
  }

  async #walk(folder: string, holder: Holder | undefined): Promise<void> {
    for (const { name, type } of this.#moment.files.list(folder)) {
      if (this.#entriesLeft-- <= 0) return this.#giveUp(folder, holder);
      await this.visit(join(folder, name), type, holder);
    }
  }

  /** The rest of the folder is unseen, so it must not read as safe. */
  async #giveUp(folder: string, holder: Holder | undefined): Promise<void> {
    this.#partial = true;
    const state = await this.#classify(folder, holder);
    if (state) this.#lose(folder, state, holder);
  }

  async total(): Promise<Loss> {
    const [files, histories] = await Promise.all([
      Promise.all(
        Array.from(this.#lost, async ([repository, lost]) => (repository ? withLines(lost, repository) : lost)),
      ),
      Promise.all(Array.from(this.#histories, weighHistory)),
    ]);
    const commits = histories.filter((history): history is LostCommits => history !== undefined);
    return { files: files.flat(), commits, fileCount: this.#fileCount, ...(this.#partial && { partial: true }) };
  }
}

function outermost(paths: readonly string[]): string[] {
  const all = new Set(paths);
  const isCovered = remember(
    (folder: string): boolean => all.has(folder) || (!isRoot(folder) && isCovered(parentOf(folder))),
  );
  return [...all].filter((path) => isRoot(path) || !isCovered(parentOf(path)));
}

/** What only these real paths hold, which neither git nor a build could give back. Rejects when git fails. */
export async function weighLoss(paths: readonly string[], moment: Moment): Promise<Loss> {
  const { files, situation } = moment;
  const scales = new Scales(moment);
  const present = outermost(paths.filter((path) => files.type(path) && situation.facts.type(path)));
  const byRepository = Map.groupBy(
    present.filter((path) => !isDisposable(path, situation)),
    (path) =>
      situation.facts.repository(files.type(path) === "folder" && nameOf(path) !== ".git" ? path : parentOf(path)),
  );
  for (const [repository, scope] of byRepository) {
    const holder = repository && scales.holder(repository, scope);
    for (const path of scope) await scales.visit(path, files.type(path), holder);
  }
  return scales.total();
}
