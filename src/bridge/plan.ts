// Builds a job's command from its order, and passes all of it through the guard. Done to prepare, and again to start.
import { findProgram } from "../engine/programs/index.ts";
import { programName } from "../engine/programs/names.ts";
import { systemShell } from "../guard/own-command.ts";
import { checkCommand } from "../guard/check.ts";
import { judgeIn, openScene } from "../guard/scene.ts";
import { showFindings } from "../guard/show.ts";
import type { ShownFinding } from "../guard/request.ts";
import { isRestricted } from "../guard/windows.ts";
import { switchOf } from "../manifest/access.ts";
import { jobFile } from "../manifest/job-terms.ts";
import { quoteForSh } from "../setup/commands.ts";
import type { Caller } from "../store/caller.ts";
import { loadRedactor } from "../store/redact/redactor.ts";
import { findAdapter, type Adapter } from "./adapters.ts";
import { isWriteMode } from "./modes.ts";
import type { Order } from "./record.ts";
import { promptFor } from "./report.ts";
import { supplyHook, type Supply } from "./supply-hook.ts";
import { hookObstacle } from "./vendor-config.ts";

export interface Plan {
  readonly adapter: Adapter;
  readonly args: readonly string[];
  readonly input: string | undefined;
  readonly supply: Supply;
  /** Why the hook will not fire. Only the person's own read job goes ahead with one. */
  readonly obstacle: string | undefined;
}

export const OUTPUT_FILE = "last-message.txt";

const WORDS_OF_A_COMMAND = 12;

export const commandLine = (argv: readonly string[]): string =>
  argv.map((word) => (/^[\w@%+=:,./-]+$/.test(word) ? word : quoteForSh(word))).join(" ");

export function refusal(what: string, findings: readonly ShownFinding[], hint = ""): Error {
  const lines = findings.map(
    ({ route, detail, reason, rule }) => `- ${[...route, detail].join(" → ")}. ${reason} [${rule}]`,
  );
  return new Error([`The guard refused ${what}.${hint}`, ...lines].join("\n"));
}

/** Prose is no script, so it is also tried from each word that names a program, and within its quotes. */
function commandsIn(task: string, isProgram: (name: string) => boolean): Set<string> {
  const pieces = [...task.split("\n"), ...task.split(/[`"“”\n]|[.,;!?](?=\s|$)|(?<!\w)'|'(?!\w)/)];
  const tails = pieces.flatMap((piece) => {
    const words = piece.trim().split(/\s+/);
    return words.flatMap((word, at) =>
      isProgram(programName(word)) ? words.slice(at, at + WORDS_OF_A_COMMAND).join(" ") : [],
    );
  });
  return new Set([task, ...task.split("\n"), ...tails]);
}

async function screenTask(caller: Caller, { task, project }: Order): Promise<void> {
  const scene = await openScene(caller, project, [project]);
  const isProgram = (name: string): boolean =>
    findProgram(name) !== undefined || scene.policy.commandRules(name).length > 0;
  for (const command of commandsIn(task, isProgram)) {
    const { findings } = await judgeIn(scene, [{ kind: "run", command, shell: "bash" }]);
    const denied = findings.filter(({ decision }) => decision === "deny");
    if (denied.length === 0) continue;
    throw refusal(
      "a command in the task",
      await showFindings(denied, await loadRedactor(caller, [project]), undefined),
    );
  }
}

/** Nobody is there to be asked when it runs, so an ask refuses it too. */
export async function screenOracle(caller: Caller, command: string, cwd: string): Promise<void> {
  const { findings } = await checkCommand(caller, {
    command,
    cwd,
    shell: systemShell(caller),
  });
  if (findings.length > 0) throw refusal("the oracle", findings);
}

function checkCircumstances(caller: Caller, { mode, project, oracle }: Order): void {
  if (caller.env.BELAY_JOB) throw new Error("A job's worker cannot hand out jobs.");
  if (isRestricted(caller, project)) throw new Error(`${project} is open in Restricted Mode. Trust the folder first.`);
  if (!isWriteMode(mode) && oracle !== undefined) {
    throw new Error(`A ${mode} job gives no shell, so it takes no oracle. Leave it out, or choose a write mode.`);
  }
  const limit = isWriteMode(mode) && switchOf(caller);
  if (limit) throw new Error(`Agents are ${limit} now, so a ${mode} job is refused.`);
}

/** Creates nothing. Throws the refusal. */
export async function planJob(caller: Caller, order: Order): Promise<Plan> {
  const { id, agent, mode, project, oracle } = order;
  checkCircumstances(caller, order);
  const adapter = findAdapter(caller, project, agent);
  const own = [...(adapter.baseArgs ?? []), ...((isWriteMode(mode) ? adapter.writeArgs : adapter.readArgs) ?? [])];
  const obstacle = hookObstacle(caller, adapter, own, project);
  if (obstacle && (isWriteMode(mode) || order.requestedBy)) {
    throw new Error(`The job is refused, because Belay's hook would not fire in ${agent}: ${obstacle}.`);
  }

  const prompt = promptFor(order);
  const viaArgument = adapter.promptVia === "arg";
  const template = viaArgument && !own.some((arg) => arg.includes("{prompt}")) ? [...own, "{prompt}"] : own;
  const fill = (name: string): string => (name === "{prompt}" ? prompt : jobFile(caller, id, OUTPUT_FILE));
  const supply = adapter.hook ? supplyHook(caller, id, adapter.hook) : {};
  const args = [...template.map((arg) => arg.replace(/\{prompt\}|\{outputFile\}/g, fill)), ...(supply.args ?? [])];

  await screenTask(caller, order);
  const { decision, findings } = await checkCommand(caller, {
    command: commandLine([adapter.bin, ...args]),
    cwd: project,
    shell: "bash",
  });
  if (decision === "deny") throw refusal("the worker's command", findings);
  if (decision === "ask" && !order.allowRisky)
    throw refusal("the worker's command", findings, " Add --allow-risky to accept this.");
  if (oracle !== undefined) await screenOracle(caller, oracle, project);
  return { adapter, args, input: viaArgument ? undefined : prompt, supply, obstacle };
}
