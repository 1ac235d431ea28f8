import type { Moment } from "../judge/moment.ts";
import { isWithin } from "../paths.ts";
import { once } from "../remember.ts";
import { type Change, isIgnoreFile, isReached, isTracked, stateOf } from "./change.ts";
import type { GitEvent, Reach, Recalled, Selection } from "./notes.ts";
import { type Commit, type Index, type Repository, statusCovering, type TreeChange } from "./repository.ts";

export interface Stash {
  /** One that exists now, with its place in today's list. */
  readonly stored?: Commit & { readonly position: number };
  /** What an earlier step puts into it. */
  readonly changes: readonly Change[];
  /** An earlier step copies it back into the working tree. */
  readonly applied?: boolean;
}

const isStagedOrConflicted = ({ index }: Change): boolean => index === "staged" || index === "conflict";

/** Applies what earlier steps do to the changes that git reports now. */
export class Replay {
  readonly changes: Map<string, Change>;
  readonly commits = new Map<GitEvent, Change[]>();
  ignoreRulesChanged = false;
  readonly stashes: () => Promise<Stash[]>;
  readonly #repository: Repository;

  constructor(repository: Repository, changes: readonly Change[]) {
    this.#repository = repository;
    this.changes = new Map(changes.map((change) => [change.path, change]));
    this.stashes = once(() => storedStashes(repository));
  }

