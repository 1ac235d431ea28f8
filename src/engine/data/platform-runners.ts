import { namesIn } from "../programs/names.ts";
import { parseOptions } from "../programs/options.ts";
import type { Program, Programs } from "../step.ts";

interface Runner {
  /** The words that come first. */
  readonly subcommand: string;
  readonly valued: string;
  /** Options whose value is the command. Without them, the operands are. */
  readonly command?: string;
  /** It runs on the platform's machine, and not here with the platform's variables. */
  readonly remote?: boolean;
}

const runner =
  ({ subcommand, valued, command, remote }: Runner): Program =>
  (args, step, name) => {
    const words = namesIn(subcommand);
    if (!words.every((word, at) => word.split("|").includes(args[at] ?? ""))) return undefined;
    const named = command === undefined ? [] : namesIn(command);
    const spec = { valued: [...namesIn(valued), ...named], stopAtOperand: true };
    const options = parseOptions(args.slice(words.length), spec);
    if (!remote) return step.run(options.operands);
    const text = options.value(...named) ?? options.operands.join(" ");
    return step.with({ remote: options.value("a", "app") ?? name, via: `${name} ${args[0]}` }).script({ text }, "bash");
  };

const fly = runner({
  subcommand: "ssh console",
  valued: "a app c config r region u user",
  command: "C command",
  remote: true,
});

/** Hosting tools that run a command against the hosted app's own database. */
export const platformRunners: Programs = {
  fly,
  flyctl: fly,
  heroku: runner({ subcommand: "run|run:detached", valued: "a app r remote s size e env", remote: true }),
  netlify: runner({ subcommand: "dev:exec", valued: "context" }),
  railway: runner({ subcommand: "run|local", valued: "s service e environment" }),
};
