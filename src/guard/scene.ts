import type { Action } from "../engine/action.ts";
import { judge } from "../engine/index.ts";
import type { Manifest } from "../engine/manifest/manifest.ts";
import type { Policy } from "../engine/policy/policy.ts";
import type { Authorship, Places, Situation } from "../engine/situation.ts";
import type { Finding, Verdict } from "../engine/verdict.ts";
import { loadPolicy, type LoadedPolicy } from "../policy/load.ts";
import type { Caller } from "../store/caller.ts";
import { diskFacts, findPlaces, realPath } from "../workspace/index.ts";

/** The longest that one verdict may take. */
export const JUDGE_BUDGET_MS = 15_000;

/** Where a call is made and under which policy. It outlasts a verdict; facts about the disk do not. */
export interface Scene extends LoadedPolicy {
  readonly caller: Caller;
  readonly cwd: string;
  readonly places: Places;
  readonly manifests?: readonly Manifest[];
}

export async function openScene(caller: Caller, cwd: string, roots: readonly string[]): Promise<Scene> {
  const places = findPlaces(caller, roots);
  return { caller, cwd: realPath(caller, cwd), places, ...(await loadPolicy(caller, places.workspace)) };
}

export interface JudgeOptions {
  readonly budgetMs?: number;
  readonly authorship?: Authorship;
}

/** The scene with the disk and git as they are now. */
export function situationOf(scene: Scene, { budgetMs = JUDGE_BUDGET_MS, authorship }: JudgeOptions = {}): Situation {
  const { caller, cwd, places, policy, manifests } = scene;
  const deadline = performance.now() + budgetMs;
  const facts = diskFacts(caller, deadline);
  return { cwd, env: caller.env, platform: caller.platform, places, facts, policy, manifests, authorship, deadline };
}

export const judgeIn = (scene: Scene, actions: readonly Action[], options?: JudgeOptions): Promise<Verdict> =>
  judge(actions, situationOf(scene, options));

/** A verdict that the guard reaches without the engine. */
export function verdictOf(policy: Policy, rule: "check.limit" | "check.incomplete", detail: string): Verdict {
  const { decision, reason, instead, undo } = policy.rule(rule);
  if (decision === "allow") return { decision, findings: [] };
  return { decision, findings: [{ rule, decision, reason, instead, undo, detail, route: [] }] };
}

/** A loss that the verdict's snapshot would undo: what `relaxed` and away mode let through. */
export const isUndoable = ({ decision, undo }: Finding, { atRisk }: Verdict): boolean =>
  decision === "ask" && undo === "snapshot" && atRisk !== undefined;

/** The findings that the level leaves standing, before any pause or permission. */
export const findingsAtLevel = ({ policy }: Scene, verdict: Verdict): Finding[] =>
  verdict.findings.filter((finding) => policy.level !== "relaxed" || !isUndoable(finding, verdict));
