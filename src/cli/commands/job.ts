import { InvalidArgumentError, Option, type Command } from "commander";
import { JOB_MODES } from "../../bridge/modes.ts";
import { examples, jsonOption, yesOption } from "../usage.ts";

const actions = () => import("../jobs/actions.ts");

function minutes(text: string): number {
  if (!(Number(text) > 0)) throw new InvalidArgumentError("Give a number of minutes above 0.");
  return Number(text);
}

export function addJobCommand(program: Command): void {
  const job = program
    .command("job")
    .description("hand a task to another agent, which works in a copy under a manifest");
  const add = (usage: string, description: string): Command =>
    job.command(usage).description(description).addOption(jsonOption());
  const background = (): Option => new Option("--background", "start it, and do not wait");

  add("run", "prepare a job; nothing runs without --run or --background")
    .option("--agent <agent>", "claude, codex, gemini, copilot, cursor, opencode or a configured adapter", "codex")
    .addOption(new Option("--mode <mode>", "the first two only read").choices(JOB_MODES).default(JOB_MODES[0]))
    .requiredOption("--task <text>", "what to do")
    .option("--oracle <command>", "checks a write job's work, in its worktree")
    .option("--minutes <minutes>", "the time limit (default: 60)", minutes)
    .option("--allow-risky", "accept an ask about the worker's own command; a deny stays")
    .addOption(new Option("--run", "start it, and wait").conflicts("background"))
    .addOption(background())
    .addHelpText(
      "after",
      examples(
        'belay job run --agent claude --task "Review my uncommitted changes" --run',
        'belay job run --mode test-fix --task "Mend the cart test" --oracle "npm test" --background',
      ),
    )
    .action(async (options) => (await actions()).run(options));
  add("start <id>", "start a prepared job, and wait")
    .addOption(background())
    .action(async (id, options) => (await actions()).start(id, options));
  add("status [id]", "show a job, or list this workspace's")
    .alias("list")
    .option("--all", "list those of every workspace")
    .action(async (id, options) => (await actions()).status(id, options));
  add("log <id>", "print the worker's output")
    .addOption(new Option("-f, --follow", "go on until the job ends").conflicts("json"))
    .action(async (id, options) => (await actions()).log(id, options));
  add("result <id>", "print the worker's report and what its patch changes").action(async (id, options) =>
    (await actions()).result(id, options),
  );
  add("diff <id>", "show what the patch would change in the checkout").action(async (id, options) =>
    (await actions()).diff(id, options),
  );
  add("apply <id>", "show the patch, and apply it to the checkout")
    .addOption(yesOption())
    .option("--confirm", "with --yes: also give the second confirmation that a protected folder needs")
    .action(async (id, options) => (await actions()).apply(id, options));
  add("cancel <id>", "end the worker and all that it started").action(async (id, options) =>
    (await actions()).cancel(id, options),
  );
  add(
    "cleanup [id]",
    "remove a job with its worktree and patch; without an id, all that have ended and hold no unapplied patch",
  )
    .alias("clean")
    .addOption(yesOption())
    .action(async (id, options) => (await actions()).cleanUp(id, options));
  add("agents", "list the agents that can take a job").action(async (options) => (await actions()).agents(options));
}
