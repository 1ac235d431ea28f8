import type { MemoryScope } from "../../memory/places.ts";
import { readRules, RULES_FILE } from "../../rules/content.ts";
import { applyRules, planRules, planRulesRestore } from "../../rules/sync.ts";
import { approve, approvedText } from "../../trust/trust.ts";
import { tell, withProgress, type Context } from "../context.ts";
import { confirmInPanel, plannedFiles } from "../panel/confirm.ts";
import { counted } from "../wording.ts";
import { pickScope } from "./scopes.ts";

async function approveRules({ caller, panel }: Context, scope: MemoryScope): Promise<boolean> {
  const rules = readRules(scope);
  if (!rules || rules.approved) return true;
  const change = { path: rules.path, before: approvedText(caller, rules.path), after: rules.text };
  const agreed = await confirmInPanel(panel, {
    title: "Approve these rules first?",
    subtitle: "Only approved rules are written into agents' instruction files.",
    files: [{ name: RULES_FILE, note: change.before === undefined ? "new" : "changed", load: () => change }],
    action: "Approve Rules",
  });
  if (agreed) await approve(caller, rules);
  return agreed !== undefined;
}

export async function syncRules(context: Context): Promise<void> {
  const scope = await pickScope(context, "Sync Rules");
  if (!scope || !(await approveRules(context, scope))) return;
  const plan = await withProgress("Comparing instruction files", () => planRules(scope));
  if (plan.length === 0)
    return tell("Information", `Nothing to sync. Write rules into ${RULES_FILE}, or add to memory.`);
  const changes = plan.flatMap(({ change }) => change ?? []);
  const remarks = plan.flatMap(({ name, remark }) =>
    remark ? [{ name, note: remark, status: "failed" as const }] : [],
  );
  if (changes.length + remarks.length === 0) return tell("Information", "Every instruction file is in sync.");
  const agreed = await confirmInPanel(context.panel, {
    title: "Write approved rules and memory into these files?",
    subtitle: "Only the marked block changes.",
    sections: remarks.length > 0 ? [{ heading: "Needs your attention", items: remarks }] : [],
    files: plannedFiles(context.caller, changes),
    selectable: changes.length > 1,
    assurance: { tone: "safe", text: "Can be undone: Belay backs the files up first." },
    action: changes.length > 0 ? "Sync Rules" : undefined,
  });
  if (!agreed) return;
  await applyRules(scope, agreed);
  tell("Information", `Synced ${counted(agreed.length, "file")}.`, { Undo: ["belay.restoreRules"] });
}

export async function restoreRules(context: Context): Promise<void> {
  const scope = await pickScope(context, "Undo Rules Sync");
  if (!scope) return;
  const changes = planRulesRestore(scope);
  if (changes.length === 0) return tell("Information", "The files are already as they were before the last sync.");
  const isEdited = changes.some(({ editedSince }) => editedSince);
  const agreed = await confirmInPanel(context.panel, {
    title: "Put the instruction files back?",
    subtitle: `As they were before the last sync.${isEdited ? " That also takes back edits made since." : ""}`,
    files: plannedFiles(context.caller, changes),
    action: "Put Back",
  });
  if (agreed) await applyRules(scope, agreed, "Took back a rules sync");
}
