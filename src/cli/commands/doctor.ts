import type { Command } from "commander";
import { HOST_NAMES } from "../../hosts/protocol.ts";
import type { HostReport } from "../../setup/index.ts";
import { thisProcess } from "../../store/caller.ts";
import { EXIT } from "../exit-codes.ts";
import { oneLine, print, printJson, styled } from "../output.ts";
import { examples, jsonOption } from "../usage.ts";

function describeState({ host, state, lastCall }: HostReport): string {
  if (state === "absent") return `not set up (belay install ${host})`;
  if (state !== "installed") return state;
  return lastCall ? `installed, last called ${new Date(lastCall).toLocaleString()}` : "installed, but never called";
}

async function doctor({ json }: { readonly json?: boolean }): Promise<void> {
  const { runDoctor } = await import("../../setup/index.ts");
  const report = await runDoctor(thisProcess());
  if (!report.ok) process.exitCode = EXIT.failure;
  const { readMode } = await import("../../guard/mode.ts");
  const { pausedUntil, away } = readMode(thisProcess());
  if (json) return printJson({ ...report, pausedUntil, away: away !== undefined });
  for (const host of report.hosts.filter(({ detected, state }) => detected || state !== "absent")) {
    print(styled("bold", HOST_NAMES[host.host]), `: ${describeState(host)}`);
    for (const { ok, message } of host.checks)
      print("  ", ok ? styled("green", "✓ ") : styled("red", "✗ "), oneLine(message));
  }
  for (const { host, message } of report.warnings) {
    print(styled("yellow", host ? `Warning from ${HOST_NAMES[host]}: ` : "Warning: "), oneLine(message));
  }
  if (pausedUntil) print(styled("yellow", "Paused"), ": Belay asks nothing for now. `belay pause 0` ends the pause.");
  if (away) print(styled("yellow", "Away"), ": no step waits for your answer. `belay away off` ends that.");
  if (report.hosts.every(({ state }) => state === "absent")) print("No hooks are set up. Run `belay install`.");
  else if (report.serving) print(styled("dim", `Belay ${report.serving} answers the hooks.`));
}

export function addDoctorCommand(program: Command): void {
  program
    .command("doctor")
    .description("run each registered hook as its host would, and say what keeps it from firing")
    .addOption(jsonOption())
    .addHelpText("after", examples("belay doctor", "belay doctor --json"))
    .action(doctor);
}
