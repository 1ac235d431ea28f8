import type { Concern, Effect } from "../effect.ts";
import { onlyExplains, readInvocation } from "../policy/command-pattern.ts";
import type { Step } from "../step.ts";
import { showUnknown } from "../text.ts";
import type { Moment } from "./moment.ts";

type Command = Omit<Extract<Effect, { kind: "command" }>, "kind">;

type CommandMoment = Moment & Partial<Pick<Step, "variable">>;

const SHOWN_LENGTH = 200;
/** Output that holds a secret names a source in this made-up folder, and so is followed through pipes as a file is. */
const OUTPUTS = "/dev/secret-output/";

/** Text for a finding's detail: on one line, and cut where it is long. */
export function excerpt(text: string): string {
  const line = showUnknown(text.trim().slice(0, 10 * SHOWN_LENGTH)).replace(/\s+/g, " ");
  return line.length > SHOWN_LENGTH ? `${line.slice(0, SHOWN_LENGTH)}…` : line;
}

function raisedRules({ program, args }: Command, moment: CommandMoment, onOutput: boolean): string[] {
  const { policy, deadline } = moment.situation;
  const candidates = policy.commandRules(program).filter((rule) => rule.onOutput === onOutput);
  if (candidates.length === 0) return [];
  const invocation = readInvocation(args, { deadline, variable: (name) => moment.variable?.(name) });
  if (onlyExplains(invocation)) return [];
  return [...new Set(candidates.filter(({ matches }) => matches(invocation)).map(({ id }) => id))];
}

const lineOf = ({ program, args }: Command): string => showUnknown([program, ...args].join(" "));

/** The command rules that a program's arguments raise. */
export const judgeCommand = (command: Command, moment: CommandMoment): Concern[] =>
  raisedRules(command, moment, false).map((rule) => {
    const target = lineOf(command);
    const isTool = command.program.startsWith("mcp:");
    return { rule, detail: `${isTool ? "calls" : "runs"} ${excerpt(target)}`, target };
  });

/** What to add to the `sources` of a program's output. Empty unless it prints a secret. */
export const secretSources = (command: Command, moment: CommandMoment): string[] =>
  raisedRules(command, moment, true).map(
    (rule) => `${OUTPUTS}${rule}/${Buffer.from(excerpt(lineOf(command))).toString("hex")}`,
  );

/** The rule and the command behind a source that `secretSources` named. Undefined for any other path. */
export function secretOutputOf(source: string): { rule: string; command: string } | undefined {
  if (!source.startsWith(OUTPUTS)) return undefined;
  const [, rule, hex] = /^(secret\.[a-z-]+)\/(\w+)$/.exec(source.slice(OUTPUTS.length)) ?? [];
  return rule === undefined ? undefined : { rule, command: Buffer.from(hex ?? "", "hex").toString() };
}
