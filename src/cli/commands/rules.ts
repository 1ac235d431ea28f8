import { Option, type Command } from "commander";
import { thisProcess, type Caller } from "../../store/caller.ts";
import type { PlannedChange } from "../../store/changes.ts";
import { diffChange, formatDiff } from "../../store/diff/diff.ts";
import { loadRedactor } from "../../store/redact/redactor.ts";
import { confirm } from "../confirm.ts";
import { EXIT } from "../exit-codes.ts";
import type { Answering } from "../memory/options.ts";
import { oneLine, print, printDiff, printJson, styled } from "../output.ts";
import { examples, jsonOption, yesOption } from "../usage.ts";
import { count } from "../wording.ts";

async function load() {
  const [{ memoryScope }, rules] = await Promise.all([import("../../memory/places.ts"), import("../../rules/sync.ts")]);
  return { ...rules, scope: memoryScope(thisProcess()) };
}

async function preview(caller: Caller, changes: readonly PlannedChange[], { json }: Answering): Promise<object[]> {
  const redactor = await loadRedactor(caller, [caller.cwd]);
  const shown = [];
  for (const change of changes) {
    const diff = formatDiff(await diffChange(change, redactor)).join("\n");
    shown.push({ path: change.path, diff });
    if (json) continue;
    print(styled("bold", `\n${oneLine(change.path)}`));
    printDiff(diff);
  }
  return shown;
}

async function sync(options: Answering & { readonly check?: boolean; readonly dryRun?: boolean }): Promise<void> {
  const { scope, planRules, applyRules } = await load();
  const plan = await planRules(scope);
  const changes = plan.flatMap(({ change }) => change ?? []);
  const targets = plan.map(({ name, state, remark }) => ({ name, state, remark }));
  for (const { name, state, remark } of options.json ? [] : targets) {
    print(styled(state === "in-sync" ? "green" : "yellow", state.padEnd(17)), name, remark ? `: ${remark}` : "");
  }
  if (plan.length === 0 && !options.json) print("Nothing to sync: there is no .agent/rules.md and no approved record.");
  const diffs = options.check ? undefined : await preview(scope.caller, changes, options);
  let backup: string | undefined;
  if (!options.check && !options.dryRun && changes.length > 0) {
    await confirm(`Change ${count(changes.length, "file")}?`, options);
    backup = await applyRules(scope, changes);
    if (!options.json) print(`\nChanged ${count(changes.length, "file")}. "belay rules restore" takes it back.`);
  }
  if (options.json) printJson({ targets, changes: diffs, backup });
  const hasFailed = plan.some(({ state }) => (options.check ? state !== "in-sync" : state === "refused"));
  if (hasFailed) process.exitCode = EXIT.failure;
}

async function restore(options: Answering): Promise<void> {
  const { scope, planRulesRestore, applyRules } = await load();
  const changes = planRulesRestore(scope);
  const diffs = await preview(scope.caller, changes, options);
  const edits = changes.some(({ editedSince }) => editedSince) ? " That also takes back edits made since." : "";
  if (changes.length > 0) await confirm(`Put back ${count(changes.length, "file")}?${edits}`, options);
  const backup = await applyRules(scope, changes, "Took back a rules sync");
  if (options.json) printJson({ changes: diffs, backup });
  else print(`Put back ${count(changes.length, "file")}.`);
}

export function addRulesCommand(program: Command): void {
  const rules = program
    .command("rules")
    .description("keep approved rules and memory in each agent's instruction file")
    .addHelpText("after", examples("belay rules sync", "belay rules sync --check"));
  rules
    .command("sync")
    .description("write one marked block into AGENTS.md and each detected host's file")
    .addOption(new Option("--check", "change nothing, and exit with 1 if a file has drifted").conflicts("yes"))
    .addOption(new Option("--dry-run", "show the changes, and make none").conflicts("yes"))
    .addOption(yesOption())
    .addOption(jsonOption())
    .action(sync);
  rules
    .command("restore")
    .description("put the files back as they were before the last sync")
    .addOption(yesOption())
    .addOption(jsonOption())
    .action(restore);
}
