import type { Concern } from "../effect.ts";
import type { Moment } from "../judge/moment.ts";
import type { FileRule } from "../policy/policy.ts";
import type { FileChange } from "../verdict.ts";
import { harmToHooks } from "./hook-entries.ts";
import { pickSettings, readSettings } from "./settings.ts";

/** The rules for the files in which hosts keep their hooks and the switches for them. */
const HOST_SETTINGS = new Set(["agent.settings", "agent.editor-settings"]);

/** Whether a setting that the rule covers is added or changed. Taking one away starts nothing. */
async function touches({ coversKey }: FileRule, { path, before = "", after }: FileChange): Promise<boolean> {
  if (!coversKey) return true;
  const next = after === undefined ? undefined : await readSettings(path, after);
  if (!next) return true;
  const old = pickSettings((await readSettings(path, before)) ?? [], coversKey);
  return pickSettings(next, coversKey)
    .keys()
    .some((setting) => !old.has(setting));
}

export async function judgeHookEntries(
  rules: readonly FileRule[],
  change: FileChange,
  moment: Moment,
): Promise<Concern[]> {
  const isHostFile = moment.remote === undefined && rules.some(({ id }) => HOST_SETTINGS.has(id));
  const harm = isHostFile ? await harmToHooks(change) : undefined;
  return harm
    ? [{ rule: "belay.hooks", detail: `${harm} ${moment.show(change.path)}`, target: change.path, change }]
    : [];
}

/** The concerns for one change to a file that these rules cover. `verb` says what happens to it. */
export async function judgeChange(
  rules: readonly FileRule[],
  change: FileChange,
  verb: string,
  moment: Moment,
): Promise<Concern[]> {
  const denied = await judgeHookEntries(rules, change, moment);
  if (denied.length > 0) return denied;
  const concerns: Concern[] = [];
  for (const rule of rules) {
    if (!(await touches(rule, change))) continue;
    concerns.push({ rule: rule.id, detail: `${verb} ${moment.show(change.path)}`, target: change.path, change });
  }
  return concerns;
}
