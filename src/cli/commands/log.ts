import { resolve } from "node:path";
import { InvalidArgumentError, Option, type Command } from "commander";
import { fromNative } from "../../engine/paths.ts";
import { readAllowCounts } from "../../store/audit/allows.ts";
import { AUDIT_KINDS, AUDIT_OUTCOMES, type AuditEntry, type LoggedFinding } from "../../store/audit/entry.ts";
import { readLog, type LogQuery } from "../../store/audit/read.ts";
import { verifyLog } from "../../store/audit/verify.ts";
import { thisProcess, type Caller } from "../../store/caller.ts";
import { formatDiff } from "../../store/diff/diff.ts";
import { realPath } from "../../store/real-path.ts";
import { EXIT } from "../exit-codes.ts";
import { oneLine, print, printDiff, printJson, styled } from "../output.ts";
import { examples, jsonOption } from "../usage.ts";
import { count, localTime } from "../wording.ts";

interface LogOptions extends Omit<LogQuery, "text"> {
  readonly grep?: string;
  readonly details?: boolean;
  readonly verify?: boolean;
  readonly json?: boolean;
}

const DEFAULT_LIMIT = 50;
const SUMMARY_WIDTH = 160;
const UNIT_MS: Readonly<Record<string, number>> = { m: 60_000, h: 3_600_000, d: 86_400_000 };

function parseCount(text: string): number {
  if (!/^[1-9]\d*$/.test(text)) throw new InvalidArgumentError("Give a whole number above 0.");
  return Number(text);
}

function parseSince(text: string): Date {
  const [, amount, unit = ""] = /^(\d{1,6})([mhd])$/.exec(text) ?? [];
  if (amount) return new Date(Date.now() - Number(amount) * (UNIT_MS[unit] ?? 0));
  // With a time of day, a date is read in the local zone, as the listing shows it.
  const date = new Date(/^\d{4}-\d\d-\d\d$/.test(text) ? `${text}T00:00` : text);
  if (/^\d{4}-\d\d-\d\d/.test(text) && !Number.isNaN(date.getTime())) return date;
  throw new InvalidArgumentError("Give an age such as 30m, 12h or 7d, or a date such as 2027-01-31.");
}

function printField(label: string, text: string | undefined): void {
  if (text) print(styled("dim", `    ${label}: `), oneLine(text));
}

function printFinding({ rule, route, detail, reason, instead, lost, change }: LoggedFinding): void {
  printField(rule, [...route, detail].join(" → "));
  printField("why", reason);
  printField("instead", instead);
  const unlisted = lost ? lost.count - lost.paths.length : 0;
  printField("at stake", lost && lost.paths.join(", ") + (unlisted > 0 ? ` and ${unlisted} more` : ""));
  if (change && change.diff.hunks.length > 0) printDiff(formatDiff(change.diff).join("\n"));
}

function printEntry(entry: AuditEntry, details: boolean | undefined): void {
  const summary = oneLine(entry.summary);
  print(
    styled("dim", `${entry.seq}  ${localTime(entry.time)}  `),
    styled(entry.outcome === "denied" || entry.outcome === "failed" ? "red" : "bold", `${entry.kind} ${entry.outcome}`),
    styled("cyan", [entry.agent, entry.rule].map((label) => (label ? `  ${oneLine(label)}` : "")).join("")),
    `  ${details || summary.length <= SUMMARY_WIDTH ? summary : `${summary.slice(0, SUMMARY_WIDTH)}…`}`,
  );
  if (!details) return;
  printField("workspace", entry.workspace);
  printField("conversation", entry.conversation);
  printField("note", entry.note);
  printField("undo", entry.snapshot && `belay undo ${entry.snapshot}`);
  printField("backup", entry.backup);
  entry.findings?.forEach(printFinding);
}

async function list(caller: Caller, { grep, details, json, ...filters }: LogOptions): Promise<void> {
  const workspace = filters.workspace && fromNative(realPath(resolve(caller.cwd, filters.workspace)), caller.platform);
  const { entries, next } = await readLog(caller, { ...filters, workspace, text: grep });
  const allowed = readAllowCounts(caller).filter(({ agent }) => agent === (filters.agent ?? agent));
  if (json) return printJson({ entries, next, allowed });
  for (const entry of entries) printEntry(entry, details);
  if (entries.length === 0) print("No entries.");
  if (next) print(styled("dim", `For older entries, add --before ${next}.`));
  const total = allowed.reduce((sum, day) => sum + day.count, 0);
  if (total > 0)
    print(styled("dim", `${count(total, "call", "calls")} passed without an entry since ${allowed[0]?.day}.`));
}

async function verify(caller: Caller, { json }: LogOptions): Promise<void> {
  const report = await verifyLog(caller);
  const ok = report.problems.length === 0;
  if (!ok) process.exitCode = EXIT.failure;
  if (json) return printJson({ ok, ...report });
  for (const { message } of report.problems) print(message);
  if (!ok)
    return print(styled("red", `The log is not intact: ${count(report.problems.length, "problem", "problems")}.`));
  print(`The log is intact: ${count(report.entries, "entry", "entries")}.`);
  if (report.hash) print(styled("dim", `Newest hash: ${report.hash}`));
}

export function addLogCommand(program: Command): void {
  program
    .command("log")
    .description("list what Belay asked, refused and changed, newest first")
    .option("--verify", "check that no entry of the whole log was edited, removed or cut off")
    .option("--agent <host>", "only this agent, such as claude-code")
    .addOption(new Option("--kind <kind>", "only this kind of entry").choices(AUDIT_KINDS))
    .addOption(new Option("--outcome <outcome>", "only this outcome").choices(AUDIT_OUTCOMES))
    .option("--rule <id>", "only this rule")
    .option("--workspace <folder>", "only this workspace")
    .option("--conversation <id>", "only this conversation")
    .option("--grep <text>", "only entries that hold this text, in any letter case")
    .option("--since <when>", "only from this age or date on: 30m, 12h, 7d, 2027-01-31", parseSince)
    .option("--before <number>", "only entries older than this one", parseCount)
    .option("-n, --limit <count>", "how many entries to list", parseCount, DEFAULT_LIMIT)
    .option("--details", "also show findings, notes and diffs")
    .addOption(jsonOption())
    .addHelpText("after", examples("belay log --outcome denied --since 12h --details", "belay log --verify"))
    .action((options: LogOptions) => (options.verify ? verify : list)(thisProcess(), options));
}
