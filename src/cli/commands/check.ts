import { PassThrough, type Readable } from "node:stream";
import { Option, type Command } from "commander";
import * as z from "zod/mini";
import type { Check, CommandToCheck } from "../../guard/check.ts";
import { HOST_IDS, type HostId } from "../../hosts/protocol.ts";
import { thisProcess } from "../../store/caller.ts";
import { errorMessage } from "../../store/errors.ts";
import { EXIT } from "../exit-codes.ts";
import { findingData, printFindings } from "../findings.ts";
import { jsonLine, print, printError, printJson, styled } from "../output.ts";
import { examples, jsonOption } from "../usage.ts";

const SHELLS = ["bash", "powershell", "cmd"] as const;
const READ_AHEAD = 2 ** 21;

interface CheckOptions extends Pick<CommandToCheck, "cwd" | "shell"> {
  readonly host?: HostId;
  readonly batch?: boolean;
  readonly json?: boolean;
}

const HEADLINES = {
  allow: [styled("green", "Allow"), ": Belay has no objection."],
  ask: [styled("yellow", "Ask"), ": Belay would ask you first."],
  deny: [styled("red", "Deny"), ": Belay would refuse this."],
};

const checkData = ({ decision, findings }: Check): object => ({ decision, findings: findings.map(findingData) });

async function checkOne(command: string, { cwd, shell, host, json }: CheckOptions): Promise<void> {
  const { checkCommand } = await import("../../guard/check.ts");
  const check = await checkCommand(thisProcess(), { command, cwd, shell, agent: host ?? "any" });
  const { decision, findings, snapshot, roots, problems } = check;
  process.exitCode = decision === "allow" ? EXIT.success : EXIT[decision];
  for (const { message } of problems) printError(message);
  if (json) return printJson({ ...checkData(check), snapshot });
  print(...HEADLINES[decision], snapshot ? " It would take a snapshot before the command runs." : "");
  printFindings(findings, roots);
}

/** Gives the lines that have arrived together. Not `readline`, which also splits at U+2028, valid in a JSON string. */
async function* readLines(input: Readable): AsyncGenerator<string[]> {
  let partial = "";
  for await (const chunk of input
    .setEncoding("utf8")
    .pipe(new PassThrough({ highWaterMark: READ_AHEAD, encoding: "utf8" }))) {
    const lines: string[] = chunk.split("\n");
    lines[0] = partial + lines[0];
    partial = lines.pop() ?? "";
    yield lines;
  }
  yield [partial];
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
  const { openChecker } = await import("../../guard/check.ts");
  const read = lineReader();
  const reported = new Set<string>();
  async function answer(line: string, number: number, checker: ReturnType<typeof openChecker>): Promise<object> {
    try {
      const { command, cwd = defaults.cwd, shell = defaults.shell } = read(line);
      const check = await checker({ command, cwd, shell, agent: defaults.host ?? "any" });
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
  for await (const lines of readLines(process.stdin)) {
    const checker = openChecker(thisProcess());
    let answers = "";
    for (const line of lines) {
      number++;
      // Trimming also takes off a byte order mark.
      const text = line.trim();
      if (text) answers += jsonLine(await answer(text, number, checker));
    }
    const failure = await new Promise((written) => process.stdout.write(answers, written));
    // Nobody reads the answers any more, and the input may be endless.
    if (failure) return;
  }
}

export function addCheckCommand(program: Command): void {
  program
    .command("check")
    .description("explain what Belay would say to a command, without running it")
    .argument("[command]", "the whole command, in quotes")
    .option("--cwd <folder>", "the folder that the command would run in")
    .addOption(new Option("--shell <shell>", "its shell (default: powershell on Windows, else bash)").choices(SHELLS))
    .addOption(new Option("--host <host>", "also under the manifest of this host").choices(HOST_IDS))
    .option("--batch", "answer each {command, cwd, shell?} line of stdin with a {decision, findings} line")
    .addOption(jsonOption())
    .showHelpAfterError("Put the whole command in quotes: belay check 'rm -rf build'. Add --help for more.")
    .addHelpText("after", "\nExits with 0 for allow, 3 for ask and 4 for deny.")
    .addHelpText("after", examples("belay check 'git reset --hard'", "belay check --batch < commands.jsonl"))
    .action((command: string | undefined, options: CheckOptions, self: Command) => {
      if (options.batch && command !== undefined) self.error("error: --batch takes its commands from stdin");
      if (options.batch) return checkBatch(options);
      return command === undefined ? self.error("error: give a command, or --batch") : checkOne(command, options);
    });
}
