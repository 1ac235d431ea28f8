import { statSync } from "node:fs";
import { resolve } from "node:path";
import type { Dialect } from "../engine/action.ts";
import type { Decision } from "../engine/verdict.ts";
import type { PolicyProblem } from "../policy/load.ts";
import type { Caller } from "../store/caller.ts";
import { unlessMissing } from "../store/errors.ts";
import { loadRedactor } from "../store/redact/redactor.ts";
import { findWorkspace } from "../workspace/index.ts";
import type { ShownFinding } from "./request.ts";
import { isUndoable, judgeIn, openScene } from "./scene.ts";
import { showFindings } from "./show.ts";

export interface CommandToCheck {
  readonly command: string;
  /** By default the caller's folder. */
  readonly cwd?: string;
  /** By default PowerShell on Windows and bash elsewhere. */
  readonly shell?: Dialect;
}

export interface Check {
  readonly decision: Decision;
  /** Redacted, strictest first. */
  readonly findings: readonly ShownFinding[];
  /** The redacted command that the findings' spans point into. Absent when there are none. */
  readonly command?: string;
  /** Belay would take a snapshot before the command runs. */
  readonly snapshot: boolean;
  /** The workspace's roots. */
  readonly roots: readonly string[];
  readonly problems: readonly PolicyProblem[];
}

/** What policy says of a command, leaving pauses and standing permissions aside. Runs nothing and writes nothing. */
export async function checkCommand(caller: Caller, { command, cwd = ".", shell }: CommandToCheck): Promise<Check> {
  const folder = resolve(caller.cwd, cwd);
  if (!unlessMissing(() => statSync(folder))?.isDirectory()) throw new Error(`${folder} is not a folder.`);
  const { roots } = findWorkspace({ ...caller, cwd: folder });
  const scene = await openScene(caller, folder, roots);
  const dialect = shell ?? (caller.platform === "win32" ? "powershell" : "bash");
  const verdict = await judgeIn(scene, [{ kind: "run", command, shell: dialect }]);
  const open = verdict.findings.filter((finding) => scene.policy.level !== "relaxed" || !isUndoable(finding, verdict));
  const decision = open[0]?.decision ?? "allow";
  const snapshot = decision !== "deny" && verdict.atRisk !== undefined;
  const check: Check = { decision, findings: [], snapshot, roots, problems: scene.problems };
  if (open.length === 0) return check;
  const redactor = await loadRedactor(caller, [...roots, folder]);
  return { ...check, findings: await showFindings(open, redactor, command), command: redactor.text(command) };
}
