import type { Caller } from "../store/caller.ts";
import { findWorkspace } from "../workspace/index.ts";

export function requireWorkspace(caller: Caller): string {
  const [root] = findWorkspace(caller).roots;
  if (root === undefined) throw new Error(`${caller.cwd} cannot be a workspace. Run this in a project's folder.`);
  return root;
}
