import { join } from "node:path";
import { Argument, type Command } from "commander";
import { thisProcess } from "../../store/caller.ts";
import { print, printJson } from "../output.ts";
import { examples, jsonOption } from "../usage.ts";

async function run(action: "start" | "stop" | "status", { json }: { readonly json?: boolean }): Promise<void> {
  const caller = thisProcess();
  const { ensureService, stopService } = await import("../../service/control.ts");
  if (action === "stop") await stopService(caller);
  if (action === "start") {
    const { readServingProgram } = await import("../../setup/bundles.ts");
    await ensureService(caller, readServingProgram(caller) ?? join(__dirname, "hook.js"));
  }
  const service = (await import("../../service/address.ts")).findService(caller);
  if (json) printJson({ running: service !== undefined, pid: service?.pid, program: service?.program });
  else if (service) print(`The service is running as process ${service.pid}.`);
  else print("The service is not running. The next hook call starts it.");
}

export function addServiceCommand(program: Command): void {
  program
    .command("service")
    .description("control the process that keeps the engine warm; hooks give the same answers without it")
    .addArgument(new Argument("<action>").choices(["start", "stop", "status"]))
    .addOption(jsonOption())
    .addHelpText("after", examples("belay service status"))
    .action(run);
}
