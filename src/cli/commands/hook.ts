import { join } from "node:path";
import { Argument, type Command } from "commander";
import { HOST_IDS, type HostId } from "../../hosts/protocol.ts";
import { examples } from "../usage.ts";

export function addHookCommand(program: Command): void {
  program
    .command("hook")
    .description("answer one hook payload on stdin, as the installed hook would")
    .addArgument(new Argument("<host>", "the agent host that sent it").choices(HOST_IDS))
    .addHelpText("after", examples("belay hook claude-code < payload.json"))
    .action(async (host: HostId) => {
      const { runHook } = await import("../../hook/run.ts");
      process.exit(await runHook(host, join(__dirname, "hook.js")));
    });
}
