import { resolve } from "node:path";
import { Option, type Command } from "commander";
import { thisProcess, type Caller } from "../../store/caller.ts";
import type { ReportOptions } from "../scan/report.ts";
import { examples, jsonOption, yesOption } from "../usage.ts";

const ACTIONS = [
  ["review <file...>", "review", "show a file's findings, its commands and its diff since the last approval"],
  ["approve <file...>", "approve", "review a file and approve its present content"],
  ["revert <file...>", "revertFiles", "go back to the text that was last accepted, or else committed"],
  ["quarantine <file...>", "quarantineFiles", "move a file out of the agents' reach"],
  ["restore [file...]", "restoreFiles", "put a quarantined file back; without a file, list them"],
  ["untrack <file...>", "untrackFiles", "take a file out of git and add it to .gitignore"],
] as const;

async function workspaceOf(caller: Caller): Promise<string> {
  const [root] = (await import("../../workspace/index.ts")).findWorkspace(caller).roots;
  if (!root) throw new Error(`${caller.cwd} is not a workspace. Go into a project's folder first.`);
  return root;
}

export function addScanCommand(program: Command): void {
  const scan = program
    .command("scan")
    .description("examine the files that steer agents: instructions, memory, loops, hooks, MCP servers and tasks")
    .argument("[folder]", "the folder to scan (default: this workspace)")
    .addOption(jsonOption())
    .addOption(new Option("--sarif", "print the result as SARIF").conflicts(["json", "writeBaseline"]))
    .option("--baseline [file]", "leave out what the baseline accepts (default: .belay/scan-baseline.json)")
    .addOption(new Option("--write-baseline [file]", "accept the present findings for CI").conflicts("baseline"))
    .addOption(yesOption())
    .addHelpText("after", "\nExits with 1 when it flags something. It runs nothing from the folder.")
    .addHelpText(
      "after",
      examples("belay scan", "belay scan review .mcp.json", "belay scan --baseline --sarif > belay.sarif"),
    )
    .action(async (folder: string | undefined, options: ReportOptions) => {
      const caller = thisProcess();
      const { report } = await import("../scan/report.ts");
      await report(caller, folder === undefined ? await workspaceOf(caller) : resolve(caller.cwd, folder), options);
    });
  scan.configureHelp({ showGlobalOptions: true });
  for (const [usage, action, description] of ACTIONS) {
    scan
      .command(usage)
      .description(description)
      .action(async (files: string[]) => {
        const caller = thisProcess();
        const actions = await import("../scan/actions.ts");
        await actions[action]({ ...scan.opts<ReportOptions>(), caller, folder: await workspaceOf(caller) }, files);
      });
  }
}
