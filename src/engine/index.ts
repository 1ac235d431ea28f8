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
    const manifests = situation.manifests?.length ? await import("./manifest/enforce.ts") : undefined;
    analysis.enforce = manifests?.enforceOnEffect;
    for (const action of actions) {
      manifests?.enforceOnCall(action, step);
      await step.settle();
      await analyseAction(action, step);
      await step.settle();
    }
    // Last, so that an expression that runs out of time hides no other finding.
    const expressions = situation.policy.expressionRules();
    for (const action of actions) {
      if (action.kind !== "run" || expressions.length === 0) continue;
      const concerns = (await import("./judge/expressions.ts")).judgeExpressions(action.command, expressions);
      for (const concern of concerns) analysis.findings.add(concern, { route: [], span: undefined });
    }
  } catch (error) {
    // What was found up to here stays: a failure must not turn a deny into an ask.
    const cause = error instanceof Error ? error.message : String(error);
    const concern =
      error instanceof LimitError
        ? { rule: "check.limit", detail: cause }
        : { rule: "check.incomplete", detail: `could not be checked in full: ${cause}` };
    const origin = { route: [], span: undefined };
    analysis.findings.add(concern, origin);
    // An ask could be waived, and a manifest allows only what it is seen to allow.
    if (situation.manifests?.length) analysis.findings.add({ ...concern, rule: "manifest.program" }, origin);
  }
  return analysis;
}

/** Works out what the actions would do, in order, and gives the verdict. It runs no part of them. */
export async function judge(actions: readonly Action[], situation: Situation): Promise<Verdict> {
  // A manifest denies what is unknown, so nothing may be left unknown to save time.
  if (situation.manifests?.length) return (await analyse(actions, situation, true)).findings.verdict();
  const quick = await analyse(actions, situation, false);
  const verdict = quick.findings.verdict();
  if (verdict.decision === "deny" || !quick.needsDetail) return verdict;
  return (await analyse(actions, situation, true)).findings.verdict();
}
