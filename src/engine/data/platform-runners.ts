import { namesIn } from "../programs/names.ts";
import { parseOptions } from "../programs/options.ts";
import type { Program, Programs } from "../step.ts";

interface Runner {
  /** The words that come first. */
  readonly subcommand?: string;
  readonly valued: string;
  /** Options whose value is the command. Without them, the operands are. */
  readonly command?: string;
  /** It runs on the platform's machine, and not here with the platform's variables. */
  readonly remote?: boolean;
}

const runner =
  ({ subcommand, valued, command, remote }: Runner): Program =>
  (args, step, name) => {
    const words = subcommand === undefined ? [] : namesIn(subcommand);
    if (!words.every((word, at) => word.split("|").includes(args[at] ?? ""))) return undefined;
    const named = command === undefined ? [] : namesIn(command);
    const spec = { valued: [...namesIn(valued), ...named], stopAtOperand: command === undefined };
    const options = parseOptions(args.slice(words.length), spec);
    if (!remote) return step.run(options.operands);
    const text = command === undefined ? options.operands.join(" ") : options.value(...named);
    if (text === undefined) return undefined;
    const machine = options.value("app", ...(named.includes("a") ? [] : ["a"])) ?? name;
    return step
      .with({ remote: machine, via: [name, ...args.slice(0, words.length)].join(" ") })
      .script({ text }, "bash");
  };

const fly = runner({
  subcommand: "ssh console",
  valued: "a app c config r region u user",
  command: "C command",
  remote: true,
});

/** Tools that run a command on a machine that they manage, or against a hosted app's own database. */
export const platformRunners: Programs = {
  ansible: runner({ valued: "m i u", command: "a args", remote: true }),
  az: runner({ subcommand: "vm run-command invoke", valued: "g n", command: "scripts", remote: true }),
  aws: runner({ subcommand: "ecs execute-command", valued: "cluster task", command: "command", remote: true }),
  gcloud: runner({ subcommand: "compute ssh", valued: "zone project", command: "command", remote: true }),
  vagrant: runner({ subcommand: "ssh", valued: "", command: "c command", remote: true }),
  fly,
  flyctl: fly,
  heroku: runner({ subcommand: "run|run:detached", valued: "a app r remote s size e env", remote: true }),
  netlify: runner({ subcommand: "dev:exec", valued: "context" }),
  railway: runner({ subcommand: "run|local", valued: "s service e environment" }),
};
