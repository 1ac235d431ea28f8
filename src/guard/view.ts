import { isWithin } from "../engine/paths.ts";
import type { Caller } from "../store/caller.ts";
import { findWorkspace, realPath } from "../workspace/index.ts";

/** A window's folders as the system spells them, or every workspace. */
export type Folders = readonly string[] | "all";

/** The same, in the terms that requests use. */
export type View = "all" | { readonly roots: readonly string[]; readonly projects: readonly string[] };

/** Where a call is made. */
export interface Site {
  readonly roots: readonly string[];
  readonly project: string;
  readonly cwd: string;
}

export function viewOf(caller: Caller, folders: Folders): View {
  if (folders === "all") return folders;
  const roots = folders.map((folder) => realPath(caller, folder));
  return { roots, projects: roots.flatMap((cwd) => findWorkspace({ ...caller, cwd }).identity ?? []) };
}

export function concerns(view: View, { roots, project, cwd }: Site): boolean {
  if (view === "all" || view.projects.includes(project)) return true;
  return view.roots.some(
    (folder) => isWithin(cwd, folder) || roots.some((root) => isWithin(root, folder) || isWithin(folder, root)),
  );
}
