import { join } from "node:path";
import { type Command, InvalidArgumentError, Option } from "commander";
import { findTargetId, TARGET_IDS } from "../../mcp-sync/target-names.ts";
import { thisProcess } from "../../store/caller.ts";
import type { Options } from "../mcp/options.ts";
import { examples, jsonOption, yesOption } from "../usage.ts";

const HOSTS = `${TARGET_IDS.join(", ")}; suite and cli are Antigravity's two`;

const sync = () => import("../mcp/sync.ts");
const collect = (value: string, earlier: string[] = []): string[] => [...earlier, value];

function targetOption(byDefault: string, ...further: string[]): Option {
  const parse = (value: string, earlier: string[] = []): string[] => {
    const words = value.split(",").map((word) => word.trim().toLowerCase());
    if (words.every((word) => findTargetId(word) || further.includes(word))) return [...earlier, ...words];
    throw new InvalidArgumentError(`Choose from: ${[...further, HOSTS].join(", ")}.`);
  };
  return new Option(
    "--target <host>",
    `${[...further, HOSTS].join(", ")}. Repeatable; by default ${byDefault}`,
  ).argParser(parse);
}

const withCommonOptions = (command: Command): Command =>
  command
    .option("--root <folder>", "the workspace, if not the current one")
    .addOption(yesOption())
    .addOption(jsonOption());

const withSyncOptions = (command: Command): Command =>
  withCommonOptions(command)
    .option("--server <name>", "only this server; repeatable", collect)
    .addOption(new Option("--check", "only show the plan, which is the default").conflicts("apply"))
    .option("--apply", "make the changes")
    .option("--force", "replace a different server of the same name")
    .option("--print", "show each file as it would be, with secrets masked");

const sourceOption = (): Option => new Option("--source <file|host>", "the list, if not .agents/mcp_config.json");

export function addMcpCommand(program: Command): void {
  const mcp = program.command("mcp").description("keep one list of MCP servers, and bring it to every agent");
  withSyncOptions(mcp.command("sync"))
    .description("compare the list with hosts' own files, and add its servers to them")
    .addOption(targetOption("suite", "all", "found"))
    .addOption(sourceOption())
    .option("--wrap", "start a local server through `belay mcp run` where the host cannot fill in its references")
    .addHelpText(
      "after",
      examples("belay mcp sync --target found", "belay mcp sync --target claude-code,codex --apply"),
    )
    .action(async (options: Options) => (await sync()).sync(options));
  withSyncOptions(mcp.command("import"))
    .description("add a host's servers to the list, with references in place of their credentials")
    .argument("<host|file>", HOSTS)
    .addOption(sourceOption())
    .addHelpText("after", examples("belay mcp import cursor", "belay mcp import .mcp.json --apply"))
    .action(async (from: string, options: Options) => (await sync()).importServers(from, options));
  withCommonOptions(mcp.command("fix"))
    .description("put environment references in place of the list's credentials")
    .addOption(sourceOption())
    .addHelpText("after", examples("belay mcp fix", "belay mcp fix --source .vscode/mcp.json"))
    .action(async (options: Options) => (await import("../mcp/fix.ts")).fix(options));
  withCommonOptions(mcp.command("restore"))
    .description("put back the servers that a sync changed")
    .argument("[backup]", "by default the newest")
    .addOption(targetOption("every file in the backup", "all", "list"))
    .option("--list", "list the backups")
    .option("--dry-run", "only compare the backup with the present files")
    .addHelpText("after", examples("belay mcp restore --list", "belay mcp restore --target codex"))
    .action(async (id: string | undefined, options: Options) =>
      (await import("../mcp/restore.ts")).restore(id, options),
    );
  mcp
    .command("serve")
    .description("serve Belay's own guard, memory, rules, handoff and job tools on stdin and stdout")
    .option("--root <folder>", "the workspace, if not the current one")
    .addHelpText("after", examples("claude mcp add belay -- belay mcp serve"))
    .action(async ({ root }: { root?: string }) =>
      (await import("../../mcp-server/stdio.ts")).serveOnStdio(thisProcess(), join(__dirname, "hook.js"), root),
    );
  mcp
    .command("run")
    .description("start a local server, with ${NAME} filled in from the environment or mcp.env in Belay's home")
    .argument("<command...>", "the server's command, after --")
    .option("--env <NAME=value>", "a variable for the server; repeatable", collect)
    .addHelpText("after", examples("belay mcp run --env 'API_KEY=${DOCS_KEY}' -- npx -y docs-mcp@1.4.2"))
    .action(async (words: string[], { env = [] }: { env?: string[] }, command: Command) => {
      const { readArguments, runWrapped } = await import("../../mcp-sync/wrapper/run.ts");
      const wrapped = readArguments([...env.flatMap((pair) => ["--env", pair]), "--", ...words]);
      if (!wrapped) return command.error("error: --env takes NAME=value");
      process.exit(await runWrapped(thisProcess(), wrapped));
    });
}
