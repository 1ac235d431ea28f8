// The workspace's safe git, with the questions that undo asks and with file names that are any bytes.
import { below, isWithin, join } from "../engine/paths.ts";
import { remember } from "../engine/remember.ts";
import type { Caller } from "../store/caller.ts";
import { openDisk } from "../workspace/disk.ts";
import { findGitFolders, type GitFolders } from "../workspace/git-folders.ts";
import { type GitOptions, openGit } from "../workspace/git.ts";
import { decodePath } from "./disk.ts";

/** Past this, git is asked about the whole tree: a command line is short on Windows. */
const MOST_PATHSPECS = 40;

export interface Stash {
  readonly tip: string;
  readonly message: string;
}

export interface Git extends GitFolders {
  run(args: readonly string[], options?: GitOptions): Promise<Buffer>;
  /** The NUL-separated output. It covers at least the paths in `about`, and everything if there are none. */
  fields(args: readonly string[], about?: readonly string[], options?: GitOptions): Promise<string[]>;
  /** The same, for output that is a list of names. */
  paths(args: readonly string[], about?: readonly string[], options?: GitOptions): Promise<string[]>;
  has(object: string): Promise<boolean>;
  head(): Promise<string | undefined>;
  /** In full; undefined when HEAD is detached. */
  branch(): Promise<string | undefined>;
  /** Without `refs/stash`. */
  refs(): Promise<Map<string, string>>;
  /** Newest first. */
  stashes(): Promise<Stash[]>;
}

function open(caller: Caller, folders: GitFolders, deadline: number): Git {
  const { root } = folders;
  const git = openGit(caller, folders, Number.isFinite(deadline) ? deadline : performance.now() + 2 ** 30);
  const answer = async (...args: string[]): Promise<string | undefined> =>
    (await git.text(args, { accept: [1] })).trim() || undefined;
  const pathspecs = (about: readonly string[]): string[] => {
    const isNarrow = about.every((path) => path !== root && isWithin(path, root) && path.isWellFormed());
    return isNarrow && about.length <= MOST_PATHSPECS ? about.map((path) => below(path, root)) : [];
  };
  const fields: Git["fields"] = async (args, about = [], options) =>
    decodePath(await git.bytes([...args, "--", ...pathspecs(about)], options))
      .split("\0")
      .filter(Boolean);
  const pairs = async (...args: string[]): Promise<[string, string][]> =>
    Array.from((await git.text(args)).matchAll(/^(\w+) (.*)$/gm), ([, tip = "", text = ""]) => [tip, text]);
  return {
    ...folders,
    run: (args, options) => git.bytes(args, options),
    fields,
    paths: async (...args) => (await fields(...args)).map((name) => join(root, name.replace(/\/$/, ""))),
    has: async (object) => Boolean(await answer("rev-parse", "--verify", "--quiet", `${object}^{object}`)),
    head: () => answer("rev-parse", "--verify", "--quiet", "HEAD"),
    branch: () => answer("symbolic-ref", "--quiet", "HEAD"),
    async refs() {
      const listed = await pairs("for-each-ref", "--format=%(objectname) %(refname)");
      return new Map(listed.filter(([, ref]) => ref !== "refs/stash").map(([tip, ref]) => [ref, tip]));
    },
    async stashes() {
      if (!(await answer("rev-parse", "--verify", "--quiet", "refs/stash"))) return [];
      const listed = await pairs("log", "--walk-reflogs", "--format=%H %gs", "refs/stash", "--");
      return listed.map(([tip, message]) => ({ tip, message }));
    },
  };
}

/** Finds the innermost repository around a path, always as the same object. */
export function gitFinder(caller: Caller, deadline: number): (path: string) => Git | undefined {
  const disk = openDisk();
  const byRoot = new Map<string, Git>();
  return remember((path: string) => {
    const folders = findGitFolders(caller, disk, path);
    if (folders && !byRoot.has(folders.root)) byRoot.set(folders.root, open(caller, folders, deadline));
    return folders && byRoot.get(folders.root);
  });
}
