import { isRoot, parentOf } from "../paths.ts";

/** How a path differs between the last commit, the index and the disk. */
export interface PathStatus {
  readonly path: string;
  /** The disk against the index. */
  readonly working: "same" | "modified" | "absent" | "untracked" | "ignored";
  /** The index against the last commit. `staged` is new content; `rearranged` a deletion, rename or change of mode. */
  readonly index: "same" | "staged" | "rearranged" | "conflict";
  readonly committed: boolean;
  /** An ignored folder or a nested repository, whose files git does not list. */
  readonly folder?: boolean;
  /** Edited, but marked so that git does not see it. No commit or stash takes it in. */
  readonly hidden?: boolean;
  /** Marked skip-worktree, so git leaves the file alone. */
  readonly skipped?: boolean;
}

export interface Status<Entry extends PathStatus = PathStatus> {
  at(path: string): Entry | undefined;
  /** At or below the path. */
  within(path: string): Entry[];
}

/** The path's own status, or that of the folder which git lists in its place. */
export function statusCovering<Entry extends PathStatus>(
  status: Pick<Status<Entry>, "at">,
  path: string,
): Entry | undefined {
  for (let at = path; !isRoot(at); at = parentOf(at)) {
    const found = status.at(at);
    if (found && (at === path || found.folder)) return found;
  }
  return undefined;
}

/** What git puts before a short name to find its ref, in the order that it tries them. */
export const REF_PREFIXES = ["", "refs/", "refs/tags/", "refs/heads/", "refs/remotes/"];

export interface Index {
  has(path: string): boolean;
  /** At or below the path. */
  within(path: string): string[];
  count(path: string): number;
  readonly submodules: readonly string[];
  /** Files marked assume-unchanged. */
  readonly assumed: readonly string[];
}

export interface TreeChange {
  readonly path: string;
  readonly kind: "added" | "deleted" | "modified";
}

export interface Commit {
  readonly id: string;
  readonly subject: string;
}

/** Keys as git prints them, with section and name in lower case. */
export type GitConfig = ReadonlyMap<string, readonly string[]>;

/** One working tree. Questions only read, run no program that the repository configures, and reject when git fails. */
export interface Repository {
  readonly root: string;
  readonly gitDir: string;
  /** Shared by all worktrees of the repository. */
  readonly commonDir: string;
  /** Covers at least the paths in `scope`. Untracked and ignored paths are sure to be there only with `others`. */
  status(scope: readonly string[], others: boolean): Promise<Status>;
  /** Covers at least the paths in `scope`. */
  index(scope: readonly string[]): Promise<Index>;
  /** Lines by which each file differs from the last commit. Binary files are left out. */
  changedLines(paths: readonly string[]): Promise<ReadonlyMap<string, number>>;
  /** What `git clean` with these options and pathspecs would remove when started in `folder`. */
  cleanable(folder: string, options: readonly string[], pathspecs: readonly string[]): Promise<readonly string[]>;
  /** Without `from`, every file of `to` counts as added. */
  compare(from: string | undefined, to: string): Promise<readonly TreeChange[]>;
  /** The full name of the branch that is checked out; undefined when HEAD is detached. */
  branch(): Promise<string | undefined>;
  /** The object that a revision names, with tags peeled. */
  resolve(revision: string): Promise<string | undefined>;
  /** Every ref but the stash and symbolic ones, by full name. */
  refs(): Promise<ReadonlyMap<string, string>>;
  /** Newest first. */
  stashes(): Promise<readonly Commit[]>;
  /** The commits that lead to any of `tips` and to none of `kept`, newest first. */
  commitsOnlyIn(tips: readonly string[], kept: readonly string[]): Promise<readonly Commit[]>;
  /** The short name of the branch that the remote's HEAD names, if the repository knows it. */
  defaultBranch(remote: string): Promise<string | undefined>;
  config(): Promise<GitConfig>;
}
