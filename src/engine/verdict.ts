export type Decision = "allow" | "ask" | "deny";

/** Why git or a build could not give a file back. */
export type FileState = "modified" | "staged" | "untracked" | "ignored" | "outside";

export interface LostFile {
  readonly path: string;
  readonly state: FileState;
  /** Lines that differ from the last commit, where known. */
  readonly lines?: number;
}

export interface LostCommits {
  readonly repository: string;
  /** What leads to them today: `refs/heads/spike`, `stash@{0}`, `HEAD`, or `.git` for a whole history. */
  readonly ref: string;
  readonly tip: string;
  readonly count: number;
  readonly subject: string;
}

/** The only copies that an effect would destroy. */
export interface Loss {
  readonly files: readonly LostFile[];
  readonly commits: readonly LostCommits[];
  /** Every file that is destroyed, including those that git can give back. */
  readonly fileCount: number;
  /** Counting stopped at a limit, so there is more than is listed. */
  readonly partial?: boolean;
}

/** A write as the person should see it. The texts are not redacted. */
export interface FileChange {
  readonly path: string;
  /** Absent for a new file. */
  readonly before?: string;
  /** Absent when the new text cannot be known. */
  readonly after?: string;
}

/** Offsets into the command as the agent gave it. */
export interface Span {
  readonly start: number;
  readonly end: number;
}

export interface Finding {
  readonly rule: string;
  readonly decision: "ask" | "deny";
  /** Why the rule exists, in plain words. */
  readonly reason: string;
  /** What happens in this case: "deletes ~/Documents". */
  readonly detail: string;
  /** A safer way, addressed to the agent. */
  readonly instead?: string;
  /** The scripts and runners that lead to the effect: `["npm run tidy", "scripts/wipe.sh:3"]`. */
  readonly route: readonly string[];
  readonly span?: Span;
  /** The path or remote resource concerned; a standing permission is tied to it. */
  readonly target?: string;
  readonly loss?: Loss;
  readonly change?: FileChange;
  /** `snapshot`: a local loss that a snapshot undoes. `none`: irreversible. `review`: not a loss as such. */
  readonly undo: "snapshot" | "none" | "review";
}

export interface RepositoryAtRisk {
  readonly root: string;
  /** The index is rewritten, so staged content must be kept. */
  readonly index: boolean;
  /** Refs that are moved or dropped, with the commit that each names now. A stash is `stash@{N}`. */
  readonly refs: readonly {
    readonly ref: string;
    readonly tip: string;
    /** The commit that a moved ref will name, where known. */
    readonly to?: string;
  }[];
}

/** What a snapshot must hold before the action runs, whatever the decision. */
export interface AtRisk {
  /** Files, links and whole folders that are destroyed or replaced. One that is absent now is to be absent again. */
  readonly paths: readonly string[];
  readonly repositories: readonly RepositoryAtRisk[];
  /** Some of it is held by neither git nor a build. */
  readonly onlyCopy: boolean;
}

export interface Verdict {
  readonly decision: Decision;
  /** Strictest first. Empty exactly when the decision is `allow`. */
  readonly findings: readonly Finding[];
  readonly atRisk?: AtRisk;
}
