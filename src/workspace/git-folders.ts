import type { Repository } from "../engine/git/repository.ts";
import { absolute, fromNative, isRoot, join, parentOf } from "../engine/paths.ts";
import type { Caller } from "../store/caller.ts";
import { type Disk, realPath } from "./disk.ts";

export type GitFolders = Pick<Repository, "root" | "gitDir" | "commonDir">;

/** The repository that `dotGit` holds or, in a worktree or submodule, points to. */
export function readGitFolders(caller: Caller, disk: Disk, root: string, dotGit: string): GitFolders | undefined {
  const type = disk.type(dotGit);
  if (type === undefined) return undefined;
  const follow = (base: string, path: string): string =>
    realPath(caller, absolute(base, fromNative(path.trim(), caller.platform)));
  const pointer = type === "folder" ? undefined : /^gitdir: (.*)/.exec(disk.readText(dotGit) ?? "")?.[1];
  const gitDir = type === "folder" ? dotGit : follow(parentOf(dotGit), pointer ?? dotGit);
  if (disk.type(join(gitDir, "HEAD")) === undefined) return undefined;
  const shared = disk.readText(join(gitDir, "commondir"));
  return { root, gitDir, commonDir: shared === undefined ? gitDir : follow(gitDir, shared) };
}

/** The innermost repository around a real path. */
export function findGitFolders(caller: Caller, disk: Disk, path: string): GitFolders | undefined {
  for (let folder = path; ; folder = parentOf(folder)) {
    const found = disk.type(folder) === "folder" && readGitFolders(caller, disk, folder, join(folder, ".git"));
    if (found) return found;
    if (isRoot(folder)) return undefined;
  }
}
