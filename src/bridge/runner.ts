// The process that owns one job. It is no child of a window or a terminal, and only it ends the worker.
import { existsSync, lstatSync, mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { systemShell } from "../guard/own-command.ts";
import { log } from "../guard/log.ts";
import { judgeIn } from "../guard/scene.ts";
import { showFindings } from "../guard/show.ts";
import { stopsWorker, workerScene } from "../guard/worker.ts";
import { HOOK_SEEN, jobFile, writeTerms, type JobTerms } from "../manifest/job-terms.ts";
import { belayHome, type Caller } from "../store/caller.ts";
import { errorMessage, unlessMissing } from "../store/errors.ts";
import { writePrivate } from "../store/private-files.ts";
import { loadRedactor, type Redactor } from "../store/redact/redactor.ts";
import { runProgram, runShell, type RunResult } from "../store/run.ts";
import { finalAnswer, openLog, type JobLog } from "./log.ts";
import { isWriteMode } from "./modes.ts";
import { OUTPUT_FILE, planJob, refusal, screenOracle, type Plan } from "./plan.ts";
import { changeJob, FILES, readJob, requireSealed, type Job } from "./record.ts";
import { launcherOf, launcherText } from "./supply-hook.ts";
import { environmentFor } from "./vendor-config.ts";
import { changesSince, createWorktree, presentTree, scratchOf } from "./worktree.ts";

const PULSE_MS = 250;
const ORACLE_MS = 600_000;

/** A second fence, for a push from a program that the guard cannot read. */
const NO_PUSH = {
  GIT_CONFIG_COUNT: "1",
  GIT_CONFIG_KEY_0: "url.belay-refuses-push://.pushInsteadOf",
  GIT_CONFIG_VALUE_0: "",
  GIT_TERMINAL_PROMPT: "0",
};

interface Run {
  readonly caller: Caller;
  readonly job: Job;
  readonly signal: AbortSignal;
  readonly redactor: Redactor;
  readonly output: JobLog;
}

const tempIn = ({ scratch }: JobTerms): Record<string, string> => ({ TMPDIR: scratch, TEMP: scratch, TMP: scratch });

/** Gives what takes the planted files away again. */
function plant({ supply }: Plan, root: string): () => void {
  const paths = Object.entries(supply.planted ?? {}).map(([name, text]) => {
    const path = join(root, name);
    if ([dirname(path), path].some((each) => lstatSync(each, { throwIfNoEntry: false })?.isSymbolicLink())) {
      throw new Error(`Belay's hook cannot be supplied, because ${name} is reached through a link.`);
    }
    const before = unlessMissing(() => readFileSync(path));
    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(path, text);
    return { path, before };
  });
  return () => {
    for (const { path, before } of paths) {
      rmSync(path, { force: true });
      if (before) unlessMissing(() => writeFileSync(path, before));
    }
  };
}

async function runWorker(
  { caller, job, signal, redactor, output }: Run,
  plan: Plan,
  terms: JobTerms,
): Promise<RunResult> {
  const { adapter, args, input, supply } = plan;
  const own = { BELAY_HOME: belayHome(caller), BELAY_JOB: job.id };
  const env = { ...environmentFor(caller, adapter), ...tempIn(terms), ...NO_PUSH, ...supply.env, ...own };
  const unplant = plant(plan, terms.worktree);
  const limits = { timeoutMs: job.minutes * 60_000, signal };
  const result = await runProgram(adapter.bin, args, {
    cwd: terms.worktree,
    env,
    input,
    ...limits,
    onOutput: (chunk, stream) => output.write(chunk, stream),
  });
  unplant();
  const file = jobFile(caller, job.id, OUTPUT_FILE);
  const written = adapter.outputVia === "file" ? unlessMissing(() => readFileSync(file, "utf8")) : undefined;
  rmSync(file, { force: true });
  writePrivate(jobFile(caller, job.id, FILES.result), redactor.text(written ?? finalAnswer(result.stdout)));
  return result;
}

/** The worker may have rewritten the scripts that the oracle starts, so those are held to the worker's manifest. */
async function runOracle(
  { caller, signal, redactor, output }: Run,
  command: string,
  terms: JobTerms,
): Promise<Partial<Job>> {
  const env = { ...environmentFor(caller), ...tempIn(terms), CI: "1" };
  try {
    await screenOracle(caller, command, terms.worktree);
    const scene = await workerScene({ ...caller, env: { ...env, BELAY_HOME: belayHome(caller) } }, terms);
    const { findings } = await judgeIn(scene, [{ kind: "run", command, shell: systemShell(caller) }]);
    const inScripts = findings.filter(
      (finding) => finding.route.length > 0 && finding.rule !== "manifest.read" && stopsWorker(finding),
    );
    if (inScripts.length > 0) throw refusal("the oracle", await showFindings(inScripts, redactor, undefined));
  } catch (error) {
    return { oraclePassed: false, problem: errorMessage(error) };
  }
  output.say(`Oracle: ${command}`);
  const result = await runShell(command, {
    cwd: terms.worktree,
    env,
    timeoutMs: ORACLE_MS,
    signal,
    onOutput: (chunk, stream) => output.write(chunk, stream),
  });
  return {
    oraclePassed: result.exitCode === 0,
    ...(result.ending === "timed-out" && { problem: "The oracle ran out of its ten minutes." }),
  };
}

function failureOf({ ending, exitCode }: RunResult, { minutes }: Job, { adapter }: Plan): string | undefined {
  if (ending === "not-started") return `${adapter.bin} could not be started. Is it installed, and on the PATH?`;
  if (ending === "timed-out") return `It was ended at its time limit of ${minutes} min.`;
  return exitCode === 0
    ? undefined
    : `The worker ended with ${exitCode === null ? "a signal" : `exit code ${exitCode}`}. Its log may say why.`;
}

async function work(run: Run, hookProgram: string): Promise<Partial<Job>> {
  const { caller, job, output } = run;
  const { id, project, oracle } = job;
  const plan = await planJob(caller, requireSealed(caller, job));
  const worktree = await createWorktree(caller, id, project);
  const base = await presentTree(caller, worktree);
  const terms = { project, worktree: worktree.root, scratch: scratchOf(caller, id), writes: isWriteMode(job.mode) };
  writeTerms(caller, id, terms);
  const files = { ...plan.supply.files, [launcherOf(caller, id)]: launcherText(caller, id, hookProgram) };
  for (const [path, text] of Object.entries(files)) writePrivate(path, text);

  output.say(`Started ${job.agent} in ${worktree.root}`);
  const result = await runWorker(run, plan, terms);
  const ended: Partial<Job> = { exitCode: result.exitCode ?? undefined };
  if (terms.writes) {
    const { patch, stat, count } = await changesSince(caller, worktree, base);
    writePrivate(jobFile(caller, id, FILES.patch), patch);
    writePrivate(jobFile(caller, id, FILES.stat), run.redactor.text(stat));
    ended.changedFiles = count;
  }
  const failure = failureOf(result, job, plan);
  if (failure) return { ...ended, status: "failed", problem: failure };
  const checked = oracle === undefined ? {} : await runOracle(run, oracle, terms);
  const isUnguarded = !existsSync(jobFile(caller, id, HOOK_SEEN));
  const warning =
    isUnguarded &&
    `Belay's hook never fired, so the worker's steps were not checked${plan.obstacle ? `: ${plan.obstacle}` : ""}.`;
  return {
    ...ended,
    ...checked,
    status: "done",
    problem: [warning, checked.problem].filter(Boolean).join("\n") || undefined,
  };
}

/** Runs a job that `startJob` has marked as running. */
export async function runJob(caller: Caller, id: string, hookProgram: string): Promise<void> {
  const job = readJob(caller, id);
  if (job.status !== "running") throw new Error(`${id} was not started.`);
  writeFileSync(jobFile(caller, id, "claimed"), "", { flag: "wx", mode: 0o600 });
  const stop = new AbortController();
  const pulse = setInterval(() => {
    if (existsSync(jobFile(caller, id, FILES.cancel)) || !existsSync(jobFile(caller, id))) stop.abort();
    unlessMissing(() => writeFileSync(jobFile(caller, id, FILES.pulse), ""));
  }, PULSE_MS);
  for (const signal of ["SIGTERM", "SIGINT"]) process.once(signal, () => stop.abort());

  const redactor = await loadRedactor(caller, [job.project]);
  const output = openLog(caller, id, redactor);
  const outcome = await work({ caller, job, signal: stop.signal, redactor, output }, hookProgram).catch(
    (error: unknown): Partial<Job> => ({ status: "failed", problem: errorMessage(error) }),
  );
  const status = stop.signal.aborted ? "cancelled" : (outcome.status ?? "failed");
  const problem = status === "cancelled" ? undefined : outcome.problem && redactor.text(outcome.problem);
  output.say([`Job ${status}.`, problem].filter(Boolean).join(" "));
  const summary = `Job ${status}: ${job.task} (${id})`;
  await log(caller, {
    kind: "job",
    outcome: status === "done" ? "done" : "failed",
    summary,
    note: problem,
    workspace: job.project,
  });
  await changeJob(caller, id, () => ({ ...outcome, status, problem, endedAt: new Date().toISOString() }));
  clearInterval(pulse);
  rmSync(jobFile(caller, id, FILES.pulse), { force: true });
}
