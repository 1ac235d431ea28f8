// Findings that a team has accepted for CI. Only `belay scan --baseline` reads the file, so it grants no trust.
import { join } from "node:path";
import * as z from "zod/mini";
import { planChange, type PlannedChange } from "../store/changes.ts";
import { requireState } from "../store/state-file.ts";
import type { ScanReport } from "./model.ts";

const FORMAT = {
  version: 1,
  schema: z.object({ accepted: z.array(z.object({ file: z.string(), rule: z.string(), fingerprint: z.string() })) }),
};

export const defaultBaselinePath = (root: string): string => join(root, ".belay", "scan-baseline.json");

/** The accepted fingerprints. */
export function readBaseline(path: string): Set<string> {
  const baseline = requireState(path, FORMAT);
  if (!baseline) throw new Error(`${path} does not exist. Make it with "belay scan --write-baseline".`);
  return new Set(baseline.accepted.map(({ fingerprint }) => fingerprint));
}

export const withoutAccepted = (report: ScanReport, accepted: ReadonlySet<string>): ScanReport => ({
  ...report,
  files: report.files.map((file) => ({
    ...file,
    findings: file.findings.filter(({ fingerprint }) => !accepted.has(fingerprint)),
  })),
});

/** It quotes no text, and its order is fixed, so that it can be committed and its diffs read. */
export function planBaseline(path: string, { files }: ScanReport): PlannedChange | undefined {
  const accepted = files
    .flatMap(({ name, findings }) => findings.map(({ rule, fingerprint }) => ({ file: name, rule, fingerprint })))
    .sort((a, b) => (JSON.stringify(a) < JSON.stringify(b) ? -1 : 1));
  return planChange(path, () => `${JSON.stringify({ version: FORMAT.version, accepted }, undefined, 2)}\n`, 0o644);
}
