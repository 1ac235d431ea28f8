import { resolve } from "node:path";
import type { Answer, EditEvent } from "../hosts/protocol.ts";
import type { Caller } from "../store/caller.ts";
import { liesIn, realPath } from "../store/real-path.ts";
import { loadRedactor } from "../store/redact/redactor.ts";
import { checkFile, type FileReport } from "./check.ts";
import { park } from "./parked.ts";
import { SETTINGS_FILE } from "./place.ts";
import { describeReports, forAgent, hasProblems } from "./report.ts";
import { readAfterEdit, type Settings } from "./settings.ts";

/** One after another: two tools must never rewrite a file at once. */
export async function checkFiles(
  caller: Caller,
  root: string,
  settings: Settings,
  paths: readonly string[],
  deadline = Infinity,
): Promise<FileReport[]> {
  const checker = { caller, root: realPath(root), settings, deadline, redactor: await loadRedactor(caller, [root]) };
  const reports: FileReport[] = [];
  for (const path of new Set(paths.map(realPath))) {
    const report = await checkFile(checker, path);
    if (report) reports.push(report);
  }
  return reports;
}

/** `roots` are those of the conversation that have settings. */
export async function answerEdit(
  caller: Caller,
  event: EditEvent,
  roots: readonly string[],
  deadline: number,
): Promise<Answer> {
  const { id, cwd = roots[0] ?? "" } = event.conversation;
  let paths = event.paths.map((path) => resolve(cwd, path));
  const said: string[] = [];
  // Where one root lies in another, a file belongs to the inner one.
  for (const root of roots.toSorted((one, other) => other.length - one.length)) {
    const own = paths.filter((path) => liesIn(root, path));
    const afterEdit = readAfterEdit(caller, root);
    if (own.length === 0 || afterEdit.state === "off") continue;
    paths = paths.filter((path) => !own.includes(path));
    if (afterEdit.state === "on") {
      const reports = await checkFiles(caller, root, afterEdit.settings, own, deadline);
      said.push(describeReports(reports));
      if (event.isHeard) continue;
      for (const report of reports) {
        park(caller, id, resolve(root, report.file), hasProblems(report) ? describeReports([report]) : "");
      }
    } else {
      const text = `No check was run. ${afterEdit.why} Tell the person, who can approve it with "belay after-edit on".`;
      said.push(text);
      if (!event.isHeard) park(caller, id, resolve(root, SETTINGS_FILE), text);
    }
  }
  const findings = said.filter(Boolean).join("\n");
  return event.isHeard && findings ? { kind: "context", text: forAgent(findings) } : { kind: "pass" };
}
