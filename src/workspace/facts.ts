import type { Facts } from "../engine/facts.ts";
import type { Repository } from "../engine/git/repository.ts";
import { once, remember } from "../engine/remember.ts";
import type { Caller } from "../store/caller.ts";
import { openDisk } from "./disk.ts";
import { findGitFolders, type GitFolders, readGitFolders } from "./git-folders.ts";
import { openGit } from "./git.ts";
import { historyQuestions } from "./history-questions.ts";
import { treeQuestions } from "./tree-questions.ts";

/** Facts for one verdict: each is looked up when first asked for, and kept. Git is stopped at the deadline. */
export function diskFacts(caller: Caller, deadline?: number): Facts {
  const disk = openDisk();
  const repositories = new Map<string, Repository>();

  function open(folders: GitFolders | undefined): Repository | undefined {
    if (!folders) return undefined;
    const key = `${folders.root}\0${folders.gitDir}`;
    const known = repositories.get(key);
    if (known) return known;
    const git = openGit(caller, folders, deadline);
    const repository = {
      ...folders,
      ...treeQuestions(git, disk, folders.root),
      ...historyQuestions(git, disk, folders),
      config: () => git.config(),
    };
    repositories.set(key, repository);
    return repository;
  }

  const around = remember((path: string) => open(findGitFolders(caller, disk, path)));
  return {
    ...disk,
    repository: (path, gitDir) =>
      gitDir === undefined ? around(path) : open(readGitFolders(caller, disk, path, gitDir)),
    gitConfig: once(() => openGit(caller, { root: "/" }, deadline).config()),
  };
}
