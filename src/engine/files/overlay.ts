import { append, type Branch } from "../branches.ts";
import type { Entry, EntryType, Facts } from "../facts.ts";
import { below, isRoot, isWithin, join, nameOf, parentOf, rootOf } from "../paths.ts";
import type { FileView } from "../step.ts";
import { derive, isKnown, OPAQUE, UNKNOWN, type Stream } from "../text.ts";
import { glob } from "./glob.ts";

export type FileEvent =
  | { readonly kind: "file"; readonly content: Stream }
  | { readonly kind: "folder" }
  | { readonly kind: "link"; readonly target: string }
  | { readonly kind: "gone"; readonly branch: Branch }
  | { readonly kind: "copy" | "move"; readonly from: string };

interface Change {
  readonly event: FileEvent;
  readonly order: number;
}

/** What stands at a path: something that an earlier step made, or the real disk's entry at `path`. */
type Source = Extract<FileEvent, { kind: "file" | "folder" | "link" }> | { kind: "disk"; path: string };

const MAX_LINKS = 40;
const LONGEST_PATH = 4096;

/** Looking up each folder of a longer path would take quadratic time, and systems refuse to open one. */
const canExist = (path: string): boolean => path.length <= LONGEST_PATH && isKnown(path);

/** The disk with the changes of earlier steps laid over it. Without facts it is another machine's. */
export class Overlay implements FileView {
  readonly #facts: Facts | undefined;
  readonly #changes = new Map<string, Change[]>();
  readonly #children = new Map<string, Set<string>>();
  readonly #moves = new Map<string, string[]>();
  readonly #touched = new Set<string>();
  #order = 0;

  constructor(facts?: Facts) {
    this.#facts = facts;
  }

  record(path: string, event: FileEvent): void {
    if (!canExist(path) || isRoot(path)) return;
    const parent = parentOf(path);
    // The step would fail without the folder, so something that analysis cannot see must have made it.
    if (event.kind !== "gone" && this.type(parent) === undefined) this.record(parent, { kind: "folder" });
    if (event.kind === "move") this.#noteMove(path);
    append(this.#changes, path, { event, order: ++this.#order });
    this.#children.set(parent, (this.#children.get(parent) ?? new Set<string>()).add(nameOf(path)));
    this.#touched.add(path);
  }

  #noteMove(path: string): void {
    for (let folder = parentOf(path); !isRoot(folder); folder = parentOf(folder)) append(this.#moves, folder, path);
  }

  /** Changes before `order` that decide what is at the path, newest first, with the path that each was made to. */
  *#changesOver(path: string, order: number): Generator<Change & { at: string }> {
    const cursors: { at: string; list: Change[]; index: number }[] = [];
    for (let at = path; !isRoot(at) && at !== ""; at = parentOf(at)) {
      const list = this.#changes.get(at);
      if (list) cursors.push({ at, list, index: list.findLastIndex((change) => change.order < order) });
    }
    const orderAt = ({ list, index }: (typeof cursors)[number]): number => list[index]?.order ?? 0;
    for (;;) {
      const newest = cursors.sort((a, b) => orderAt(b) - orderAt(a))[0];
      const change = newest?.list[newest.index--];
      if (!newest || !change) return;
      if (change.event.kind !== "gone" || change.event.branch.open) yield { ...change, at: newest.at };
    }
  }

  #isBelowChange(path: string): boolean {
    for (let end = this.#order === 0 ? 0 : path.length; end > 0; end = path.lastIndexOf("/", end - 1)) {
      if (this.#changes.has(path.slice(0, end))) return true;
    }
    return false;
  }

  #source(path: string, before = Infinity, copies = true): Source | undefined {
    if (!this.#isBelowChange(path)) return { kind: "disk", path };
    for (const { event, order, at } of this.#changesOver(path, before)) {
      if (event.kind === "gone") return undefined;
      if ("from" in event) {
        const from = at === path ? event.from : join(event.from, below(path, at));
        const source = isKnown(from) ? this.#source(from, order, copies) : undefined;
        if (source && this.#typeOf(source)) return copies || event.kind === "move" ? source : undefined;
        if (at === path) return { kind: "file", content: OPAQUE };
      } else if (at === path) {
        return event;
      }
    }
    return { kind: "disk", path };
  }

  #typeOf(source: Source | undefined): EntryType | undefined {
    return source?.kind === "disk" ? this.#facts?.type(source.path) : source?.kind;
  }

