import type { Command } from "commander";
import { thisProcess } from "../../store/caller.ts";
import { collect, conversationOption, type Reporting } from "../memory/options.ts";
import type { Proposing } from "../memory/review.ts";
import { print, printJson } from "../output.ts";
import { examples, jsonOption, yesOption } from "../usage.ts";

interface WriteOptions extends Proposing {
  readonly goal: string;
  readonly status: string;
  readonly decision?: string[];
  readonly next?: string[];
  readonly verification?: string;
  readonly to?: string;
  readonly memory?: string[];
}

async function write(options: WriteOptions): Promise<void> {
  const { memoryScope, proposeHandoff } = await import("../../memory/index.ts");
  const { authorOf, finishProposal } = await import("../memory/review.ts");
  const {
    goal,
    status,
    decision: decisions,
    next: nextSteps,
    verification,
    to: toAgent,
    memory: memoryRecords,
  } = options;
  const draft = { goal, status, decisions, nextSteps, verification, toAgent, memoryRecords };
  await finishProposal(await proposeHandoff(memoryScope(thisProcess()), draft, authorOf(options)), options);
}

async function read({ json }: Reporting): Promise<void> {
  const { memoryScope, recallHandoff } = await import("../../memory/index.ts");
  const handoff = await recallHandoff(memoryScope(thisProcess()));
  if (json) printJson(handoff ? { source: handoff.source, handoff: handoff.data, page: handoff.page } : null);
  else print(handoff?.text ?? 'There is no handoff here. "belay handoff write" makes one.');
}

export function addHandoffCommand(program: Command): void {
  const handoff = program
    .command("handoff")
    .description("pass unfinished work to the next conversation or agent")
    .addHelpText(
      "after",
      examples(
        'belay handoff write --goal "Ship search" --status "Index done" --next "Rank results"',
        "belay handoff read",
      ),
    );
  handoff
    .command("write")
    .description("propose a handoff in place of the last; it waits for review unless you add --yes")
    .requiredOption("--goal <text>", "what the work is for")
    .requiredOption("--status <text>", "where it stands")
    .option("--decision <text>", "something that was decided (repeatable)", collect)
    .option("--next <text>", "a step that is left (repeatable)", collect)
    .option("--verification <text>", "how to check the work")
    .option("--to <agent>", "who it is meant for")
    .option("--memory <id>", "a record that bears on it (repeatable)", collect)
    .addOption(conversationOption())
    .addOption(yesOption())
    .addOption(jsonOption())
    .action(write);
  handoff.command("read").description("show the handoff, if it is approved").addOption(jsonOption()).action(read);
}
