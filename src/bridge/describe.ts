import { counted } from "../engine/loss/describe.ts";
import type { Job } from "./record.ts";

/** "done, 3 files to review, oracle passed". */
export function describeJob({ status, changedFiles, appliedAt, oraclePassed }: Job): string {
  const patch = changedFiles
    ? `${counted(changedFiles, "file")} ${appliedAt ? "applied" : "to review"}`
    : changedFiles === 0 && "no changes";
  const oracle = oraclePassed !== undefined && `oracle ${oraclePassed ? "passed" : "failed"}`;
  return [status, patch, oracle].filter(Boolean).join(", ");
}
