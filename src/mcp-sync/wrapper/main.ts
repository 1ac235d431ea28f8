// Becomes belay-mcp-run.cjs: `belay mcp run` alone, copied into the bin folder of Belay's home.
import { dirname } from "node:path";
import { thisProcess } from "../../store/caller.ts";
import { errorMessage } from "../../store/errors.ts";
import { readArguments, runWrapped } from "./run.ts";

async function main(): Promise<number> {
  const wrapped = readArguments(process.argv.slice(2));
  if (!wrapped) throw new Error("The arguments are: [--env NAME=VALUE]... -- COMMAND [ARGUMENT...]");
  const caller = thisProcess();
  return runWrapped({ ...caller, env: { ...caller.env, BELAY_HOME: dirname(__dirname) } }, wrapped);
}

main().then(
  (code) => process.exit(code),
  (error: unknown) => {
    process.stderr.write(`belay: ${errorMessage(error)}\n`);
    process.exitCode = 1;
  },
);
