import type { Command } from "commander";
import type { EvolveOptions } from "../evolve/run.ts";
import { examples, jsonOption, timeoutOption, yesOption } from "../usage.ts";

const evolve = () => import("../evolve/run.ts");

const LIMIT = "the regression command's time limit (default: 600)";

export function addEvolveCommand(program: Command): void {
  const group = program
    .command("evolve")
    .description("test a change to an agent's identity, rules or plugins in a copy, and land it on a pass")
    .addHelpText("after", examples("belay evolve use 'npm test'", "belay evolve proposal.json"));
  group
    .command("run", { isDefault: true })
    .description("show a proposal, test it in a copy of the working tree, and ask before it lands")
    .argument("<proposal>", "a JSON file with evolutionSummary and proposedFileChanges")
    .option("--test <command>", "the regression command, for this proposal only")
    .addOption(timeoutOption(LIMIT))
    .option("--dry-run", "test it, and land nothing")
    .addOption(yesOption())
    .addOption(jsonOption())
    .addHelpText("after", examples("belay evolve run proposal.json --test 'make check' --dry-run"))
    .action(async (file: string, options: EvolveOptions) => (await evolve()).runProposal(file, options));
  group
    .command("use")
    .description("approve this workspace's regression command")
    .argument("<command>", "the whole command, in quotes")
    .addOption(timeoutOption(LIMIT))
    .addOption(yesOption())
    .addOption(jsonOption())
    .addHelpText("after", examples("belay evolve use 'npm test' --timeout 120"))
    .action(async (command: string, options: EvolveOptions) => (await evolve()).useCommand(command, options));
}
