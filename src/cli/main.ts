#!/usr/bin/env node
import { Command, CommanderError } from "commander";
import manifest from "../../package.json" with { type: "json" };
import { addAfterEditCommand } from "./commands/after-edit.ts";
import { ACCESS_FLAGS, addAccessCommand } from "./commands/access.ts";
import { addAwayCommand } from "./commands/away.ts";
import { addCheckCommand } from "./commands/check.ts";
import { addDoctorCommand } from "./commands/doctor.ts";
import { addEvolveCommand } from "./commands/evolve.ts";
import { addHookCommand } from "./commands/hook.ts";
import { addInstallCommands } from "./commands/install.ts";
import { addJobCommand } from "./commands/job.ts";
import { addLogCommand } from "./commands/log.ts";
import { addMcpCommand } from "./commands/mcp.ts";
import { addLoopCommand } from "./commands/loop.ts";
import { addHandoffCommand } from "./commands/handoff.ts";
import { addMemoryCommand } from "./commands/memory.ts";
import { addRulesCommand } from "./commands/rules.ts";
import { addPauseCommand } from "./commands/pause.ts";
import { addPeerCommand } from "./commands/peer.ts";
import { addPluginCommand } from "./commands/plugin.ts";
import { addReviewCommand } from "./commands/review.ts";
import { addScanCommand } from "./commands/scan.ts";
import { addTrustCommand } from "./commands/trust.ts";
import { addServiceCommand } from "./commands/service.ts";
import { addUndoCommand } from "./commands/undo.ts";
import { EXIT } from "./exit-codes.ts";
import { printable, printError } from "./output.ts";

/** One entry for each file in commands/, in the order of the help. Each loads its feature only when it runs. */
const COMMANDS: readonly ((program: Command) => void)[] = [
  // Each command adds itself with `program.command(…)`, and so inherits the settings below.
  addCheckCommand,
  addReviewCommand,
  addPauseCommand,
  addAwayCommand,
  addAccessCommand,
  addJobCommand,
  addServiceCommand,
  addHookCommand,
  addInstallCommands,
  addDoctorCommand,
  addUndoCommand,
  addEvolveCommand,
  addPluginCommand,
  addLogCommand,
  addScanCommand,
  addTrustCommand,
  addMcpCommand,
  addPeerCommand,
  addLoopCommand,
  addAfterEditCommand,
  addMemoryCommand,
  addRulesCommand,
  addHandoffCommand,
];

function buildProgram(): Command {
  const program = new Command("belay")
    .description(manifest.description)
    .version(manifest.version)
    .exitOverride()
    .showHelpAfterError("Add --help for usage and examples.")
    .configureOutput({ outputError: (text, write) => write(printable(text)) });
  for (const add of COMMANDS) add(program);
  return program;
}

function fail(error: unknown): void {
  if (error instanceof CommanderError) {
    process.exitCode = error.exitCode === 0 ? EXIT.success : EXIT.usage;
    return;
  }
  printError(error instanceof Error ? error.message : String(error));
  process.exitCode = EXIT.failure;
}

// A reader such as `head` may close the pipe before the output ends. The command still finishes what it began.
for (const stream of [process.stdout, process.stderr]) {
  stream.on("error", (error: NodeJS.ErrnoException) => {
    if (error.code === "EPIPE") return;
    fail(error);
    process.exit();
  });
}

const given = process.argv.slice(2);
const onlySwitches = given.length > 0 && given.every((word) => ACCESS_FLAGS.includes(word));
buildProgram()
  .parseAsync(onlySwitches ? ["access", ...given] : given, { from: "user" })
  .catch(fail);
