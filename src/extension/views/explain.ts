import { readLog } from "../../store/audit/read.ts";
import type { LoggedFinding } from "../../store/audit/entry.ts";
import type { SheetFinding } from "../../webview/protocol.ts";
import type { Context } from "../context.ts";
import { markedCommand, sheetFinding, shortPath } from "../findings.ts";
import { confirmInPanel } from "../panel/confirm.ts";
import { agentName, counted, when } from "../wording.ts";
import { describeOutcome, mergeEntries, type ActivityEvent } from "./events.ts";

function loggedFinding(finding: LoggedFinding, roots: readonly string[]): SheetFinding {
  const { paths = [], count = 0 } = finding.lost ?? {};
  const items = paths.map((path) => ({ name: shortPath(path, roots), note: "" }));
  if (count > paths.length) items.push({ name: "…", note: `${counted(count - paths.length, "more file")}` });
  const loss = count > 0 ? { summary: `${counted(count, "file")} with no other copy`, items } : undefined;
  return { ...sheetFinding(finding, roots), loss };
}

/** Shows what the log holds on an event: the rules that applied, what was at stake, and the diffs. */
export async function explain({ caller, panel }: Context, listed: ActivityEvent): Promise<void> {
  // A filter or the end of a page may have left part of the request's story out.
  const related = listed.request ? (await readLog(caller, { request: listed.request })).entries : [];
  const event = mergeEntries(related)[0] ?? listed;
  const { agent, time, summary, note, findings = [], workspace, snapshot } = event;
  const roots = workspace ? [workspace] : [];
  const unasked = event.kind === "loss" && findings.length === 0;
  await confirmInPanel(panel, {
    title: describeOutcome(event).label,
    subtitle: `${agentName(agent)} · ${when(time)}`,
    command: markedCommand(summary, [], "Step"),
    quote: note ? { heading: "Note", text: note } : undefined,
    findings: findings.map((finding) => loggedFinding(finding, roots)),
    files: findings.flatMap(({ change }) =>
      change ? [{ name: shortPath(change.path, roots), note: "", load: () => change }] : [],
    ),
    assurance: snapshot
      ? {
          tone: "safe",
          text: `${unasked ? "No rule called for a question. " : ""}Belay took snapshot ${snapshot} first.`,
        }
      : undefined,
  });
}
