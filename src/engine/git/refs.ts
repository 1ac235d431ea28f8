import type { Moment } from "../judge/moment.ts";
import { isKnown } from "../text.ts";
import { type GitEvent, type Recalled, recallEvents } from "./notes.ts";
import { REF_PREFIXES, type Repository } from "./repository.ts";

interface NewCommit {
  readonly event: GitEvent;
  /** It lengthens the branch for certain: it is no amendment, and its step cannot be skipped. */
  readonly isStep: boolean;
}

/** Where a ref points once the earlier steps have run. */
export interface Tip {
  /** The commit that exists now, followed by those that earlier steps merge into it. */
  readonly ids: readonly string[];
  /** What earlier steps commit on top, oldest first. */
  readonly made: readonly NewCommit[];
  /** The step that sets it may be skipped, so nothing is safe for being on it. */
  readonly unsure?: boolean;
}

const NOWHERE: Tip = { ids: [], made: [] };

const at = (id: string | undefined): Tip | undefined => (id === undefined ? undefined : { ids: [id], made: [] });

/** The branches, tags and HEAD as the earlier steps of the action leave them. */
export class Refs {
  /** The full name of the present branch, or `HEAD` when detached. */
  head: string;
  /** An earlier step may bring refs that cannot be seen now. */
  fetched = false;
  #previous: string | undefined;
  readonly #repository: Repository;
  readonly #moved = new Map<string, Tip | undefined>();

  private constructor(repository: Repository, head: string) {
    this.#repository = repository;
    this.head = head;
  }

  static async at(repository: Repository, moment: Moment): Promise<Refs> {
    const refs = new Refs(repository, (await repository.branch()) ?? "HEAD");
    for (const recalled of recallEvents(repository, moment)) await refs.#apply(recalled);
    return refs;
  }

  async tip(revision: string): Promise<Tip | undefined> {
    if (!isKnown(revision)) return undefined;
    if (revision === "-") return this.tip(this.#previous ?? "@{-1}");
    const cut = revision.search(/[~^]|$/);
    const [name, suffix] = [revision.slice(0, cut), revision.slice(cut)];
    const isHead = name === "HEAD" || name === "@";
    const ref = isHead ? this.head : REF_PREFIXES.map((prefix) => prefix + name).find((full) => this.#moved.has(full));
    if (ref !== undefined && this.#moved.has(ref)) return this.#ancestor(this.#moved.get(ref), suffix);
    return at(await this.#repository.resolve(isHead ? this.head + suffix : revision));
  }

  async #ancestor(tip: Tip | undefined, suffix: string): Promise<Tip | undefined> {
    if (!tip || suffix === "") return tip;
    if (!/^(?:~\d*|\^1?)+$/.test(suffix)) return at(await this.#repository.resolve(`${tip.ids[0]}${suffix}`));
    let steps = Array.from(suffix.matchAll(/[~^](\d*)/g), ([, count]) => Number(count || 1)).reduce((a, b) => a + b);
    const made = [...tip.made];
    while (steps > 0 && made.length > 0) if (made.pop()?.isStep) steps--;
    return steps === 0 ? { ids: tip.ids, made } : at(await this.#repository.resolve(`${tip.ids[0]}~${steps}`));
  }

  /** Every ref but the stash, with HEAD if it is detached. */
  async all(): Promise<Map<string, Tip>> {
    const all = new Map<string, Tip>();
    for (const [ref, id] of await this.#repository.refs()) all.set(ref, { ids: [id], made: [] });
    for (const [ref, tip] of this.#moved) {
      if (tip && ref !== "HEAD") all.set(ref, tip);
      else all.delete(ref);
    }
    const detached = this.head === "HEAD" ? await this.tip("HEAD") : undefined;
    return detached ? all.set("HEAD", detached) : all;
  }

  /** What `git switch NAME` would check out: a branch, a remote's branch of that name, or any other commit. */
  async destination(name: string): Promise<{ readonly ref: string; readonly tip: Tip } | undefined> {
    if (name === "-" || name === "@{-1}") {
      const tip = await this.tip("-");
      const isThere = ([ref, { ids }]: [string, Tip]): boolean =>
        ref !== this.head && ref.startsWith("refs/heads/") && ids[0] === tip?.ids[0];
      return tip && { ref: this.#previous ?? [...(await this.all())].find(isThere)?.[0] ?? "HEAD", tip };
    }
    const ref = `refs/heads/${name}`;
    const local = await this.tip(ref);
    if (local) return { ref, tip: local };
    const other = await this.tip(name);
    if (other) return { ref: name === "HEAD" ? this.head : "HEAD", tip: other };
    const remote = await this.tip(`refs/remotes/origin/${name}`);
    return remote && { ref, tip: remote };
  }

  async #apply({ event, sure }: Recalled): Promise<void> {
    if (event.kind === "fetch") {
      this.fetched = true;
    } else if (event.kind === "commit") {
      const tip = (await this.tip("HEAD")) ?? NOWHERE;
      this.#moved.set(this.head, { ...tip, made: [...tip.made, { event, isStep: sure && !event.amend }] });
    } else if (event.kind === "merge" && sure) {
      const tips = await Promise.all(
        ["HEAD", ...event.revisions].map(async (name) => (await this.tip(name)) ?? NOWHERE),
      );
      this.#moved.set(this.head, { ids: tips.flatMap(({ ids }) => ids), made: tips.flatMap(({ made }) => made) });
    } else if (event.kind === "point") {
      const ref = event.ref === "HEAD" ? this.head : event.ref;
      if (event.ifAbsent && (await this.tip(ref))) return;
      const tip = event.revision === undefined ? undefined : ((await this.tip(event.revision)) ?? NOWHERE);
      this.#moved.set(ref, tip && { ...tip, unsure: !sure });
    } else if (event.kind === "switch") {
      const found = await this.destination(event.revision);
      if (!found) return;
      this.#previous = this.head;
      this.head = event.detach ? "HEAD" : found.ref;
      this.#moved.set(this.head, found.tip);
    }
  }
}
