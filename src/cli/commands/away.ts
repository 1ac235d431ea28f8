import { Argument, type Command } from "commander";
import { readAwaySummary } from "../../guard/away-summary.ts";
import { dismissAwaySummary, endAway, readMode, startAway } from "../../guard/mode.ts";
import { thisProcess } from "../../store/caller.ts";
import { print, printJson } from "../output.ts";
import { printAwaySummary, requestData } from "../requests.ts";
import { examples, jsonOption } from "../usage.ts";

const AWAY = "Away: nothing is held. Losses in the workspace go ahead behind a snapshot, and the rest is queued.";

async function run(change: "on" | "off" | undefined, { json }: { readonly json?: boolean }): Promise<void> {
  const caller = thisProcess();
  if (change === "on") await startAway(caller);
  if (change === "off") await endAway(caller);
  const away = readMode(caller).away !== undefined;
  const summary = change === "on" ? undefined : await readAwaySummary(caller);
  if (json) printJson({ away, summary: summary && { ...summary, queued: summary.queued.map(requestData) } });
  else {
    print(away ? AWAY : "Not away: Belay asks as usual.");
    if (summary) printAwaySummary(summary);
  }
  if (change === "off") await dismissAwaySummary(caller);
}

export function addAwayCommand(program: Command): void {
  program
    .command("away")
    .description("let agents work without you: nothing waits and nothing is lost")
    .addArgument(new Argument("[state]", "without it, show what has happened so far").choices(["on", "off"]))
    .addOption(jsonOption())
    .addHelpText("after", examples("belay away on", "belay away off"))
    .action(run);
}
