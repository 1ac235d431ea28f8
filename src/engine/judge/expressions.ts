// Rules that are regular expressions over a command's whole text, as MaaawKit's users write them.
import { createContext, Script } from "node:vm";
import type { Concern } from "../effect.ts";
import type { ExpressionRule } from "../policy/policy.ts";
import { once } from "../remember.ts";
import { excerpt } from "./commands.ts";

/** An expression can backtrack without end, and only a script's timeout interrupts that. */
const TIMEOUT_MS = 1000;
const runner = once(() => ({ script: new Script("work()"), context: createContext() }));

export function judgeExpressions(command: string, rules: readonly ExpressionRule[]): Concern[] {
  const { script, context } = runner();
  let raised: readonly ExpressionRule[] = [];
  context.work = () => (raised = rules.filter(({ expression }) => command.search(expression) >= 0));
  script.runInContext(context, { timeout: TIMEOUT_MS });
  return raised.map(({ id }) => ({ rule: id, detail: `runs ${excerpt(command)}`, target: command }));
}
