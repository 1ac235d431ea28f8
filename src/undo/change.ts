// What a restore does, as the person sees it.
import type { Stats } from "node:fs";
import { below, isWithin, parentOf } from "../engine/paths.ts";
import { foldersAbove, isCovered } from "./disk.ts";
import type { Entry, Snapshot } from "./format.ts";

export interface FileStep {
  readonly path: string;
  readonly action: "create" | "replace" | "remove" | "mode";
  /** The state that the path is to have. */
  readonly entry: Entry;
  /** What is there now. */
  readonly stats?: Stats;
}

export type GitStep = { readonly repository: string; readonly description: string } & (
  | { readonly kind: "index" }
  | { readonly kind: "branch"; readonly branch: string }
  /** Without a tip the ref is deleted. */
  | { readonly kind: "ref"; readonly ref: string; readonly tip?: string; readonly now?: string }
  /** Without a message the stash is dropped. */
  | { readonly kind: "stash"; readonly tip: string; readonly message?: string }
);

/** A path that cannot be restored. */
export interface Obstacle {
  readonly path: string;
  readonly reason: string;
}

export interface RestorePlan {
  readonly snapshot: Snapshot;
  /** The plan undoes the whole conversation that began with the snapshot. */
  readonly rewind: boolean;
  /** Sorted by path. */
  readonly files: readonly FileStep[];
  readonly git: readonly GitStep[];
  readonly obstacles: readonly Obstacle[];
}

export const isEmptyPlan = ({ files, git, obstacles }: RestorePlan): boolean =>
  files.length + git.length + obstacles.length === 0;

/** The steps that `isPicked` takes, and the folders that they need. */
export function pickSteps(steps: readonly FileStep[], isPicked: (path: string) => boolean): FileStep[] {
  const arriving = steps.filter(({ path, action }) => action !== "remove" && isPicked(path));
  const folders = new Set(arriving.map(({ path }) => parentOf(path)));
  const needed = new Set(folders.values().flatMap((folder) => [folder, ...foldersAbove(folder)]));
  return steps.filter(({ path, action }) => isPicked(path) || (needed.has(path) && action !== "mode"));
}

/** The plan for what lies at or below the paths, without its steps in git. */
export function narrowPlan(plan: RestorePlan, paths: Iterable<string>): RestorePlan {
  const chosen = new Set(paths);
  const isChosen = (path: string): boolean => isCovered(path, chosen);
  const obstacles = plan.obstacles.filter(({ path }) => isChosen(path));
  return { ...plan, files: pickSteps(plan.files, isChosen), git: [], obstacles };
}

export function titleOfPlan({ rewind, snapshot }: RestorePlan): string {
  if (rewind) return `Undo of conversation ${snapshot.conversation}`;
  if (snapshot.kind === "restore") return `Undo of undo ${snapshot.id}`;
  return snapshot.kind === "action" ? `Undo of ${snapshot.title}` : `Files from checkpoint ${snapshot.id}`;
}

const showMode = (mode: number): string => mode.toString(8).padStart(3, "0");

/** What happens to the path: "comes back", "is removed". */
export function describeStep({ action, entry, stats }: FileStep): string {
  if (action === "remove") return "is removed";
  if (action === "mode" && "mode" in entry) return `gets its mode back, ${showMode(entry.mode)}`;
  if (entry.type === "link") return `${action === "create" ? "comes back as" : "becomes"} a link to ${entry.target}`;
  if (action === "create") return "comes back";
  if (stats?.isSymbolicLink()) return "takes the place of a link";
  if (stats?.isDirectory()) return "takes the place of a folder and all in it";
  return entry.type === "folder" ? "takes the place of a file" : "gets its earlier content back";
}

/** Relative where the snapshot's workspace is one folder. A folder's name ends in a slash. */
export function nameOfStep({ snapshot }: RestorePlan, step: Partial<FileStep> & Pick<FileStep, "path">): string {
  const [root, ...others] = snapshot.workspace;
  const name = root && others.length === 0 && isWithin(step.path, root) ? below(step.path, root) || "." : step.path;
  const isFolder = step.action === "remove" ? step.stats?.isDirectory() : step.entry?.type === "folder";
  return isFolder ? `${name}/` : name;
}
