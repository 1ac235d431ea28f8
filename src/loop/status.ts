import { counted } from "../engine/loss/describe.ts";
import { objectionTo } from "../guard/own-command.ts";
import type { Caller } from "../store/caller.ts";
import { visibleLine } from "../store/hidden-text.ts";
import { isRunning } from "../store/lock.ts";
import { headOf } from "../store/program-output.ts";
import { loadRedactor } from "../store/redact/redactor.ts";
import { hasLoopFile } from "./place.ts";
import { progressOf, readProgress, STALL_AFTER, type Progress } from "./progress.ts";
import { guardRefusal, loopStanding, type Refusal } from "./standing.ts";

export type Phase = "none" | "refused" | "waiting" | "running" | "failing" | "stalled" | NonNullable<Progress["ended"]>;

/** All of it is redacted, and none of it comes from a file that the person has not approved. */
export interface LoopStatus extends Partial<Pick<Progress, "oracle" | "iteration" | "maxIterations" | "output">> {
  readonly phase: Phase;
  readonly summary: string;
  /** What to do about a refusal. */
  readonly cure?: string;
  readonly goal?: string;
}

function phaseOf({ ended, runner, streak }: Progress): Exclude<Phase, "none" | "refused"> {
  if (ended) return ended;
  if (runner !== undefined && isRunning(runner)) return "running";
  if (streak === 0) return "waiting";
  return streak >= STALL_AFTER ? "stalled" : "failing";
}

export function statusOf(progress: Progress): LoopStatus {
  const { oracle, iteration, maxIterations, output, result, streak } = progress;
  const count = `The agent was sent back ${iteration} of ${counted(maxIterations, "time")}.`;
  const phase = phaseOf(progress);
  const summary = {
    waiting: "The oracle runs when an agent next stops.",
    running: `The oracle is running. ${count}`,
    failing: `The oracle ${result}. ${count}`,
    stalled: `The oracle has failed in the same way ${streak} times in a row. ${count}`,
    passed: `The oracle passed, and the loop has ended. ${count}`,
    spent: `The loop has spent its budget, and the oracle has not passed. ${count}`,
    stopped: "The loop was stopped.",
  }[phase];
  return { phase, summary, oracle, iteration, maxIterations, output };
}

const refused = ({ why, cure }: Refusal): LoopStatus => ({
  phase: "refused",
  summary: `The oracle does not run. ${why}`,
  cure,
});

/** The loop of this folder, or how its last one ended. Runs nothing and writes nothing. */
export async function loopStatus(caller: Caller, folder: string): Promise<LoopStatus> {
  if (!hasLoopFile(folder)) {
    const last = readProgress(caller, folder);
    return last
      ? statusOf({ ...last, ended: last.ended ?? "stopped" })
      : { phase: "none", summary: "There is no verification loop here." };
  }
  const standing = await loopStanding(caller, folder);
  // The loop may have ended while git was asked.
  if ("why" in standing) return hasLoopFile(folder) ? refused(standing) : loopStatus(caller, folder);
  const { oracle, goal } = standing.loop;
  const redactor = await loadRedactor(caller, [folder]);
  const objection = await objectionTo(caller, folder, oracle);
  if (objection !== undefined) return refused(guardRefusal(redactor.text(objection)));
  return {
    ...statusOf(progressOf(caller, folder, standing, redactor.text(oracle))),
    goal: goal && redactor.text(goal),
  };
}

/** One line for an agent that starts work here. Undefined, at the cost of one stat, when there is no loop file. */
export async function describeLoop(caller: Caller, folder: string): Promise<string | undefined> {
  if (!hasLoopFile(folder)) return undefined;
  const { oracle, goal, summary } = await loopStatus(caller, folder);
  if (oracle === undefined) return "There is a loop file here that Belay does not run.";
  return visibleLine(`Oracle: ${headOf(oracle, 200)}. ${goal ? `Goal: ${headOf(goal, 200)}. ` : ""}${summary}`);
}