  type(path: string): EntryType | undefined {
    return canExist(path) ? this.#typeOf(this.#source(path)) : undefined;
  }

  /** Every name that has stood in the folder, also under the names that it was copied or moved from. */
  #namesIn(folder: string, before: number): string[] {
    const names = [...(this.#facts?.list(folder) ?? []).map(({ name }) => name), ...(this.#children.get(folder) ?? [])];
    for (const { event, order, at } of this.#changesOver(folder, before)) {
      if (event.kind === "gone") break;
      if (!("from" in event) || !isKnown(event.from)) continue;
      return names.concat(this.#namesIn(at === folder ? event.from : join(event.from, below(folder, at)), order));
    }
    return names;
  }

  list(folder: string): readonly Entry[] {
    if (!canExist(folder)) return [];
    const isChanged = this.#children.has(folder) || !this.#changesOver(folder, Infinity).next().done;
    if (!isChanged) return this.#facts?.list(folder) ?? [];
    return [...new Set(this.#namesIn(folder, Infinity))].flatMap((name) => {
      const type = this.type(join(folder, name));
      return type ? [{ name, type }] : [];
    });
  }

  read(path: string): Stream | undefined {
    const real = this.real(path);
    const source = canExist(real) ? this.#source(real) : undefined;
    if (source?.kind === "file") return derive(source.content.text, [source.content, { sources: [real] }]);
    if (source?.kind !== "disk" || this.#typeOf(source) !== "file") return undefined;
    const text = this.#facts?.readText(source.path);
    return { text: text !== undefined && isKnown(text) ? text : UNKNOWN, sources: [...new Set([real, source.path])] };
  }

  #linkTarget(path: string): string | undefined {
    const source = this.#source(path);
    if (source?.kind === "link") return source.target;
    return source?.kind === "disk" ? this.#facts?.readLink(source.path) : undefined;
  }

  /** Walks from a real folder as the kernel does, so that `..` after a link leaves the link's target. */
  follow(base: string, path: string, followLast: boolean, links = { left: MAX_LINKS }): string {
    const root = rootOf(path);
    if (root === undefined && path[0] === UNKNOWN) return path;
    const names = path.slice(root?.length).split("/");
    let current = root ?? base;
    // Below something that is not there, there is no link to look for.
    const absent: string[] = [];
    for (let index = 0; index < names.length; index++) {
      const name = names[index] ?? "";
      if (name === "" || name === ".") continue;
      if (name === "..") {
        const left = absent.pop();
        if (!isKnown(left ?? nameOf(current))) [current, absent.length] = [UNKNOWN, 0];
        else if (left === undefined) current = parentOf(current);
        continue;
      }
      const next = absent.length === 0 ? join(current, name) : undefined;
      const type = next !== undefined && (followLast || index < names.length - 1) ? this.type(next) : undefined;
      const target = next !== undefined && type === "link" && links.left-- > 0 ? this.#linkTarget(next) : undefined;
      if (target !== undefined) current = this.follow(current, target, true, links);
      else if (next !== undefined && type !== undefined) current = next;
      else absent.push(name);
    }
    return absent.length > 0 ? join(current, absent.join("/")) : current;
  }

  real(path: string): string {
    return this.follow("/", path, true);
  }

  glob(pattern: string, options?: Parameters<FileView["glob"]>[1]): string[] {
    return glob(this, pattern, options);
  }

  touched(): ReadonlySet<string> {
    return this.#touched;
  }

  /** Where the things that earlier steps moved to or below this path are on the real disk now. */
  movedInto(path: string): string[] {
    if (this.#moves.size === 0) return [];
    return [path, ...(this.#moves.get(path) ?? [])].flatMap((moved) => {
      const source = this.#source(moved, Infinity, false);
      return source?.kind === "disk" && !isWithin(source.path, path) ? [source.path] : [];
    });
  }

  /** The same disk before any step. */
  untouched(): Overlay {
    return new Overlay(this.#facts);
  }
}
