import { parentOf } from "../engine/paths.ts";
import { loadPolicy } from "../policy/load.ts";
import { foldersAbove } from "../undo/disk.ts";
import * as undo from "../undo/index.ts";
import type { Section } from "../webview/protocol.ts";
import { tell, withProgress, type Context } from "./context.ts";
import { confirmInPanel } from "./panel/confirm.ts";
import { agentName, clip, counted, when } from "./wording.ts";

interface Restoration {
  readonly scope: undo.UndoScope;
  readonly plan: undo.RestorePlan;
}

/** The plan names its own workspace, so the window's folders play no part. */
async function prepare(
  { caller }: Context,
  planner: (scope: undo.UndoScope) => Promise<undo.RestorePlan>,
): Promise<Restoration | undefined> {
  const scopeOf = async (workspace: readonly string[]) => ({
    caller,
    workspace,
    policy: (await loadPolicy(caller, workspace)).policy,
  });
  const plan = await withProgress("Comparing with the snapshot", async () => planner(await scopeOf([])));
  if (!undo.isEmptyPlan(plan)) return { scope: await scopeOf(plan.snapshot.workspace), plan };
  tell("Information", "There is nothing to restore: everything is as it was then.");
  return undefined;
}

/** A folder that comes or goes with the files in it needs no line of its own. */
function withoutImpliedFolders(steps: readonly undo.FileStep[]): undo.FileStep[] {
  const parents = new Set(steps.map(({ path }) => parentOf(path)));
  return steps.filter(({ path, action }) => !parents.has(path) || action === "mode" || action === "replace");
}

async function carryOut({ scope, plan }: Restoration, chosen?: readonly string[]): Promise<void> {
  const result = await withProgress("Restoring", () => undo.restore(scope, plan, chosen));
  const { files, git, failures, warning } = result;
  const count = withoutImpliedFolders(files).length;
  const done = [count > 0 && counted(count, "file"), git.length > 0 && "git's state"].filter(Boolean).join(" and ");
  const problems = failures
    .slice(0, 3)
    .map((failure) => `Not restored: ${undo.nameOfStep(plan, failure)}: ${failure.reason}.`);
  if (failures.length > problems.length)
    problems.push(`${failures.length - problems.length} more are under Why in Activity.`);
  if (warning) problems.push(warning);
  const back = { "Undo the Restore": ["belay.undo", { subject: { snapshot: result.undo } }] } as const;
  const message = [done ? `Restored ${done}.` : "Nothing was restored.", ...problems].join(" ");
  tell(problems.length > 0 ? "Warning" : "Information", message, result.undo ? back : {});
}

function sectionsOf(plan: undo.RestorePlan): Section[] {
  const git = plan.git.map(({ description }) => ({ name: description, note: "" }));
  const obstacles = plan.obstacles.map((obstacle) => ({
    name: undo.nameOfStep(plan, obstacle),
    note: obstacle.reason,
  }));
  return [
    { heading: "In git, unless you leave a file out", items: git },
    { heading: "Cannot be restored", items: obstacles },
  ].filter(({ items }) => items.length > 0);
}

async function preview(context: Context, restoration: Restoration, title: string): Promise<void> {
  const { scope, plan } = restoration;
  const files = withoutImpliedFolders(plan.files).map((step) => ({
    path: step.path,
    name: undo.nameOfStep(plan, step),
    note: undo.describeStep(step),
    load: () => undo.textsOfStep(scope, plan, step),
  }));
  const possible = files.length + plan.git.length > 0;
  const chosen = await confirmInPanel(context.panel, {
    title,
    subtitle: `${agentName(plan.snapshot.agent)} · as it was at ${when(plan.snapshot.time)}`,
    files,
    selectable: files.length > 0,
    sections: sectionsOf(plan),
    assurance: possible
      ? { tone: "safe", text: "What this replaces is saved first, so it can be undone too." }
      : undefined,
    action: possible ? "Restore" : undefined,
  });
  if (!chosen) return;
  if (chosen.length === files.length) return carryOut(restoration);
  await carryOut(restoration, pathsToRestore(plan, new Set(files).difference(new Set(chosen))));
}

/** Naming a folder restores all in it, so the folders above a file that was left out are left out too. */
function pathsToRestore({ files }: undo.RestorePlan, leftOut: ReadonlySet<{ readonly path: string }>): string[] {
  const excluded = new Set([...leftOut].flatMap(({ path }) => [path, ...foldersAbove(path)]));
  return files.map(({ path }) => path).filter((path) => !excluded.has(path));
}

export async function undoNow(context: Context, snapshot: string): Promise<void> {
  const restoration = await prepare(context, (scope) => undo.planRestore(scope, snapshot));
  if (restoration) await carryOut(restoration);
}

export async function previewSnapshot(context: Context, snapshot: string): Promise<void> {
  const restoration = await prepare(context, (scope) => undo.planRestore(scope, snapshot));
  if (!restoration) return;
  const { kind, title } = restoration.plan.snapshot;
  await preview(
    context,
    restoration,
    kind === "checkpoint" ? "Restore from a checkpoint" : `Undo “${clip(title, 80)}”`,
  );
}

export async function previewConversation(context: Context, conversation: string): Promise<void> {
  const restoration = await prepare(context, (scope) => undo.planConversationUndo(scope, conversation));
  if (restoration) await preview(context, restoration, "Undo this conversation, and all that changed since it began");
}
