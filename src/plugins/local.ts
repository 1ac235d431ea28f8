// A folder as the person has it, with its links and modes, which a backup must keep.
import * as fs from "node:fs";
import { join } from "node:path";
import { unlessMissing } from "../store/errors.ts";
import { sha256 } from "../store/hash.ts";
import { each, type Progress } from "./progress.ts";

export interface LocalEntry {
  readonly kind: "file" | "link" | "folder";
  readonly stats: fs.Stats;
  /** Of a file's bytes. A link has its text here, and a folder nothing. */
  readonly content: string;
}

export interface Local {
  readonly folder: string;
  /** By path, with each folder before what it holds. The folder itself is "", unless it does not exist. */
  readonly entries: ReadonlyMap<string, LocalEntry>;
}

async function walk(
  folder: string,
  step: string,
  progress: Progress | undefined,
  visit: (path: string, whole: string, stats: fs.Stats) => void,
): Promise<void> {
  const paths = unlessMissing(() => fs.lstatSync(folder)) ? [""] : [];
  await each(step, paths, progress, (path) => {
    const whole = join(folder, path);
    const stats = fs.lstatSync(whole);
    visit(path, whole, stats);
    if (stats.isDirectory()) for (const name of fs.readdirSync(whole)) paths.push(path ? `${path}/${name}` : name);
  });
}

export async function readLocal(folder: string, progress?: Progress): Promise<Local> {
  const entries = new Map<string, LocalEntry>();
  await walk(folder, "Reading local files", progress, (path, whole, stats) => {
    if (stats.isDirectory()) entries.set(path, { kind: "folder", stats, content: "" });
    else if (path === "") throw new Error(`${folder} is not a folder.`);
    else if (stats.isFile()) entries.set(path, { kind: "file", stats, content: sha256(fs.readFileSync(whole)) });
    else if (stats.isSymbolicLink())
      entries.set(path, { kind: "link", stats, content: `-> ${fs.readlinkSync(whole)}` });
    else throw new Error(`${whole} is not a regular file.`);
  });
  return { folder, entries };
}

/** Undefined unless it is a regular file that no link leads to. */
export const localBytes = ({ folder, entries }: Local, path: string): Buffer | undefined =>
  entries.get(path)?.kind === "file" ? fs.readFileSync(join(folder, path)) : undefined;

export const localHashes = ({ entries }: Local): Record<string, string> =>
  Object.fromEntries([...entries].flatMap(([path, { kind, content }]) => (kind === "folder" ? [] : [[path, content]])));

/** An approval covers what was shown, and an edit made since must not be lost. */
export async function assertUnchanged({ folder, entries }: Local, progress?: Progress): Promise<void> {
  const changed = (path: string): Error =>
    new Error(`${join(folder, path)} has changed since this was planned. Nothing was changed. Try again.`);
  let count = 0;
  await walk(folder, "Checking", progress, (path, _whole, now) => {
    const then = entries.get(path)?.stats;
    const isSame =
      then?.mode === now.mode && (now.isDirectory() || (then.ctimeMs === now.ctimeMs && then.size === now.size));
    if (!isSame) throw changed(path);
    count++;
  });
  if (count !== entries.size) throw changed("");
}

/** Copies all but the paths that are left out. Links stay links. */
export async function copyLocal(
  { folder, entries }: Local,
  to: string,
  progress?: Progress,
  leftOut: ReadonlySet<string> = new Set(),
): Promise<void> {
  const kept = [...entries].filter(([path]) => !leftOut.has(path));
  await each("Copying", kept, progress, ([path, { kind, stats }]) => {
    const [from, copy] = [join(folder, path), join(to, path)];
    if (kind === "link") return fs.symlinkSync(fs.readlinkSync(from), copy);
    if (kind === "folder") return fs.mkdirSync(copy);
    fs.copyFileSync(from, copy, fs.constants.COPYFILE_EXCL | fs.constants.COPYFILE_FICLONE);
    fs.utimesSync(copy, stats.atimeMs / 1000, stats.mtimeMs / 1000);
  });
  for (const [path, { kind, stats }] of kept) if (kind === "folder") fs.chmodSync(join(to, path), stats.mode);
}
