import { chmodSync, mkdirSync, rmSync, statSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, dirname, isAbsolute, join } from "node:path";
import { stripVTControlCharacters } from "node:util";
import { systemShell } from "../guard/own-command.ts";
import { checkCommand } from "../guard/check.ts";
import { isRestricted } from "../guard/windows.ts";
import { recordEvent } from "../store/audit/record.ts";
import type { Caller } from "../store/caller.ts";
import { errorMessage, unlessMissing } from "../store/errors.ts";
import { realPath } from "../store/real-path.ts";
import { isSecretName } from "../store/redact/names.ts";
import { loadRedactor } from "../store/redact/redactor.ts";
import { runShell, type RunResult } from "../store/run.ts";
import { makeShadow } from "./copy.ts";
import { inside, placeInTree } from "./paths.ts";
import type { Regression } from "./regression.ts";
import { findTestFiles } from "./test-files.ts";

const OUTPUT_SHOWN = 8000;

/** A `PlannedChange` is one. */
export interface ShadowChange {
  /** In the working tree: absolute, or from its root. */
  readonly path: string;
  /** Absent for a file that is removed. */
  readonly after?: string | Uint8Array;
  /** For a file that is created. */
  readonly mode?: number;
}

export interface ShadowRequest {
  readonly root: string;
  /** Names the change in the log. */
  readonly title: string;
  readonly changes: readonly ShadowChange[];
  readonly regression: Regression;
  readonly signal?: AbortSignal;
}

export interface ShadowResult {
  /** Only `passed` lets a change land. `not-run`: the guard objects to the command, or no copy could be made. */
  readonly outcome: "passed" | "failed" | "timed-out" | "stopped" | "not-run";
  /** One redacted sentence. */
  readonly summary: string;
  /** The end of what the command printed, redacted. It is not to be trusted. */
  readonly output: string;
  /** The changed files that are tests or say how tests run. Show them beside a pass. */
  readonly testFiles: readonly string[];
  readonly durationMs: number;
}

type Ending = Pick<ShadowResult, "outcome" | "summary"> & { readonly output?: string };

const STOPPED: Ending = { outcome: "stopped", summary: "The test was stopped." };

/** The change has not been approved yet, so it gets no secrets, and no variable leads it back to the real files. */
function environmentFor({ env }: Caller, root: string, copy: string): Record<string, string> {
  const moved = (part: string): string => {
    const steps = isAbsolute(part) ? inside(root, part) : undefined;
    return steps === undefined ? part : join(copy, steps);
  };
  const kept = Object.entries(env).flatMap(([name, value]) =>
    value === undefined || isSecretName(name) || /^(?:GIT_(?!CONFIG_)|SSH_AUTH_SOCK$)/i.test(name)
      ? []
      : [[name, value.split(delimiter).map(moved).join(delimiter)] as const],
  );
  return { ...Object.fromEntries(kept), PWD: copy, BELAY_SHADOW: "1" };
}

function applyTo(copy: string, { path, after, mode = 0o644 }: ShadowChange): void {
  const target = join(copy, placeInTree(copy, path));
  const keptMode = unlessMissing(() => statSync(target).mode) ?? mode;
  rmSync(target, { force: true });
  if (after === undefined) return;
  mkdirSync(dirname(target), { recursive: true });
  writeFileSync(target, after);
  chmodSync(target, keptMode);
}

function endingOf({ ending, exitCode, output }: RunResult, { command, timeoutSeconds }: Regression): Ending {
  if (ending === "aborted") return { ...STOPPED, output };
  if (ending === "not-started") return { outcome: "not-run", summary: output };
  if (ending === "timed-out") {
    return { outcome: "timed-out", summary: `"${command}" did not end within ${timeoutSeconds} s.`, output };
  }
  if (exitCode === 0) return { outcome: "passed", summary: `"${command}" passed.`, output };
  const how = exitCode === null ? "was killed" : `failed with exit code ${exitCode}`;
  return { outcome: "failed", summary: `"${command}" ${how}.`, output };
}

async function runInCopy(caller: Caller, { root, changes, regression, signal }: ShadowRequest): Promise<Ending> {
  if (isRestricted(caller, root)) throw new Error("the folder is open in Restricted Mode");
  const { command, timeoutSeconds } = regression;
  await using shadow = await makeShadow(caller, root, caller.env.TMPDIR || tmpdir(), signal);
  for (const change of changes) applyTo(shadow.root, change);
  // Judged with the change in place, which may have altered what the command runs.
  const shell = systemShell(caller);
  const [objection] = (await checkCommand(caller, { command, cwd: shadow.root, shell })).findings;
  if (objection)
    throw new Error(`"${command}" ${[...objection.route, objection.detail].join(" → ")} [${objection.rule}]`);
  const env = environmentFor(caller, root, shadow.root);
  const run = await runShell(command, { cwd: shadow.root, env, timeoutMs: timeoutSeconds * 1000, signal });
  return endingOf(run, regression);
}

/**
 * Applies the changes to a copy of the working tree and runs the regression command there. It writes nothing in the
 * real tree, whatever the outcome. Throws for a change that lies outside it.
 */
export async function shadowTest(caller: Caller, request: ShadowRequest): Promise<ShadowResult> {
  const started = performance.now();
  const root = realPath(request.root);
  const changes = request.changes.map((change) => ({ ...change, path: placeInTree(root, change.path) }));
  const ending = await runInCopy(caller, { ...request, root, changes }).catch((error: unknown): Ending => {
    const summary = `The test was not run: ${errorMessage(error).replace(/\.$/, "")}.`;
    return request.signal?.aborted ? STOPPED : { outcome: "not-run", summary };
  });
  const redactor = await loadRedactor(caller, [root]);
  const { outcome, summary, output = "" } = ending;
  await recordEvent(caller, {
    kind: "evolve",
    outcome: outcome === "passed" ? "done" : "failed",
    summary: `Shadow test: ${request.title}`,
    workspace: root,
    note: summary,
  });
  return {
    outcome,
    summary: redactor.text(summary),
    output: redactor.text(stripVTControlCharacters(output)).slice(-OUTPUT_SHOWN),
    testFiles: findTestFiles(
      changes.map(({ path }) => path),
      request.regression.command,
    ),
    durationMs: Math.round(performance.now() - started),
  };
}