  #pick(selection?: Selection): Change[] {
    const all = [...this.changes.values()];
    return selection ? all.filter(({ path }) => selection.matches(path)) : all;
  }

  #update(change: Change, fields: Partial<Change>): void {
    this.changes.set(change.path, { ...change, ...fields });
  }

  #revive(changes: readonly Change[]): void {
    for (const change of changes) this.changes.set(change.path, change);
  }

  /** Something other than git writes or removes the path. */
  touch(path: string, index: Index, { files, situation }: Moment): void {
    const known = this.changes.get(path);
    const type = files.type(path);
    if (type === undefined) {
      const gone = known && !known.folder ? [known] : this.#pick().filter((change) => isWithin(change.path, path));
      for (const change of gone) this.#update(change, { working: "absent" });
    } else if (type !== "folder" && (known ? stateOf(known) === undefined : index.has(path))) {
      const committed = known?.committed ?? true;
      this.changes.set(path, { path, index: "same", ...known, committed, working: "modified", fresh: true });
    } else if (known?.working === "same") {
      this.#update(known, { working: "modified" });
    } else if (!known && type !== "folder" && situation.facts.type(path) === undefined) {
      this.changes.set(path, { path, working: "untracked", index: "same", committed: false, fresh: true });
    }
  }

  /** A step that may not have happened saves nothing, yet endangers all that it would. */
  async apply({ event, sure }: Recalled): Promise<void> {
    switch (event.kind) {
      case "stage":
        return this.#stage(event.selection, event.reach, sure);
      case "unstage":
        return this.#unstage(event.selection, sure);
      case "untrack":
        return this.#untrack(event.selection);
      case "rename":
        return this.#rename(event.from, event.to);
      case "commit":
        return this.#commit(event, sure);
      case "uncommit":
        this.#revive(event.made.flatMap((commit) => this.commits.get(commit) ?? []));
        return this.#uncommit(event.changes);
      case "discard":
        return sure ? this.#discard(event.paths, event.index) : undefined;
      case "stash":
        return this.#stash(event, sure && !event.isPartial);
      case "unstash":
        return this.#unstash(event, sure);
      case "ignore-rules":
        this.ignoreRulesChanged = true;
        return;
      default:
    }
  }

  #uncommit(changes: readonly TreeChange[]): void {
    for (const { path, kind } of changes) {
      if (kind !== "deleted") {
        const working = this.changes.get(path)?.working ?? "same";
        this.changes.set(path, { path, working, index: "staged", committed: kind === "modified" });
        continue;
      }
      // The commit that is now the last one has this file, which git did not track before.
      const known = statusCovering({ at: (at) => this.changes.get(at) }, path);
      if (known) this.changes.set(path, { path, working: known.working, index: "rearranged", committed: true });
    }
  }

  #discard(paths: readonly string[], index: boolean): void {
    for (const change of paths.flatMap((path) => this.changes.get(path) ?? [])) {
      const stays = index ? change.committed : isTracked(change);
      this.#update(change, { working: stays ? "same" : "absent", index: index ? "same" : change.index });
    }
  }

  #stage(selection: Selection, reach: Reach, sure: boolean): void {
    for (const change of this.#pick(selection)) {
      if (!isReached(change, reach) || change.working === "same") continue;
      if (change.working !== "absent")
        this.#update(change, { index: "staged", working: sure ? "same" : change.working });
      else if (sure) this.#update(change, { index: "rearranged" });
    }
  }

  #unstage(selection: Selection, sure: boolean): void {
    for (const change of this.#pick(selection)) {
      if (change.index === "same") continue;
      const differs = change.committed ? "modified" : "untracked";
      this.#update(change, {
        index: sure ? "same" : change.index,
        working: change.working === "absent" ? "absent" : differs,
      });
    }
  }

  #untrack(selection: Selection): void {
    for (const change of this.#pick(selection)) {
      if (isTracked(change) && stateOf(change)) this.#update(change, { working: "untracked", index: "rearranged" });
    }
  }

  #rename(from: string, to: string): void {
    for (const change of this.#pick().filter(({ path }) => isWithin(path, from))) {
      const path = to + change.path.slice(from.length);
      this.changes.delete(change.path);
      this.changes.set(path, { ...change, path, committed: false, origin: change.origin ?? change.path });
    }
  }

  #commit(event: Extract<GitEvent, { kind: "commit" }>, sure: boolean): void {
    const taken = this.#pick(event.selection).filter(isStagedOrConflicted);
    this.commits.set(event, taken);
    if (sure) for (const change of taken) this.#update(change, { index: "same", committed: true });
  }

  async #stash({ selection, reach, keepIndex }: Extract<GitEvent, { kind: "stash" }>, sure: boolean): Promise<void> {
    const differs = ({ working, index, committed }: Change): boolean =>
      index !== "same" || (working === "absent" ? committed : working !== "same");
    const taken = this.#pick(selection).filter((change) => isReached(change, reach) && differs(change));
    // With nothing to save git makes no stash, and a later drop takes an older one. It refuses during a conflict.
    if (taken.length === 0 || this.#pick().some(({ index }) => index === "conflict")) return;
    (await this.stashes()).unshift({ changes: taken });
    this.ignoreRulesChanged ||= taken.some(({ path }) => isIgnoreFile(path));
    if (!sure) return;
    for (const change of taken) {
      const stays = change.committed || (keepIndex && change.index === "staged");
      this.#update(change, { working: stays ? "same" : "absent", index: "same" });
    }
  }

  async #unstash({ position, apply, drop }: Extract<GitEvent, { kind: "unstash" }>, sure: boolean): Promise<void> {
    const stashes = await this.stashes();
    const stash = stashes[position];
    if (!stash) return;
    if (apply) {
      const changes = stash.stored ? await storedChanges(this.#repository, stash.stored.id) : stash.changes;
      // Without --index, what was staged comes back as an edit.
      this.#revive(changes.map((change) => (change.working === "same" ? { ...change, working: "modified" } : change)));
      stashes[position] = { ...stash, applied: sure };
    }
    if (drop) stashes.splice(position, 1);
  }
}

const unsaved = (path: string): Change => ({ path, working: "modified", index: "staged", committed: false });

export async function storedStashes(repository: Repository): Promise<Stash[]> {
  return (await repository.stashes()).map((commit, position) => ({ stored: { ...commit, position }, changes: [] }));
}

/** A stash's first parent is the commit that it was made on, and its third holds the untracked files. */
async function storedChanges(repository: Repository, id: string): Promise<Change[]> {
  const [edits, others] = await Promise.all([repository.compare(`${id}^1`, id), repository.resolve(`${id}^3`)]);
  const untracked = others === undefined ? [] : await repository.compare(undefined, others);
  return [
    ...edits.flatMap(({ path, kind }) =>
      kind === "deleted" ? [] : { ...unsaved(path), committed: kind === "modified" },
    ),
    ...untracked.map(({ path }): Change => ({ path, working: "untracked", index: "same", committed: false })),
  ];
}
