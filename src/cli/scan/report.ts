import { randomUUID } from "node:crypto";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { defaultBaselinePath, planBaseline, readBaseline, withoutAccepted } from "../../scan/baseline.ts";
import { flaggedFiles, type ScannedFile, type ScanReport } from "../../scan/model.ts";
import { toSarif } from "../../scan/sarif.ts";
import { scanFolder } from "../../scan/scan.ts";
import type { Caller } from "../../store/caller.ts";
import { applyChanges } from "../../store/changes.ts";
import { visibleLine } from "../../store/hidden-text.ts";
import { confirm } from "../confirm.ts";
import { EXIT } from "../exit-codes.ts";
import { findingData } from "../findings.ts";
import { print, printJson, styled } from "../output.ts";
import { count } from "../wording.ts";

export interface ReportOptions {
  readonly json?: boolean;
  readonly sarif?: boolean;
  readonly yes?: boolean;
  /** `true` stands for the usual place. */
  readonly baseline?: string | true;
  readonly writeBaseline?: string | true;
}

const COLOURS = { error: "red", warning: "yellow", note: "cyan" } as const;

export function printFile({ name, findings }: ScannedFile): void {
  print(styled("bold", visibleLine(name)));
  for (const { start, severity, message, rule } of findings) {
    const place = styled("dim", `  ${start.line}:${start.column}`.padEnd(9));
    print(place, " ", styled(COLOURS[severity], severity.padEnd(8)), message, styled("dim", `  [${rule}]`));
  }
}

export const fileData = ({ name, kind, approved, findings, runs }: ScannedFile): object => ({
  file: name,
  kind,
  approved,
  findings,
  runs: runs.map((run) => ({ ...run, findings: run.findings.map(findingData) })),
});

const findingCount = ({ files }: ScanReport): number => files.reduce((sum, { findings }) => sum + findings.length, 0);

function printReport(report: ScanReport, accepted: number): void {
  const flagged = flaggedFiles(report);
  for (const file of flagged) {
    printFile(file);
    print();
  }
  const result =
    flagged.length > 0
      ? `${count(findingCount(report), "finding")} in ${count(flagged.length, "file")}`
      : "Nothing flagged";
  print(
    `${result}; ${count(report.files.length, "file")} examined.`,
    accepted > 0 ? ` The baseline accepts ${accepted} more.` : "",
  );
  if (flagged.length > 0)
    print(styled("dim", 'Next: "belay scan review FILE", then approve, revert, quarantine or untrack.'));
}

/** A baseline must mean the same on every machine, so this one's approvals and policy are left out. */
const withoutState = (caller: Caller): Caller => ({
  ...caller,
  env: { ...caller.env, BELAY_HOME: join(tmpdir(), randomUUID()) },
});

export async function report(caller: Caller, folder: string, options: ReportOptions): Promise<void> {
  const named = options.writeBaseline ?? options.baseline;
  const whole = await scanFolder(named ? withoutState(caller) : caller, folder);
  const path = typeof named === "string" ? resolve(caller.cwd, named) : defaultBaselinePath(whole.root);
  if (options.writeBaseline) return writeBaseline(caller, path, whole, options);
  const open = named ? withoutAccepted(whole, readBaseline(path)) : whole;
  const accepted = findingCount(whole) - findingCount(open);
  if (findingCount(open) > 0) process.exitCode = EXIT.failure;
  if (options.sarif) return printJson(toSarif(open));
  if (options.json)
    return printJson({ root: open.root, flagged: findingCount(open), accepted, files: open.files.map(fileData) });
  printReport(open, accepted);
}

async function writeBaseline(caller: Caller, path: string, whole: ScanReport, options: ReportOptions): Promise<void> {
  const change = planBaseline(path, whole);
  const amount = count(findingCount(whole), "finding");
  if (change) {
    if (!options.json) for (const file of flaggedFiles(whole)) printFile(file);
    await confirm(`Accept ${amount} for CI?`, options);
    await applyChanges(caller, "Wrote the scan's baseline", [change]);
  }
  if (options.json) printJson({ path, accepted: findingCount(whole) });
  else print(`${visibleLine(path)} accepts ${amount}. It quiets "belay scan --baseline" and approves nothing.`);
}
