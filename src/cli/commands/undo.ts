import { type Command, Option } from "commander";
import { thisProcess } from "../../store/caller.ts";
import type { UndoOptions } from "../undo/run.ts";
import { examples, jsonOption, yesOption } from "../usage.ts";

export function addUndoCommand(program: Command): void {
  program
    .command("undo")
    .description("put back what an agent destroyed, after a preview")
    .argument("[id]", "a snapshot from --list; by default this workspace's newest loss that is not yet undone")
    .addOption(
      new Option("--list", "list this workspace's snapshots, newest first").conflicts([
        "conversation",
        "file",
        "dryRun",
      ]),
    )
    .addOption(new Option("--all", "list every checkpoint too, and all workspaces").implies({ list: true }))
    .option("--conversation [id]", "go back to the start of a conversation; by default the newest")
    .option("--file <path...>", "only these files or folders, and nothing in git")
    .option("--dry-run", "show the preview and change nothing")
    .addOption(yesOption())
    .addOption(jsonOption())
    .addHelpText(
      "after",
      examples("belay undo", "belay undo --list", "belay undo mxk3f9a2q7rd --file .env", "belay undo --conversation"),
    )
    .action(async (id: string | undefined, options: UndoOptions, command: Command) => {
      if (id !== undefined && (options.list || options.conversation)) {
        command.error("error: an id goes with neither --list nor --conversation");
      }
      const { runUndo } = await import("../undo/run.ts");
      await runUndo(thisProcess(), id, options);
    });
}
