import type { Moment } from "../judge/moment.ts";
import type { Note } from "../step.ts";
import type { Repository, TreeChange } from "./repository.ts";

/** The files that a pathspec picks. */
export interface Selection {
  /** Every match lies at or below one of these. */
  readonly scope: readonly string[];
  matches(path: string): boolean;
}

/** Which files that git does not track a step takes in. */
export type Reach = "tracked" | "untracked" | "ignored";

/** What an earlier git step did. Noting it costs nothing: it is worked out only if a later step depends on it. */
export type GitEvent =
  | { readonly kind: "stage"; readonly selection: Selection; readonly reach: Reach }
  | { readonly kind: "unstage"; readonly selection: Selection }
  /** `git rm --cached` */
  | { readonly kind: "untrack"; readonly selection: Selection }
  | { readonly kind: "rename"; readonly from: string; readonly to: string }
  /** Without a selection, the whole index. */
  | { readonly kind: "commit"; readonly selection?: Selection; readonly amend: boolean }
  /** A reset left files holding what only dropped commits held, old ones or ones of earlier steps. */
  | { readonly kind: "uncommit"; readonly changes: readonly TreeChange[]; readonly made: readonly GitEvent[] }
  /** Git overwrites or removes these files, and with `index` what is staged of them. */
  | { readonly kind: "discard"; readonly paths: readonly string[]; readonly index: boolean }
  /** A partial stash takes only some of the changes that it selects. */
  | {
      readonly kind: "stash";
      readonly selection: Selection;
      readonly reach: Reach;
      readonly keepIndex: boolean;
      readonly isPartial: boolean;
    }
  | { readonly kind: "unstash"; readonly position: number; readonly apply: boolean; readonly drop: boolean }
  /** Other files may be ignored from here on. */
  | { readonly kind: "ignore-rules" }
  /** Brings the commits of `revisions` into the present branch. */
  | { readonly kind: "merge"; readonly revisions: readonly string[] }
  | { readonly kind: "fetch" }
  /** Makes, moves or, without a revision, deletes a ref. `HEAD` stands for the present branch. */
  | { readonly kind: "point"; readonly ref: string; readonly revision?: string; readonly ifAbsent?: boolean }
  | { readonly kind: "switch"; readonly revision: string; readonly detach?: boolean };

export interface GitNote extends Note {
  readonly event: GitEvent;
  /** How many paths earlier steps had touched by then. */
  readonly touched: number;
}

export interface Recalled extends Omit<GitNote, "topic"> {
  readonly sure: boolean;
}

const topicOf = (repository: Repository): string => `git ${repository.gitDir}`;

export function noteEvent(repository: Repository, { history, files }: Moment, event: GitEvent): void {
  const note: GitNote = { topic: topicOf(repository), event, touched: files.touched().size };
  history.add(note);
}

export const recallEvents = (repository: Repository, { history }: Moment): Recalled[] =>
  history.recall(topicOf(repository)).map(({ note, sure }) => ({ ...(note as GitNote), sure }));
