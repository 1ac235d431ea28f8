import { join } from "node:path";
import * as bridge from "../../bridge/index.ts";
import { applyPatch, reviewPatch } from "../../bridge/patch.ts";
import { needsConfirming } from "../../guard/request.ts";
import { thisProcess, type Caller } from "../../store/caller.ts";
import { errorMessage } from "../../store/errors.ts";
import { findWorkspace } from "../../workspace/index.ts";
import { confirm } from "../confirm.ts";
import { EXIT } from "../exit-codes.ts";
import { oneLine, print, printable, printError, printJson, styled } from "../output.ts";
import { count } from "../wording.ts";
import { jobData, printJob, printJobLine, printPatch } from "./print.ts";

type Flags = Readonly<Partial<Record<"json" | "yes" | "confirm" | "run" | "background" | "all" | "follow", boolean>>>;

const show = (job: bridge.Job, { json }: Flags): void => (json ? printJson(jobData(job)) : printJob(job));

function follow(caller: Caller, id: string, stream: NodeJS.WriteStream): Promise<bridge.Job> {
  let from = 0;
  return bridge.waitForJob(caller, id, () => {
    const { text, end } = bridge.readJobLog(caller, id, from);
    stream.write(printable(text.replaceAll("\r\n", "\n")));
    from = end;
  });
}

export async function run(options: Flags & bridge.JobRequest): Promise<void> {
  const job = await bridge.prepareJob(thisProcess(), options);
  return options.run || options.background ? start(job.id, options) : show(job, options);
}

export async function start(id: string, flags: Flags): Promise<void> {
  const caller = thisProcess();
  const started = await bridge.startJob(caller, id, join(__dirname, "hook.js"));
  if (flags.background) return show(started, flags);
  const interrupt = (): void =>
    void bridge.cancelJob(caller, id).catch((error: unknown) => printError(errorMessage(error)));
  process.once("SIGINT", interrupt).once("SIGTERM", interrupt);
  const job = await (flags.json ? bridge.waitForJob(caller, id) : follow(caller, id, process.stderr));
  if (job.status !== "done" || job.oraclePassed === false) process.exitCode = EXIT.failure;
  result(id, flags);
}

export function status(id: string | undefined, flags: Flags): void {
  const caller = thisProcess();
  if (id !== undefined) return show(bridge.readJob(caller, id), flags);
  const jobs = bridge.listJobs(caller, flags.all ? "all" : [caller.cwd]);
  if (flags.json) return printJson(jobs.map(jobData));
  if (jobs.length === 0) print('No jobs here. "belay job run --help" shows how to prepare one.');
  jobs.forEach(printJobLine);
}

export async function log(id: string, flags: Flags): Promise<void> {
  const caller = thisProcess();
  if (flags.follow) return follow(caller, id, process.stdout).then(() => undefined);
  const job = bridge.readJob(caller, id);
  const { text } = bridge.readJobLog(caller, id);
  if (flags.json) printJson({ id, status: job.status, log: text });
  else print(text.replaceAll("\r\n", "\n").trimEnd() || `${id} is ${job.status}, and has no output.`);
}

export function result(id: string, flags: Flags): void {
  const caller = thisProcess();
  const found = bridge.readJobResult(caller, id);
  const job = bridge.readJob(caller, id);
  if (flags.json) return printJson({ ...jobData(job), result: found });
  const report = found.text
    .trim()
    .split(/\r?\n/)
    .map((line) => `| ${line}`);
  if (found.text.trim()) print(styled("dim", "The worker's own report, unchecked:"), `\n${report.join("\n")}\n`);
  if (found.patchPath) print(`${found.stat}Patch: ${oneLine(found.patchPath)}\n`);
  printJob(job);
}

export async function diff(id: string, { json }: Flags): Promise<void> {
  await printPatch(thisProcess(), await reviewPatch(thisProcess(), id), json);
}

export async function apply(id: string, flags: Flags): Promise<void> {
  const caller = thisProcess();
  const review = await reviewPatch(caller, id);
  if (!(flags.json && flags.yes)) await printPatch(caller, review, flags.json);
  const files = count(review.files.length, "file");
  await confirm(`Apply this to ${files}?`, flags);
  if (review.findings.some(needsConfirming)) {
    if (flags.yes && !flags.confirm)
      throw new Error("Nothing was applied: the patch changes a protected folder. Add --confirm to agree to that too.");
    await confirm("It changes a protected folder. Are you sure?", { yes: flags.confirm });
  }
  const snapshot = await applyPatch(caller, review);
  if (flags.json) printJson({ id, applied: review.files.map(({ name }) => name), snapshot });
  else
    print(`Applied to ${files}; nothing is staged or committed.`, snapshot ? ` To undo: belay undo ${snapshot}` : "");
}

export const cancel = async (id: string, flags: Flags): Promise<void> =>
  show(await bridge.cancelJob(thisProcess(), id), flags);

export async function cleanUp(id: string | undefined, flags: Flags): Promise<void> {
  const caller = thisProcess();
  const jobs = bridge.listJobs(caller, id === undefined ? [caller.cwd] : "all");
  const isSpent = (job: bridge.Job): boolean =>
    job.status !== "prepared" && job.status !== "running" && !bridge.hasPatchToReview(job);
  const ids = id === undefined ? jobs.filter(isSpent).map((job) => job.id) : [id];
  if (jobs.some((job) => job.id === id && bridge.hasPatchToReview(job))) {
    await confirm(`The patch of ${id} was never applied. Discard it?`, flags);
  }
  for (const each of ids) await bridge.cleanUpJob(caller, each);
  if (flags.json) printJson({ removed: ids });
  else print(ids.length > 0 ? `Removed ${ids.join(", ")}.` : "Nothing to clean up.");
}

export function agents({ json }: Flags): void {
  const caller = thisProcess();
  const found = bridge.listAgents(caller, findWorkspace(caller).roots[0] ?? caller.cwd);
  if (json) return printJson(found);
  for (const { id, installed } of found)
    print(oneLine(id).padEnd(12), installed ? "installed" : styled("dim", "not on the PATH"));
}
