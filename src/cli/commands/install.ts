import { Argument, type Command } from "commander";
import { HOST_IDS, HOST_NAMES, type HostId } from "../../hosts/protocol.ts";
import type { SetupPlan } from "../../setup/index.ts";
import { type Caller, thisProcess } from "../../store/caller.ts";
import { diffChange, formatDiff } from "../../store/diff/diff.ts";
import { loadRedactor } from "../../store/redact/redactor.ts";
import { confirm } from "../confirm.ts";
import { EXIT } from "../exit-codes.ts";
import { oneLine, print, printDiff, printError, printJson, styled } from "../output.ts";
import { thisPackage } from "../owner.ts";
import { examples, jsonOption, yesOption } from "../usage.ts";

interface Options {
  readonly yes?: boolean;
  readonly json?: boolean;
  readonly dryRun?: boolean;
}

/** Shows the plan, and applies it once the person agrees. False for a dry run. */
async function carryOut(
  caller: Caller,
  plan: SetupPlan,
  options: Options,
  apply: () => Promise<void>,
): Promise<boolean> {
  const redactor = await loadRedactor(caller);
  const changes = await Promise.all(
    plan.changes.map(async (change) => ({
      path: change.path,
      action: change.before === undefined ? "create" : change.after === undefined ? "remove" : "edit",
      diff: formatDiff(await diffChange(change, redactor)).join("\n"),
    })),
  );
  for (const { host, problem } of plan.refused) printError(`${HOST_NAMES[host]} was left alone. ${problem}`);
  if (plan.refused.length > 0) process.exitCode = EXIT.failure;
  for (const { path, action, diff } of options.json ? [] : changes) {
    print(styled("bold", `${action} ${oneLine(path)}`));
    printDiff(diff);
  }
  if (!options.dryRun) {
    // With --json the diff comes only afterwards, so the question names the files.
    if (changes.length > 0) await confirm(`Change ${changes.map(({ path }) => oneLine(path)).join(", ")}?`, options);
    await apply();
  }
  if (options.json) printJson({ applied: !options.dryRun, hosts: plan.hosts, changes, refused: plan.refused });
  return !options.dryRun;
}

async function install(named: HostId[], options: Options): Promise<void> {
  const caller = thisProcess();
  const setup = await import("../../setup/index.ts");
  const hosts = named.length > 0 ? named : setup.detectHosts(caller);
  if (hosts.length === 0) throw new Error(`No agent host was found. Name one: ${HOST_IDS.join(", ")}.`);
  const plan = setup.planInstall(caller, hosts);
  const applied = await carryOut(caller, plan, options, () => setup.applyInstall(caller, plan, thisPackage()));
  if (!applied || options.json || plan.hosts.length === 0) return;
  print(`Hooks ${plan.changes.length > 0 ? "are now" : "were already"} set up for ${setup.nameHosts(plan.hosts)}.`);
  for (const { host, problem } of setup.readHookStates(caller).filter((state) => plan.hosts.includes(state.host))) {
    for (const note of problem ? [problem] : setup.findObstacles(caller, host)) {
      print(styled("yellow", `${HOST_NAMES[host]}: ${note}`));
    }
  }
  if (plan.changes.length > 0) print("Restart any agent that is running. `belay doctor` tests the hooks.");
}

async function uninstall(named: HostId[], options: Options): Promise<void> {
  const caller = thisProcess();
  const setup = await import("../../setup/index.ts");
  const plan = setup.planUninstall(caller, named.length > 0 ? named : undefined);
  const applied = await carryOut(caller, plan, options, () => setup.applyUninstall(caller, plan));
  if (!applied || options.json) return;
  if (plan.hosts.length > 0) print(`Hooks are removed for ${setup.nameHosts(plan.hosts)}.`);
  else if (plan.refused.length === 0) print("There are no hooks to remove.");
}

const withOptions = (command: Command, hosts: string): Command =>
  command
    .addArgument(new Argument("[hosts...]", hosts).choices(HOST_IDS))
    .option("--dry-run", "only show what would change")
    .addOption(yesOption())
    .addOption(jsonOption());

export function addInstallCommands(program: Command): void {
  withOptions(program.command("install"), "by default, every host that is found")
    .description("add Belay's hooks to agent hosts, or repair them")
    .addHelpText("after", examples("belay install", "belay install claude-code codex --yes"))
    .action(install);
  withOptions(program.command("uninstall"), "by default, all of them")
    .description("remove Belay's hooks, and leave the hosts' files as they were")
    .addHelpText("after", examples("belay uninstall", "belay uninstall cursor --dry-run"))
    .action(uninstall);
}
