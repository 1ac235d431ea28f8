// Runs the approved checks on one file.
import { readFileSync, statSync } from "node:fs";
import { relative, sep } from "node:path";
import picomatch from "picomatch";
import { clearToRun, commandEnvironment } from "../guard/own-command.ts";
import type { Caller } from "../store/caller.ts";
import { errorMessage, unlessMissing } from "../store/errors.ts";
import { readableOutput } from "../store/program-output.ts";
import { liesIn, realPath } from "../store/real-path.ts";
import type { Redactor } from "../store/redact/redactor.ts";
import { runProgram, runShell, type RunOptions, type RunResult } from "../store/run.ts";
import { Surroundings } from "./project.ts";
import { TOOL_IDS, type Settings, type ToolId } from "./settings.ts";
import { TOOLS, type Step } from "./tools.ts";

/** Not the project's own code, or files whose approval a formatter would void. */
const LEFT_ALONE = /(?:^|\/)(?:\.git|node_modules|\.venv|\.agents?|\.belay)\//i;
const MOST_MIB = 16;

export interface Outcome {
  readonly tool: string;
  /** `unchecked`: the tool is missing, ran out of time, or failed. That says nothing about the file. */
  readonly status: "clean" | "findings" | "unchecked";
  /** Redacted. */
  readonly text: string;
}

export interface FileReport {
  /** Relative to the root, with forward slashes. */
  readonly file: string;
  readonly rewritten: boolean;
  readonly outcomes: readonly Outcome[];
}

export interface Checker {
  readonly caller: Caller;
  readonly root: string;
  readonly settings: Settings;
  readonly redactor: Redactor;
  /** For all checks together, on the `performance.now()` clock. */
  readonly deadline: number;
}

type Result = Omit<Outcome, "tool">;

const unchecked = (text: string): Result => ({ status: "unchecked", text });

function optionsFor({ caller, settings, deadline }: Checker, file: string, cwd: string): RunOptions {
  const timeoutMs = Math.min(settings.timeoutSeconds * 1000, deadline - performance.now());
  const env = { ...commandEnvironment(caller), BELAY_FILE: file, NO_COLOR: "1" };
  return { cwd, env, timeoutMs, signal: timeoutMs > 0 ? undefined : AbortSignal.abort() };
}

function resultOf({ ending, exitCode, output, stdout, durationMs }: RunResult, step: Omit<Step, "args">): Result {
  if (ending === "aborted") return unchecked("there was no time left to run it");
  if (ending === "timed-out") return unchecked(`it timed out after ${Math.round(durationMs / 1000)} s`);
  if (ending === "not-started") return unchecked(output);
  if (exitCode === 0)
    return step.speaksOnlyOfFindings && stdout.trim()
      ? { status: "findings", text: stdout }
      : { status: "clean", text: "" };
  if (exitCode === step.findingsCode)
    return { status: "findings", text: output.trim() || `It failed with exit code ${exitCode}.` };
  return unchecked(`${exitCode === null ? "it was killed" : `it failed with exit code ${exitCode}`}\n${output}`);
}

async function runTool(checker: Checker, id: ToolId, file: string): Promise<Result[]> {
  const { caller, root, settings } = checker;
  const around = new Surroundings(caller, root, file);
  const plan = TOOLS[id].plan({ file, root, around, fix: settings.fix });
  if (typeof plan !== "object") return plan ? [unchecked(plan)] : [];
  const program = plan.programs.map((name) => around.program(name)).find(Boolean);
  if (!program) return [unchecked(`${plan.programs[0]} is not installed in the project or on PATH`)];
  const results: Result[] = [];
  for (const step of plan.steps) {
    const run = await runProgram(program, step.args, optionsFor(checker, file, plan.cwd));
    results.push(resultOf(run, step));
    if (run.ending !== "exited") break;
  }
  const objections = results.filter(({ status }) => status !== "clean");
  return objections.length > 0 ? objections : results.slice(0, 1);
}

async function runCommand(checker: Checker, template: string, file: string): Promise<Result[]> {
  const { caller, root } = checker;
  // By way of a variable, so that no file name is ever read as shell text.
  const line = template.replace(/(["']?)\{file\}\1/g, () =>
    caller.platform === "win32" ? '"%BELAY_FILE%"' : '"$BELAY_FILE"',
  );
  const objection = await clearToRun({ ...caller, env: optionsFor(checker, file, root).env }, root, line);
  if (objection !== undefined) return [unchecked(`the guard does not let it through: ${objection}`)];
  const run = await runShell(line, optionsFor(checker, file, root));
  // A shell's codes for a program that it cannot find or start.
  const isMissing = run.exitCode === null || [126, 127, 9009].includes(run.exitCode);
  return [resultOf(run, { findingsCode: isMissing ? undefined : (run.exitCode ?? undefined) })];
}

/** As in .gitignore, a glob without a slash matches at any depth. */
const matches = (globs: string | readonly string[], name: string): boolean =>
  [globs]
    .flat()
    .some((glob) => picomatch.isMatch(name, glob, { dot: true, nocase: true, basename: !glob.includes("/") }));

/** Undefined for what is not a file of this project. The root is a real path. */
export async function checkFile(checker: Checker, path: string): Promise<FileReport | undefined> {
  const { root, settings, redactor } = checker;
  const file = realPath(path);
  const name = relative(root, file).replaceAll(sep, "/");
  const stats = unlessMissing(() => statSync(file));
  if (!liesIn(root, file) || LEFT_ALONE.test(name) || !stats?.isFile()) return undefined;

  const tools = TOOL_IDS.filter((id) => settings.tools.includes(id) && TOOLS[id].files.test(name));
  const commands = settings.commands.filter(({ files }) => matches(files, name));
  const checks = [
    ...tools.map((id) => ({ tool: TOOLS[id].name, run: () => runTool(checker, id, file) })),
    ...commands.map(({ run }) => ({ tool: redactor.text(run), run: () => runCommand(checker, run, file) })),
  ];
  if (checks.length === 0 || stats.size > MOST_MIB * 2 ** 20) {
    const outcomes = checks.map(({ tool }) => ({ tool, ...unchecked(`the file is larger than ${MOST_MIB} MiB`) }));
    return { file: name, rewritten: false, outcomes };
  }

  const before = readFileSync(file);
  const outcomes: Outcome[] = [];
  for (const { tool, run } of checks) {
    for (const { status, text } of await run().catch((error: unknown) => [unchecked(errorMessage(error))])) {
      outcomes.push({
        tool,
        status,
        text: readableOutput(text.replaceAll(root + sep, ""), redactor).replace(/^\n+/, ""),
      });
    }
  }
  return { file: name, rewritten: !unlessMissing(() => readFileSync(file))?.equals(before), outcomes };
}
