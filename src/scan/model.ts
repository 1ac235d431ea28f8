import type { Decision } from "../engine/verdict.ts";
import type { ShownFinding } from "../guard/request.ts";
import type { Position } from "./text/lines.ts";

export const SCAN_RULES = {
  untrusted: "Memory, a handoff or a loop file that you have not approved",
  changed: "A file that changed without your review",
  plugin: "An installed plugin that is no longer as you approved it",
  tracked: "A file that should be local is tracked in git",
  runs: "A command or server that starts by itself",
  setting: "A setting that widens what agents may do",
  unsafe: "Text that tells an agent to drop safety",
  leak: "Text that tells an agent to send data out",
  hidden: "Characters that an agent reads and you do not see",
  secret: "A secret in a file that agents read",
  link: "A link that leads out of the workspace",
  unreadable: "Something that could not be examined",
} as const;

export type ScanRule = keyof typeof SCAN_RULES;

export const SEVERITIES = ["error", "warning", "note"] as const;
export type Severity = (typeof SEVERITIES)[number];

export interface ScanFinding {
  readonly rule: ScanRule;
  readonly severity: Severity;
  /** On one line, with secrets masked and hidden characters spelled out. */
  readonly message: string;
  readonly start: Position;
  readonly end: Position;
  /** Stays the same when the finding only moves, and differs when what it is about does. */
  readonly fingerprint: string;
}

/** A command that a file starts, and what the engine makes of it. */
export interface Run {
  /** "SessionStart hook" */
  readonly trigger: string;
  /** Redacted. */
  readonly command: string;
  readonly decision: Decision;
  readonly findings: readonly ShownFinding[];
}

export type FileKind = "instructions" | "memory" | "loop" | "settings" | "editor";

export interface ScannedFile {
  /** Below the root, with forward slashes and no link followed. */
  readonly name: string;
  readonly kind: FileKind;
  /** Worst first. Empty for a file that needs no attention. */
  readonly findings: readonly ScanFinding[];
  readonly runs: readonly Run[];
  readonly approved: boolean;
  /** Its present text is the person's own edit, which raises no notice. */
  readonly own: boolean;
  /** It is flagged, and has an earlier text to go back to. */
  readonly revertible: boolean;
}

export interface ScanReport {
  /** A real path. */
  readonly root: string;
  /** Worst first, then by name. */
  readonly files: readonly ScannedFile[];
}

export const flaggedFiles = ({ files }: ScanReport): ScannedFile[] =>
  files.filter(({ findings }) => findings.length > 0);

/** For sorting: the worst is lowest, and none at all comes last. */
export const rankOf = (finding: Pick<ScanFinding, "severity"> | undefined): number =>
  finding ? SEVERITIES.indexOf(finding.severity) : SEVERITIES.length;
