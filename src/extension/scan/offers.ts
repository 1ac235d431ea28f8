import type { ScannedFile, ScanRule } from "../../scan/model.ts";

/** What can be done about a flagged file. Each is the command `belay.NAME`. */
export const DECISIONS = {
  approveFile: "Approve",
  revertFile: "Revert",
  quarantineFile: "Quarantine",
  untrackFile: "Untrack and Ignore",
} as const;

export type FileDecision = keyof typeof DECISIONS;

const OF_PLACE: readonly ScanRule[] = ["tracked", "link"];

export function decisionsFor({ findings, revertible }: ScannedFile, isTrusted: boolean): FileDecision[] {
  const isTracked = findings.some(({ rule }) => OF_PLACE.includes(rule));
  const isAboutText = findings.some(({ rule }) => !OF_PLACE.includes(rule));
  const offered = {
    approveFile: isTrusted && isAboutText,
    revertFile: revertible,
    quarantineFile: true,
    untrackFile: isTracked,
  };
  return (Object.keys(DECISIONS) as FileDecision[]).filter((decision) => offered[decision]);
}
