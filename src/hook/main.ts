import { join } from "node:path";
import { HOST_IDS, isHostId } from "../hosts/protocol.ts";
import { thisProcess } from "../store/caller.ts";
import { runHook } from "./run.ts";

async function main([name = "", argument = ""]: readonly string[]): Promise<void> {
  if (isHostId(name)) return runHook(name, join(__dirname, "hook.js"));
  if (name === "undo-work") return (await import("../undo/conversations.ts")).runUndoWork(thisProcess(), argument);
  throw new Error(`Name the host: ${HOST_IDS.join(", ")}.`);
}

main(process.argv.slice(2)).catch((error: unknown) => {
  console.error(`belay: ${error instanceof Error ? error.message : String(error)}`);
  process.exitCode = 1;
});
