// The copy shares nothing writable with the working tree: ignored files are copied too, links into the tree are turned
// towards the copy, and each repository gets refs and an index of its own.
import { constants, type Dirent } from "node:fs";
import { copyFile, lstat, mkdir, mkdtemp, readdir, readlink, rm, statfs, symlink, writeFile } from "node:fs/promises";
import { basename, dirname, join, relative, resolve } from "node:path";
import type { Caller } from "../store/caller.ts";
import { errorCode } from "../store/errors.ts";
import { isRunning } from "../store/lock.ts";
import { realPath } from "../store/real-path.ts";
import { openDisk } from "../workspace/disk.ts";
import { readGitFolders } from "../workspace/git-folders.ts";
import { openGit } from "../workspace/index.ts";
import { inside } from "./paths.ts";

const MAX_ENTRIES = 1_000_000;
const AT_ONCE = 64;
const SHADOW_NAME = /^belay-shadow-(\d+)-/;
const OWN_GIT_FILES = /^(?:HEAD|index|sharedindex\..*)$/;
const SHARED_GIT_FILES = /^(?:refs|packed-refs|reftable|shallow|info)$/;
/** No remote, hook or path of the real repository is taken along. */
const GIT_SETTINGS =
  /^(?:core\.(?:repositoryformatversion|filemode|ignorecase|symlinks)|extensions\.(?:objectformat|refstorage))$/;

interface Entry {
  readonly from: string;
  readonly to: string;
  readonly type: Dirent;
}

export interface Shadow extends AsyncDisposable {
  readonly root: string;
}

/** A build or an agent may remove files while they are being copied. */
function unlessGone(error: unknown): undefined {
  if (errorCode(error) !== "ENOENT") throw error;
  return undefined;
}

const entriesOf = async (from: string, to: string): Promise<Entry[]> =>
  ((await readdir(from, { withFileTypes: true }).catch(unlessGone)) ?? []).map((type) => ({
    from: join(from, type.name),
    to: join(to, type.name),
    type,
  }));

/** Makes a git folder that borrows the real one's objects, which git only reads. Gives what is left to copy. */
async function borrowRepository(caller: Caller, { from, to }: Entry): Promise<Entry[]> {
  const folders = readGitFolders(caller, openDisk(), dirname(from), from);
  if (!folders) return [];
  const { gitDir, commonDir } = folders;
  const listing = await openGit(caller, folders).text(["config", "--local", "--list"]);
  const settings = listing.split("\n").filter((line) => GIT_SETTINGS.test(line.split("=")[0] ?? ""));
  await mkdir(join(to, "objects", "info"), { recursive: true });
  await writeFile(join(to, "objects", "info", "alternates"), `${commonDir}/objects\n`);
  await writeFile(join(to, "config"), settings.map((line) => line.replace(/^(\w+)\.(.*)/, "[$1]\n$2\n")).join(""));
  return [
    ...(await entriesOf(gitDir, to)).filter(({ type }) => OWN_GIT_FILES.test(type.name)),
    ...(await entriesOf(commonDir, to)).filter(({ type }) => SHARED_GIT_FILES.test(type.name)),
  ];
}

async function linkTarget({ from, to }: Entry, root: string, copy: string): Promise<string> {
  const written = await readlink(from);
  const named = resolve(dirname(from), written);
  if (inside(root, named) !== undefined && inside(copy, resolve(dirname(to), written)) !== undefined) return written;
  const steps = inside(root, realPath(named));
  return steps === undefined ? named : relative(dirname(to), join(copy, steps)) || ".";
}

async function copyTree(caller: Caller, root: string, copy: string, signal?: AbortSignal): Promise<void> {
  const { bavail, bsize } = await statfs(dirname(copy));
  let room = bavail * bsize * 0.9;

  async function copyEntry(entry: Entry): Promise<Entry[]> {
    const { from, to, type } = entry;
    if (type.name === ".git") return borrowRepository(caller, entry);
    if (type.isSymbolicLink()) await symlink(await linkTarget(entry, root, copy), to);
    if (type.isFile()) {
      const { size } = await lstat(from);
      if ((room -= size) < 0) throw new Error(`${dirname(dirname(copy))} has too little room for it`);
      await copyFile(from, to, constants.COPYFILE_FICLONE);
    }
    // The temp folder may lie in the tree.
    if (!type.isDirectory() || from === dirname(copy)) return [];
    await mkdir(to);
    return entriesOf(from, to);
  }

  await mkdir(copy);
  const waiting = await entriesOf(root, copy);
  for (let done = 0; waiting.length > 0;) {
    signal?.throwIfAborted();
    if (done + waiting.length > MAX_ENTRIES) throw new Error(`it has more than the limit of ${MAX_ENTRIES} files`);
    const batch = waiting.splice(-AT_ONCE);
    done += batch.length;
    // All are awaited, so that none still writes while a failed copy is removed.
    for (const result of await Promise.allSettled(batch.map((entry) => copyEntry(entry).catch(unlessGone)))) {
      if (result.status === "rejected") throw result.reason;
      for (const entry of result.value ?? []) waiting.push(entry);
    }
  }
}

/** What cannot be removed, such as a folder that a test made read-only, is left to the system's own clean-up. */
const remove = (folder: string): Promise<void> =>
  rm(folder, { recursive: true, force: true, maxRetries: 3 }).catch(() => {});

async function removeAbandoned(temp: string): Promise<void> {
  for (const name of await readdir(temp)) {
    const owner = SHADOW_NAME.exec(name)?.[1];
    if (owner && !isRunning(Number(owner))) await remove(join(temp, name));
  }
}

/** Copies the working tree at the real path `root` into a private folder in `temp`. */
export async function makeShadow(caller: Caller, root: string, temp: string, signal?: AbortSignal): Promise<Shadow> {
  await removeAbandoned(temp);
  const folder = realPath(await mkdtemp(join(temp, `belay-shadow-${process.pid}-`)));
  const copy = join(folder, basename(root));
  try {
    await copyTree(caller, root, copy, signal);
  } catch (error) {
    await remove(folder);
    throw error;
  }
  return { root: copy, [Symbol.asyncDispose]: () => remove(folder) };
}
