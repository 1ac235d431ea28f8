import { relative } from "node:path";
import { quote } from "../../engine/tasks/task.ts";
import * as mcp from "../../mcp-sync/index.ts";
import type { Caller } from "../../store/caller.ts";
import { EXIT } from "../exit-codes.ts";
import { oneLine, print, printDiff, printError, printJson, styled } from "../output.ts";
import { thisPackage } from "../owner.ts";
import { count } from "../wording.ts";
import { confirmChanges, diffText } from "./changes.ts";
import { callerOf, type Options, targetsOf } from "./options.ts";

const COLOURS = { new: "green", same: "dim", conflict: "yellow", "not-portable": "red" } as const;

type TargetReport = Awaited<ReturnType<typeof reportTarget>>;

async function reportTarget(
  { target, problem, file, steps, change }: mcp.TargetPlan,
  { redactor }: mcp.SyncPlan,
  options: Options,
) {
  const result = change ?? (file && { ...file, before: file.text, after: file.text, parts: [] });
  return {
    target: target.id,
    name: target.name,
    path: target.path,
    problem,
    servers: steps.map(({ name, status, action, notes, wrappable }) => ({ name, status, action, notes, wrappable })),
    diff: change && (await diffText(change, redactor)),
    result: options.print && result ? mcp.previewResult(result, redactor) : undefined,
  };
}

function printServers({ file, servers, leaks }: mcp.SyncPlan): void {
  print(styled("bold", `${count(servers.length, "server")} in ${oneLine(file.path)}`));
  for (const server of servers) {
    const approval = server.approval ? `  (${mcp.APPROVAL_WORDS[server.approval]})` : "";
    print("  ", styled("bold", oneLine(server.name)), styled("dim", approval));
    if (server.launch) print("    ", oneLine(server.launch));
    for (const caution of mcp.cautionsOf(server)) print("    ", styled("yellow", oneLine(caution)));
  }
  for (const { line, message } of leaks) print("  ", styled("red", `Line ${line}: ${oneLine(message)}`));
  if (leaks.some(({ variable }) => variable))
    print(`  \`belay mcp fix --source ${oneLine(quote(relative(".", file.path)))}\` makes that change.`);
}

function printTarget({ name, path, problem, servers, diff, result }: TargetReport): void {
  print("\n", styled("bold", name), "  ", oneLine(path));
  if (problem) print("  ", styled("red", "Its file cannot be read."));
  for (const step of servers) {
    print("  ", styled(COLOURS[step.status], mcp.describeStep(step).padEnd(20)), oneLine(step.name));
    for (const note of step.notes) print(" ".repeat(22), styled("dim", oneLine(note)));
  }
  if (result !== undefined) print(result.replaceAll("\r\n", "\n").trimEnd());
  else if (diff) printDiff(diff);
}

function printAdvice(plan: mcp.SyncPlan, { apply }: Options): void {
  const steps = plan.targets.flatMap((target) => target.steps);
  const isKept = ({ status, action }: mcp.Step): boolean => status === "conflict" && action === "none";
  const hasChanges = mcp.changesOf(plan).length > 0;
  print();
  if (steps.some(isKept)) print("A conflicting server is kept. --force replaces it, and --server picks which.");
  if (steps.some(({ wrappable }) => wrappable))
    print("--wrap starts a local server through `belay mcp run`, which fills in its references at launch.");
  if (plan.refusals.length > 0) return;
  if (!hasChanges) print("There is nothing to change.");
  else if (!apply) print("Nothing was changed. Add --apply to make these changes.");
}

async function run(
  caller: Caller,
  request: Pick<mcp.SyncRequest, "source" | "targets">,
  options: Options,
): Promise<void> {
  const { server: servers, force, wrap, apply, json } = options;
  const plan = await mcp.planSync(caller, {
    ...request,
    servers,
    force,
    wrap,
    wrapper: mcp.wrapperOf(caller, thisPackage()),
  });
  const targets = await Promise.all(plan.targets.map((target) => reportTarget(target, plan, options)));
  const { refusals, leaks, redactor } = plan;
  if (!json) {
    printServers(plan);
    targets.forEach(printTarget);
    printAdvice(plan, options);
  }
  for (const refusal of refusals)
    printError(`${apply ? "Nothing was changed" : "This cannot be applied"}: ${oneLine(refusal)}`);
  if (apply ? refusals.length > 0 : targets.some(({ problem }) => problem)) process.exitCode = EXIT.failure;
  const applied = apply === true && refusals.length === 0;
  const changes = mcp.changesOf(plan);
  if (applied && changes.length > 0) {
    await confirmChanges(
      `Approve these servers and change ${count(changes.length, "file")}?`,
      changes,
      redactor,
      options,
    );
  }
  const backup = applied ? await mcp.applySync(caller, plan) : undefined;
  if (json)
    printJson({ source: plan.file.path, servers: plan.servers, leaks, targets, refusals, applied, backup: backup?.id });
  else if (backup) print(`Changed ${count(changes.length, "file")}. \`belay mcp restore ${backup.id}\` takes it back.`);
}

export function sync(options: Options): Promise<void> {
  const caller = callerOf(options);
  const targets = targetsOf(caller, options.target ?? ["suite"]);
  return run(caller, { source: mcp.locateSource(caller, options.source), targets }, options);
}

export function importServers(from: string, options: Options): Promise<void> {
  const caller = callerOf(options);
  return run(
    caller,
    { source: mcp.locateSource(caller, from), targets: [mcp.locateSource(caller, options.source)] },
    options,
  );
}
