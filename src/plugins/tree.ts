// A plugin is held in memory from its check to its write, so what is written is what was shown.
import { isUtf8 } from "node:buffer";
import { lstatSync, mkdirSync, readdirSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { sha256 } from "../store/hash.ts";
import { openAdmission, quoted } from "./limits.ts";
import { each, type Progress } from "./progress.ts";

export interface TreeFile {
  readonly data: Buffer;
  readonly sha256: string;
  readonly executable: boolean;
}

/** By path, with forward slashes. */
export type Tree = ReadonlyMap<string, TreeFile>;

export function treeFile(content: Buffer | string, executable = false): TreeFile {
  const data = typeof content === "string" ? Buffer.from(content) : content;
  return { data, sha256: sha256(data), executable };
}

export const jsonText = (value: unknown): string => `${JSON.stringify(value, undefined, 2)}\n`;

/** Exact, with any byte order mark. Undefined for anything but UTF-8 text. */
export const textOf = (data: Buffer): string | undefined =>
  isUtf8(data) && !data.includes(0) ? data.toString() : undefined;

/** As a person reads it. Windows PowerShell saves text as UTF-16. */
export const decode = (data: Buffer): string =>
  new TextDecoder(data[0] === 0xff && data[1] === 0xfe ? "utf-16le" : "utf-8").decode(data);

const CODE = /\.(?:[cm]?[jt]s|(?:ba|z)?sh|py|rb|ps1|cmd|bat|md|jsonc?|toml|ya?ml)$/i;

/** Undefined for a binary file. One planted zero byte must not make code pass for that. */
export const readableText = (path: string, data: Buffer): string | undefined =>
  CODE.test(path) || data.toString("latin1", 0, 2) === "#!" || !data.includes(0) ? decode(data) : undefined;

/** By bytes, which no locale changes. */
export const sortedEntries = <Value>(map: ReadonlyMap<string, Value>): [string, Value][] =>
  [...map].sort(([one], [other]) => Buffer.compare(Buffer.from(one), Buffer.from(other)));

export const hashesOf = (tree: Tree): Record<string, string> =>
  Object.fromEntries(sortedEntries(tree).map(([path, file]) => [path, file.sha256]));

/** Of the listing that `sha256sum` prints for the files in that order. */
export const treeHash = (tree: Tree): string =>
  sha256(
    sortedEntries(tree)
      .map(([path, file]) => `${file.sha256}  ${path}\n`)
      .join(""),
  );

export const filterTree = (tree: Tree, keep: (path: string) => boolean): Tree =>
  new Map([...tree].filter(([path]) => keep(path)));

export const subtree = (tree: Tree, prefix: string): Tree =>
  new Map([...tree].flatMap(([path, file]) => (path.startsWith(prefix) ? [[path.slice(prefix.length), file]] : [])));

/** What file managers and git leave in a folder, which is no part of a plugin. */
export const isLitter = (path: string): boolean => /(?:^|\/)(?:\.git|\.DS_Store|__MACOSX)(?:\/|$)/i.test(path);

export interface ReadOptions {
  readonly skip?: (path: string) => boolean;
  /** Throws unless the link may be followed. Without it, every link is refused. */
  readonly checkLink?: (path: string) => void;
  readonly progress?: Progress;
}

export async function readTree(folder: string, { skip = isLitter, checkLink, progress }: ReadOptions): Promise<Tree> {
  const tree = new Map<string, TreeFile>();
  const admit = openAdmission();
  const paths = readdirSync(folder);
  await each("Reading", paths, progress, (path) => {
    if (skip(path)) return;
    const whole = join(folder, path);
    let stats = lstatSync(whole);
    if (stats.isSymbolicLink()) {
      if (!checkLink) throw new Error(`${quoted(path)} is a link.`);
      checkLink(path);
      stats = statSync(whole);
    }
    if (!stats.isFile() && !stats.isDirectory()) throw new Error(`${quoted(path)} is not a regular file.`);
    admit(path, stats.isFile() ? stats.size : undefined);
    if (stats.isFile()) tree.set(path, treeFile(readFileSync(whole), (stats.mode & 0o100) !== 0));
    else for (const name of readdirSync(whole)) paths.push(`${path}/${name}`);
  });
  return tree;
}

/** Never replaces a file, so it cannot write through a link of the same name. */
export async function writeTree(folder: string, tree: Tree, progress?: Progress): Promise<void> {
  const made = new Set<string>();
  mkdirSync(folder, { recursive: true });
  await each("Writing", [...tree], progress, ([path, { data, executable }]) => {
    const whole = join(folder, path);
    if (made.size < made.add(dirname(whole)).size) mkdirSync(dirname(whole), { recursive: true });
    writeFileSync(whole, data, { flag: "wx", mode: executable ? 0o777 : 0o666 });
  });
}

export interface Difference {
  readonly path: string;
  readonly state: "changed" | "missing" | "extra";
}

/** Both sides are hashes by path. */
export function differences(
  expected: Readonly<Record<string, string>>,
  found: Readonly<Record<string, string>>,
): Difference[] {
  return [...new Set([...Object.keys(expected), ...Object.keys(found)])].sort().flatMap((path): Difference[] => {
    if (!Object.hasOwn(found, path)) return [{ path, state: "missing" }];
    if (!Object.hasOwn(expected, path)) return [{ path, state: "extra" }];
    return expected[path] === found[path] ? [] : [{ path, state: "changed" }];
  });
}

const MAX_NAMED = 20;

/** One error for several causes. */
export function refusal(heading: string, causes: readonly string[]): Error {
  const more = causes.length > MAX_NAMED ? [`and ${causes.length - MAX_NAMED} more`] : [];
  return new Error([heading, ...causes.slice(0, MAX_NAMED), ...more].join("\n  "));
}
