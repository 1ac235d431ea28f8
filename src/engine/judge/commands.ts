import type { Concern, Effect } from "../effect.ts";
import { onlyExplains, readInvocation } from "../policy/command-pattern.ts";
import { showUnknown } from "../text.ts";
import type { Moment } from "./moment.ts";

type CommandEffect = Extract<Effect, { kind: "command" }>;

const SHOWN_LENGTH = 200;

/** Text for a finding's detail: on one line, and cut where it is long. */
export function excerpt(text: string): string {
  const line = showUnknown(text.trim().slice(0, 10 * SHOWN_LENGTH)).replace(/\s+/g, " ");
  return line.length > SHOWN_LENGTH ? `${line.slice(0, SHOWN_LENGTH)}…` : line;
}

/** The command rules that a program's arguments raise. */
export function judgeCommand({ program, args }: CommandEffect, { situation }: Moment): Concern[] {
  const candidates = situation.policy.commandRules(program);
  if (candidates.length === 0) return [];
  const invocation = readInvocation(args);
  if (onlyExplains(invocation)) return [];
  const raised = new Set<string>();
  for (const { id, matches } of candidates) {
    if (performance.now() > situation.deadline) {
      raised.add("check.incomplete");
      break;
    }
    if (!raised.has(id) && matches(invocation)) raised.add(id);
  }
  if (raised.size === 0) return [];
  const target = showUnknown([program, ...args].join(" "));
  return [...raised].map((rule) => ({ rule, detail: `runs ${excerpt(target)}`, target }));
}
