import type { Concern } from "../effect.ts";
import type { AtRisk } from "../verdict.ts";

/** What one effect comes to. */
export interface Judgement {
  readonly concerns: readonly Concern[];
  readonly risks?: readonly AtRisk[];
}

export const NOTHING: Judgement = { concerns: [] };

export const raise = (rule: string, detail: string, target?: string): Judgement => ({
  concerns: [{ rule, detail, target }],
});

export const combine = (judgements: readonly Judgement[]): Judgement => ({
  concerns: judgements.flatMap(({ concerns }) => concerns),
  risks: judgements.flatMap(({ risks }) => risks ?? []),
});
