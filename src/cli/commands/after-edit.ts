import { resolve } from "node:path";
import type { Command } from "commander";
import { thisProcess } from "../../store/caller.ts";
import { realPath } from "../../store/real-path.ts";
import { confirm } from "../confirm.ts";
import { EXIT } from "../exit-codes.ts";
import { oneLine, print, printError, printJson, styled } from "../output.ts";
import { examples, jsonOption, yesOption } from "../usage.ts";
import { requireWorkspace } from "../workspace.ts";

interface Options {
  readonly json?: boolean;
  readonly yes?: boolean;
}

const approval = () => import("../../after-edit/approval.ts");
const settings = () => import("../../after-edit/settings.ts");

async function status({ json }: Options): Promise<void> {
  const caller = thisProcess();
  const found = (await settings()).readAfterEdit(caller, requireWorkspace(caller));
  if (json) return printJson(found.state === "on" ? { state: found.state } : found);
  print(found.state === "on" ? "Checks after an edit are on." : `Checks after an edit are off. ${found.why}`);
}

async function turnOn(options: Options): Promise<void> {
  const { planAfterEdit, turnOn, WHAT_IS_APPROVED } = await approval();
  const { loadRedactor } = await import("../../store/redact/redactor.ts");
  const caller = thisProcess();
  const root = requireWorkspace(caller);
  const plan = planAfterEdit(caller, root);
  const text = (await loadRedactor(caller, [root])).text(plan.subject.text).replaceAll("\r\n", "\n").trimEnd();
  const shown = `${text}\n\n${WHAT_IS_APPROVED}`;
  if (!options.json)
    print(styled("bold", oneLine(plan.subject.path)), plan.changes.length > 0 ? " (new file)\n" : "\n", shown);
  else if (!options.yes) printError(shown);
  await confirm("Turn these checks on?", options);
  await turnOn(caller, plan);
  await status(options);
}

async function turnOff(options: Options): Promise<void> {
  const caller = thisProcess();
  await (await approval()).turnOff(caller, requireWorkspace(caller));
  await status(options);
}

async function run(files: readonly string[], { json }: Options): Promise<void> {
  const { checkFiles } = await import("../../after-edit/answer.ts");
  const { describeReports, hasProblems } = await import("../../after-edit/report.ts");
  const caller = thisProcess();
  const root = requireWorkspace(caller);
  const found = (await settings()).readAfterEdit(caller, root);
  if (found.state !== "on")
    throw new Error(`Nothing was run. ${found.why} Turn the checks on with "belay after-edit on".`);
  const paths = new Set(files.map((file) => realPath(resolve(caller.cwd, file))));
  const reports = await checkFiles(caller, root, found.settings, [...paths]);
  for (const { file } of reports) paths.delete(resolve(root, file));
  for (const path of paths)
    printError(`${oneLine(path)} was not checked: it is not a file of this project's own code.`);
  if (paths.size > 0 || reports.some(hasProblems)) process.exitCode = EXIT.failure;
  if (json) return printJson(reports);
  for (const report of reports) {
    const tools = report.outcomes.map(({ tool }) => tool).join(", ");
    print(describeReports([report]) || oneLine(`${report.file}: ${tools ? `clean (${tools})` : "no check applies"}`));
  }
}

export function addAfterEditCommand(program: Command): void {
  const afterEdit = program
    .command("after-edit")
    .description("run the project's formatter and linter on each file that an agent edits")
    .addHelpText("after", examples("belay after-edit on", "belay after-edit run src/cart.ts"));
  const add = (name: string, description: string): Command =>
    afterEdit.command(name).description(description).addOption(jsonOption());
  add("on", "approve the checks for this workspace").addOption(yesOption()).action(turnOn);
  add("off", "withdraw the approval").action(turnOff);
  add("status", "show whether they are on").action(status);
  add("run", "run them now; exits 1 unless every file is clean").argument("<files...>").action(run);
}
