import { InvalidArgumentError, type Command } from "commander";
import { MAX_PAUSE_MINUTES, pause, readMode } from "../../guard/mode.ts";
import { thisProcess } from "../../store/caller.ts";
import { print, printJson } from "../output.ts";
import { clockTime } from "../requests.ts";
import { examples, jsonOption } from "../usage.ts";

function parseMinutes(text: string): number {
  if (/^\d+(?:\.\d+)?$/.test(text) && Number(text) <= MAX_PAUSE_MINUTES) return Number(text);
  throw new InvalidArgumentError(`Give a number of minutes from 0 to ${MAX_PAUSE_MINUTES}.`);
}

async function run(minutes: number, { json }: { readonly json?: boolean }): Promise<void> {
  const caller = thisProcess();
  await pause(caller, minutes);
  const { pausedUntil } = readMode(caller);
  if (json) return printJson({ pausedUntil: pausedUntil ? new Date(pausedUntil).toISOString() : null });
  if (!pausedUntil) return print("Belay is not paused.");
  print(`Belay asks nothing until ${clockTime(pausedUntil)}. It still denies, takes snapshots and logs.`);
}

export function addPauseCommand(program: Command): void {
  program
    .command("pause")
    .description("ask nothing for a while, in every workspace")
    .argument("<minutes>", "how long; 0 ends a pause", parseMinutes)
    .addOption(jsonOption())
    .addHelpText("after", examples("belay pause 15", "belay pause 0"))
    .action(run);
}
