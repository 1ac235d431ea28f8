import { dirname, resolve } from "node:path";
import { Option, type Command } from "commander";
import { thisProcess, type Caller } from "../../store/caller.ts";
import { confirm } from "../confirm.ts";
import { oneLine, print, printError, printJson, styled } from "../output.ts";
import { examples, jsonOption, yesOption } from "../usage.ts";

interface TrustOptions {
  readonly list?: boolean;
  readonly revoke?: boolean;
  readonly yes?: boolean;
  readonly json?: boolean;
}

async function list(caller: Caller, { json }: TrustOptions): Promise<void> {
  const { listApprovals, readSubject, standingOf } = await import("../../trust/trust.ts");
  const approvals = listApprovals(caller).map((approval) => {
    try {
      return { ...approval, standing: standingOf(caller, readSubject(approval.path)) };
    } catch {
      return { ...approval, standing: "gone" };
    }
  });
  if (json) return printJson(approvals);
  if (approvals.length === 0) print("No file is trusted.");
  for (const { standing, time, path } of approvals) {
    print(
      styled(standing === "trusted" ? "green" : "yellow", standing.padEnd(9)),
      time.slice(0, 10),
      "  ",
      oneLine(path),
    );
  }
}

async function withdraw(caller: Caller, file: string, { json }: TrustOptions): Promise<void> {
  const { revoke } = await import("../../trust/trust.ts");
  if (!(await revoke(caller, file))) throw new Error(`${file} was not trusted.`);
  if (json) printJson({ path: file, standing: "unknown" });
  else print(`${oneLine(file)} is no longer trusted.`);
}

async function grant(caller: Caller, file: string, options: TrustOptions): Promise<void> {
  const { approve, readSubject } = await import("../../trust/trust.ts");
  const { loadRedactor } = await import("../../store/redact/redactor.ts");
  const { loadPolicy } = await import("../../policy/load.ts");
  const subject = readSubject(file);
  const shown = (await loadRedactor(caller, [caller.cwd])).text(subject.text).replaceAll("\r\n", "\n").trimEnd();
  if (options.json && !options.yes) printError(`${subject.path}\n${shown}`);
  if (!options.json) print(styled("bold", oneLine(subject.path)), "\n", shown, "\n");
  await confirm("Trust this content? Any change to it withdraws the trust.", options);
  const approval = await approve(caller, subject);
  if (options.json) printJson({ ...approval, standing: "trusted" });
  else print(`Trusted ${oneLine(approval.path)} (SHA-256 ${approval.sha256}).`);
  // An approved policy may still not be in force, and the person should hear that now.
  const { problems } = await loadPolicy(caller, [dirname(dirname(file))]);
  for (const problem of problems) if (problem.file === file) printError(problem.message);
}

export function addTrustCommand(program: Command): void {
  program
    .command("trust")
    .description("approve a file's present content, such as a workspace policy that loosens a rule")
    .argument("[path]", "the file")
    .addOption(new Option("--list", "list the approvals, and whether each file has changed").conflicts("revoke"))
    .option("--revoke", "withdraw the file's approval")
    .addOption(yesOption())
    .addOption(jsonOption())
    .addHelpText("after", examples("belay trust .belay/policy.json", "belay trust --revoke .belay/policy.json"))
    .action((path: string | undefined, options: TrustOptions, command: Command) => {
      const caller = thisProcess();
      if (options.list)
        return path === undefined ? list(caller, options) : command.error("error: --list takes no file");
      if (path === undefined) return command.error("error: name the file, or give --list");
      return (options.revoke ? withdraw : grant)(caller, resolve(caller.cwd, path), options);
    });
}
