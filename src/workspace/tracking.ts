// Whether a file came with a repository, or will leave with it.
import { dirname } from "node:path";
import { absolute, below, fromNative, isRoot, join, nameOf, parentOf } from "../engine/paths.ts";
import { foldPath } from "../engine/policy/path-pattern.ts";
import { remember } from "../engine/remember.ts";
import type { Caller } from "../store/caller.ts";
import { errorMessage } from "../store/errors.ts";
import { openDisk, realPath } from "./disk.ts";
import { openGit } from "./git.ts";

/** Only `untracked` may earn anything. A folder that is in no repository is `untracked`. */
export type Tracking =
  | { readonly state: "untracked" }
  /** `entry` is what the index of `repository` holds: the file, or a link or submodule on the way to it. */
  | { readonly state: "tracked"; readonly repository: string; readonly entry: string }
  | { readonly state: "unknown"; readonly problem: string };

export type Tracker = (path: string) => Promise<Tracking>;

const MAX_LINKS = 40;

/** Remembers git's answers, so open one for each job. */
export function openTracker(caller: Caller): Tracker {
  const disk = openDisk();
  const fold = (path: string): string => foldPath(path, caller.platform);

  /** By the first name of the paths, which spares listing a large repository. */
  const indexOf = remember((root: string) =>
    remember(async (top: string) => {
      // Git ignores the case of ASCII letters only.
      const scope = /^[ -~]+$/.test(top) ? [`:(literal,icase)${top}`] : [];
      const git = openGit(caller, { root, gitDir: join(root, ".git") });
      const listing = await git.text(["ls-files", "-z", "--", ...scope], { env: { GIT_LITERAL_PATHSPECS: "0" } });
      return new Set(fold(listing).split("\0"));
    }),
  );

  /** Innermost first. Git passes over an empty `.git` folder, which sandboxes leave behind. */
  const repositoriesAround: (folder: string) => readonly string[] = remember((folder: string) => {
    const type = disk.type(join(folder, ".git"));
    const isRepository = type === "folder" ? disk.list(join(folder, ".git")).length > 0 : type !== undefined;
    return [...(isRepository ? [folder] : []), ...(isRoot(folder) ? [] : repositoriesAround(parentOf(folder)))];
  });

  /** Every link that is followed to reach the path, each by the place where it really lies. */
  function linksTo(path: string, found: string[] = []): string[] {
    if (isRoot(path)) return found;
    linksTo(parentOf(path), found);
    if (disk.type(path) !== "link") return found;
    const link = join(realPath(caller, parentOf(path)), nameOf(path));
    if (found.push(link) > MAX_LINKS) throw new Error("it leads through too many links");
    return linksTo(absolute(parentOf(link), fromNative(disk.readLink(link) ?? "", caller.platform)), found);
  }

  async function lookUp(path: string): Promise<Tracking | undefined> {
    const repositories = repositoriesAround(parentOf(path));
    for (const repository of repositories) {
      const name = below(path, repository);
      const index = await indexOf(repository)(name.split("/")[0] ?? "");
      // A folder in the index is a submodule. One that is checked out has answered for itself already.
      for (let entry = name; entry !== "."; entry = repository === repositories[0] ? dirname(entry) : ".") {
        if (index.has(fold(entry))) return { state: "tracked", repository, entry };
      }
    }
    return undefined;
  }

  return async (path) => {
    try {
      const whole = absolute(fromNative(caller.cwd, caller.platform), fromNative(path, caller.platform));
      for (const place of [...linksTo(whole), realPath(caller, whole)]) {
        const tracked = await lookUp(place);
        if (tracked) return tracked;
      }
      return { state: "untracked" };
    } catch (error) {
      return { state: "unknown", problem: errorMessage(error) };
    }
  };
}

/** Give the path as agents open it, without following its links first. Never rejects. */
export const trackingOf = (caller: Caller, path: string): Promise<Tracking> => openTracker(caller)(path);
