import { join } from "node:path";
import { belayHome, type Caller } from "../store/caller.ts";
import { sha256 } from "../store/hash.ts";
import { realPath } from "../store/real-path.ts";
import type { Progress } from "./progress.ts";

export const TOOLKIT = ".agents";
export const PROVIDERS = "Plugins";
export const DEFAULT_OUTPUT = "dist/antigravity-plugin";
/** In a managed folder: its manifest, reports and incoming copies. */
export const BOOKKEEPING = ".ag-kit";
export const BACKUPS = ".ag-kit-backups";

/** What Antigravity allows in a plugin's name. */
export const PLUGIN_NAME = /^\w[\w-]{0,63}$/;

export interface Site {
  readonly caller: Caller;
  /** The workspace's real path. */
  readonly root: string;
  readonly progress?: Progress;
}

export function checkedName(name: string): string {
  if (PLUGIN_NAME.test(name)) return name;
  throw new Error(`${JSON.stringify(name.slice(0, 80))} is not a plugin's name: use letters, digits, "_" and "-".`);
}

/** From the workspace's root. Without a plugin, the toolkit itself. */
export const folderOf = (plugin?: string): string =>
  plugin === undefined ? TOOLKIT : `${TOOLKIT}/plugins/${checkedName(plugin)}`;

/** The path in the workspace, when no link on the way would send a write elsewhere. */
export function plainPath(root: string, name: string): string {
  const path = join(root, name);
  if (realPath(path).toLowerCase() === path.toLowerCase()) return path;
  throw new Error(`${name} leads to ${realPath(path)} through a link, and Belay does not write through one.`);
}

/** What Belay itself keeps about this workspace's plugins. */
export const statePath = ({ caller, root }: Site, ...names: readonly string[]): string =>
  join(belayHome(caller), "plugins", sha256(root), ...names);
