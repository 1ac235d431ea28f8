import { resolve } from "node:path";
import { InvalidArgumentError, type Command } from "commander";
import { DEFAULT_ITERATIONS, DEFAULT_TIMEOUT_SECONDS } from "../../loop/file.ts";
import { findLoopFolder } from "../../loop/place.ts";
import { thisProcess, type Caller } from "../../store/caller.ts";
import { realPath } from "../../store/real-path.ts";
import { confirm } from "../confirm.ts";
import { printField, printFindings } from "../findings.ts";
import { oneLine, print, printJson, styled } from "../output.ts";
import { examples, jsonOption, yesOption } from "../usage.ts";
import { requireWorkspace } from "../workspace.ts";

interface Options {
  readonly json?: boolean;
}

interface StartOptions extends Options {
  readonly oracle: string;
  readonly goal?: string;
  readonly maxIterations: number;
  readonly timeout: number;
  readonly cwd?: string;
  readonly yes?: boolean;
}

function parseCount(text: string): number {
  if (/^\d{1,9}$/.test(text) && Number(text) > 0) return Number(text);
  throw new InvalidArgumentError("Give a whole number, 1 or more.");
}

function parseOracle(text: string): string {
  if (text.trim()) return text;
  throw new InvalidArgumentError("Give a command.");
}

function loopFolder(caller: Caller): string {
  const root = requireWorkspace(caller);
  return findLoopFolder(caller.cwd, [root]) ?? root;
}

async function status({ json }: Options, folder = loopFolder(thisProcess())): Promise<void> {
  const found = await (await import("../../loop/status.ts")).loopStatus(thisProcess(), folder);
  if (json) return printJson({ folder, ...found });
  print(styled("bold", found.summary));
  if (found.cure) print(found.cure);
  printField("Oracle", found.oracle);
  printField("Goal", found.goal);
  if (found.output) print("\n", styled("dim", "The end of its last output:"), "\n", found.output);
}

async function start(options: StartOptions): Promise<void> {
  const { planLoop, startLoop } = await import("../../loop/control.ts");
  const caller = thisProcess();
  const folder = options.cwd === undefined ? requireWorkspace(caller) : realPath(resolve(caller.cwd, options.cwd));
  const plan = await planLoop(caller, folder, { ...options, timeoutSeconds: options.timeout });
  if (!options.json) {
    printField("Oracle", plan.oracle);
    printField("Folder", folder);
    printField("Budget", `${options.maxIterations} iterations, ${options.timeout} s for each run`);
    if (plan.replaces) print("This replaces the loop file that is there.");
    printFindings(plan.findings, plan.roots);
  }
  if (plan.findings.length === 0) await confirm(`Run ${oneLine(plan.oracle)} whenever an agent stops?`, options);
  await startLoop(caller, plan);
  if (options.json) await status(options, folder);
  else print("The loop has started. The oracle runs when an agent next stops.");
}

async function stop({ json }: Options): Promise<void> {
  const caller = thisProcess();
  const stopped = await (await import("../../loop/control.ts")).stopLoop(caller, loopFolder(caller));
  if (json) printJson({ stopped });
  else print(stopped ? "The loop has been stopped." : "There is no verification loop here.");
}

export function addLoopCommand(program: Command): void {
  const loop = program
    .command("loop")
    .description("send an agent back to work until a command passes")
    .addHelpText("after", examples('belay loop start --oracle "npm test"', "belay loop status", "belay loop stop"));
  loop
    .command("start")
    .description("write .agent/loop.json and approve its oracle")
    .requiredOption("--oracle <command>", "runs whenever an agent stops; exit code 0 ends the loop", parseOracle)
    .option("--goal <text>", "told to the agent with each failure")
    .option("--max-iterations <count>", "how often an agent may be sent back", parseCount, DEFAULT_ITERATIONS)
    .option("--timeout <seconds>", "for each run of the oracle", parseCount, DEFAULT_TIMEOUT_SECONDS)
    .option("--cwd <folder>", "the loop's folder, by default the workspace's root")
    .addOption(yesOption())
    .addOption(jsonOption())
    .action(start);
  loop
    .command("stop")
    .description("end the loop, and an oracle that is running")
    .addOption(yesOption().hideHelp())
    .addOption(jsonOption())
    .action(stop);
  loop
    .command("status")
    .description("show the progress, or why the oracle does not run")
    .addOption(jsonOption())
    .action((options: Options) => status(options));
}
