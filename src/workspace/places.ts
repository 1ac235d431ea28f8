import { isRoot, isWithin } from "../engine/paths.ts";
import type { Places } from "../engine/situation.ts";
import { belayHome, type Caller, userHome } from "../store/caller.ts";
import { openDisk, realPath } from "./disk.ts";
import { findGitFolders } from "./git-folders.ts";

export interface Workspace {
  /** Real paths. Empty when only the home folder or a folder above it was on offer. */
  readonly roots: readonly string[];
  /** A real path that all worktrees of one repository share: its git folder, or else the first root. */
  readonly identity: string | undefined;
}

const POSIX_TEMP = [
  "/tmp",
  "/var/tmp",
  "/private/tmp",
  "/private/var/tmp",
  "/var/folders",
  "/private/var/folders",
  "/dev/shm",
];

const canBeWorkspace = (folder: string, home: string): boolean => !isRoot(folder) && !isWithin(home, folder);

function realRoots(caller: Caller, roots: readonly string[], home: string): string[] {
  return [...new Set(roots.map((root) => realPath(caller, root)))].filter((root) => canBeWorkspace(root, home));
}

/** The host's roots, else the git root around the caller's folder, else that folder. */
export function findWorkspace(caller: Caller, hostRoots: readonly string[] = []): Workspace {
  const home = realPath(caller, userHome(caller));
  const given = realRoots(caller, hostRoots, home);
  const start = given[0] ?? realPath(caller, caller.cwd);
  const found = findGitFolders(caller, openDisk(), start);
  const repository = found && canBeWorkspace(found.root, home) ? found : undefined;
  const roots = given.length > 0 ? given : [repository?.root ?? start].filter((root) => canBeWorkspace(root, home));
  return { roots, identity: repository?.commonDir ?? roots[0] };
}

export function findPlaces(caller: Caller, roots: readonly string[]): Places {
  const { env, platform } = caller;
  const home = realPath(caller, userHome(caller));
  const named = [env.TMPDIR, env.TEMP, env.TMP].flatMap((folder) => (folder ? [realPath(caller, folder)] : []));
  const temp = [...named.filter((folder) => !isRoot(folder)), ...(platform === "win32" ? [] : POSIX_TEMP)];
  return {
    home,
    belayHome: realPath(caller, belayHome(caller)),
    workspace: realRoots(caller, roots, home),
    temp: [...new Set(temp)].filter((folder) => folder !== home),
  };
}
