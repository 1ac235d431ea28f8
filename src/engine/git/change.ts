import { nameOf } from "../paths.ts";
import type { FileState } from "../verdict.ts";
import type { Reach, Selection } from "./notes.ts";
import type { PathStatus, Status } from "./repository.ts";

export interface Change extends PathStatus {
  /** Where the content is on the real disk, if an earlier step renames it. */
  readonly origin?: string;
  /** Only earlier steps of this action made it differ. */
  readonly fresh?: boolean;
}

/** Why the file on disk would be a loss; undefined if a commit holds the same. */
export function stateOf({ working, index }: PathStatus): FileState | undefined {
  if (working === "absent") return undefined;
  if (working === "same") return index === "staged" ? "staged" : undefined;
  return working;
}

export const isTracked = ({ working }: PathStatus): boolean => working !== "untracked" && working !== "ignored";

export const isIgnoreFile = (path: string): boolean => nameOf(path) === ".gitignore" || path.endsWith("/info/exclude");

export const isReached = (change: Change, reach: Reach): boolean =>
  !change.hidden &&
  (isTracked(change) || reach === "ignored" || (reach === "untracked" && change.working === "untracked"));

export const changesIn = (status: Status<Change>, selection: Selection): Change[] =>
  [...new Set(selection.scope.flatMap((path) => status.within(path)))].filter(({ path }) => selection.matches(path));
