import { Option, type Command } from "commander";
import { hasJournal } from "../../plugins/journal.ts";
import { thisProcess } from "../../store/caller.ts";
import { printError } from "../output.ts";
import type { PluginOptions } from "../plugin/session.ts";
import { examples, jsonOption, timeoutOption, yesOption } from "../usage.ts";

const reports = () => import("../plugin/reports.ts");
const changes = () => import("../plugin/changes.ts");

const hashOption = (): Option => new Option("--hash <sha256>", "refuse the source unless it has this SHA-256");

const changing = (command: Command): Command =>
  command.option("--dry-run", "show it, and change nothing").addOption(yesOption());

export function addPluginCommand(program: Command): void {
  // Whichever command comes next puts right an update that was cut off. A hook must not wait for that.
  program.hook("preAction", async (_program, command) => {
    if (command.name() === "hook" || !hasJournal(thisProcess())) return;
    const outcome = await (await import("../../plugins/swap.ts")).recover(thisProcess()).catch(String);
    if (outcome) printError(outcome);
  });
  const group = program
    .command("plugin")
    .description("build, verify, install, update and roll back agent plugins")
    .addHelpText("after", examples("belay plugin build --zip", "belay plugin install kit.zip --hash 9f86d0…"));
  const add = (usage: string, description: string, ...lines: string[]): Command =>
    group
      .command(usage)
      .description(description)
      .addOption(jsonOption())
      .addHelpText("after", examples(...lines.map((line) => `belay plugin ${line}`)));

  add("build", "turn .agents into a plugin that Antigravity loads", "build --zip")
    .option("--output <folder>", "where it goes (default: dist/antigravity-plugin)")
    .option("--zip", "also write a zip and its hash")
    .action(async (options: PluginOptions) => (await reports()).build(options));
  add("verify [path]", "check a build against its inventory and its source", "verify", "verify kit.zip")
    .addOption(hashOption())
    .action(async (path: string | undefined, options: PluginOptions) => (await reports()).verify(path, options));
  changing(
    add("install <source>", "review and install a folder, zip, https address or provider script", "install Acme.js"),
  )
    .addOption(hashOption())
    .option("--overwrite", "allow replacing an installed plugin, after a second question")
    .action(async (source: string, options: PluginOptions) => (await changes()).install(source, options));
  add("list", "list the installed plugins, and what has changed in them", "list --json").action(
    async (options: PluginOptions) => (await reports()).list(options),
  );
  changing(add("remove <name>", "remove an installed plugin", "remove agent-kit")).action(
    async (name: string, options: PluginOptions) => (await changes()).remove(name, options),
  );
  changing(add("update [source]", "update .agents or a plugin, and keep your edits", "update ../ag-kit --dry-run"))
    .addOption(hashOption())
    .option("--plugin <name>", "the plugin to update, by default from where it came")
    .action(async (source: string | undefined, options: PluginOptions) => (await changes()).update(source, options));
  changing(add("resolve [file]", "list the open conflicts, or settle one", "resolve .agents/rules/style.md --keep"))
    .addOption(new Option("--keep", "keep the local file as it is now").conflicts("take"))
    .option("--take", "replace it with the incoming one")
    .action(async (file: string | undefined, options: PluginOptions, command: Command) => {
      if (file !== undefined && !options.keep && !options.take) command.error("error: give --keep or --take");
      await (file === undefined ? (await reports()).conflicts(options) : (await changes()).settle(file, options));
    });
  changing(add("rollback", "take back the last install, update or removal", "rollback", "rollback --list"))
    .option("--plugin <name>", "of this plugin only")
    .option("--backup <id>", "restore this backup")
    .option("--list", "list the backups")
    .action(async (options: PluginOptions) =>
      options.list ? (await reports()).backups(options) : (await changes()).rollback(options),
    );
  add(
    "run <name> [prompt]",
    "call a provider in its own process",
    "run Acme 'Say hello'",
    "run Acme --json < request.json",
  )
    .addOption(timeoutOption("the provider's time limit (default: 60)"))
    .action(async (name: string, prompt: string | undefined, options: PluginOptions) =>
      (await import("../plugin/run.ts")).run(name, prompt, options),
    );
}
