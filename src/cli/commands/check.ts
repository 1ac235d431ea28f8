import { once } from "node:events";
import { Option, type Command } from "commander";
import * as z from "zod/mini";
import type { Check, CommandToCheck } from "../../guard/check.ts";
import { thisProcess } from "../../store/caller.ts";
import { errorMessage } from "../../store/errors.ts";
import { EXIT } from "../exit-codes.ts";
import { findingData, printFindings } from "../findings.ts";
import { jsonLine, print, printError, printJson, styled } from "../output.ts";
import { examples, jsonOption } from "../usage.ts";

const SHELLS = ["bash", "powershell", "cmd"] as const;

interface CheckOptions extends Omit<CommandToCheck, "command"> {
  readonly batch?: boolean;
  readonly json?: boolean;
}

const HEADLINES = {
  allow: [styled("green", "Allow"), ": Belay has no objection."],
  ask: [styled("yellow", "Ask"), ": Belay would ask you first."],
  deny: [styled("red", "Deny"), ": Belay would refuse this."],
};

const checkData = ({ decision, findings }: Check): object => ({ decision, findings: findings.map(findingData) });

async function checkOne(command: string, { cwd, shell, json }: CheckOptions): Promise<void> {
  const { checkCommand } = await import("../../guard/check.ts");
  const check = await checkCommand(thisProcess(), { command, cwd, shell });
  const { decision, findings, snapshot, roots, problems } = check;
  process.exitCode = decision === "allow" ? EXIT.success : EXIT[decision];
  for (const { message } of problems) printError(message);
  if (json) return printJson({ ...checkData(check), snapshot });
  print(...HEADLINES[decision], snapshot ? " It would take a snapshot before the command runs." : "");
  printFindings(findings, roots);
}

/** Splits at line feeds alone: `readline` also splits at U+2028, which JSON allows inside a string. */
async function* readLines(input: AsyncIterable<string>): AsyncGenerator<string> {
  let partial = "";
  for await (const chunk of input) {
    const [first = "", ...others] = chunk.split("\n");
    partial += first;
    for (const next of others) {
      yield partial;
      partial = next;
    }
  }
  yield partial;
}

function lineReader(): (line: string) => CommandToCheck {
  const schema = z.object({ command: z.string(), cwd: z.nullish(z.string()), shell: z.nullish(z.enum(SHELLS)) });
  return (line) => {
    let json: unknown;
    try {
      json = JSON.parse(line);
    } catch {
      // The parser's message quotes the line, which may hold a secret.
      throw new Error("The line is not valid JSON.");
    }
    const { data, error } = schema.safeParse(json);
    if (data) return { command: data.command, cwd: data.cwd ?? undefined, shell: data.shell ?? undefined };
    const [field = "command"] = error.issues[0]?.path ?? [];
    throw new Error(`"${String(field)}" must be ${field === "shell" ? `one of ${SHELLS.join(", ")}` : "a string"}.`);
  };
}

async function checkBatch(defaults: CheckOptions): Promise<void> {
  const { checkCommand } = await import("../../guard/check.ts");
  const caller = thisProcess();
  const read = lineReader();
  const reported = new Set<string>();
  async function answer(line: string, number: number): Promise<object> {
    try {
      const { command, cwd = defaults.cwd, shell = defaults.shell } = read(line);
      const check = await checkCommand(caller, { command, cwd, shell });
      for (const { message } of check.problems) {
        if (!reported.has(message)) printError(message);
        reported.add(message);
      }
      return checkData(check);
    } catch (error) {
      process.exitCode = EXIT.failure;
      return { decision: "error", findings: [], error: `Line ${number}: ${errorMessage(error)}` };
    }
  }

  let number = 0;
  for await (const line of readLines(process.stdin.setEncoding("utf8"))) {
    number++;
    // Trimming also takes off a byte order mark.
    const text = line.trim();
    if (text && !process.stdout.write(jsonLine(await answer(text, number)))) await once(process.stdout, "drain");
  }
}

export function addCheckCommand(program: Command): void {
  program
    .command("check")
    .description("explain what Belay would say to a command, without running it")
    .argument("[command]", "the whole command, in quotes")
    .option("--cwd <folder>", "the folder that the command would run in")
    .addOption(new Option("--shell <shell>", "its shell (default: powershell on Windows, else bash)").choices(SHELLS))
    .option("--batch", "answer each {command, cwd, shell?} line of stdin with a {decision, findings} line")
    .addOption(jsonOption())
    .addHelpText("after", "\nExits with 0 for allow, 3 for ask and 4 for deny.")
    .addHelpText("after", examples("belay check 'git reset --hard'", "belay check --batch < commands.jsonl"))
    .action((command: string | undefined, options: CheckOptions, self: Command) => {
      if (options.batch && command !== undefined) self.error("error: --batch takes its commands from stdin");
      if (options.batch) return checkBatch(options);
      return command === undefined ? self.error("error: give a command, or --batch") : checkOne(command, options);
    });
}
