import type { Action } from "./action.ts";
import { analyseAction } from "./analyse-action.ts";
import { AnalysisStep, type Readers } from "./analysis-step.ts";
import { Analysis } from "./analysis.ts";
import { LimitError } from "./limits.ts";
import { runProgram } from "./programs/dispatch.ts";
import { readScript } from "./shells.ts";
import type { Situation } from "./situation.ts";
import type { Verdict } from "./verdict.ts";

const READERS: Readers = { run: runProgram, script: readScript };

async function analyse(actions: readonly Action[], situation: Situation, detailed: boolean): Promise<Analysis> {
  const analysis = new Analysis(situation, detailed);
  try {
    const step = AnalysisStep.first(analysis, READERS);
    for (const action of actions) {
      await analyseAction(action, step);
      await step.settle();
    }
  } catch (error) {
    // What was found up to here stays: a failure must not turn a deny into an ask.
    const cause = error instanceof Error ? error.message : String(error);
    const concern =
      error instanceof LimitError
        ? { rule: "check.limit", detail: cause }
        : { rule: "check.incomplete", detail: `could not be checked in full: ${cause}` };
    analysis.findings.add(concern, { route: [], span: undefined });
  }
  return analysis;
}

/** Works out what the actions would do, in order, and gives the verdict. It runs no part of them. */
export async function judge(actions: readonly Action[], situation: Situation): Promise<Verdict> {
  const quick = await analyse(actions, situation, false);
  const verdict = quick.findings.verdict();
  if (verdict.decision === "deny" || !quick.needsDetail) return verdict;
  return (await analyse(actions, situation, true)).findings.verdict();
}
