import { basename, dirname, resolve } from "node:path";
import { isWithin, join } from "../../engine/paths.ts";
import { loadPolicy } from "../../policy/load.ts";
import type { Caller } from "../../store/caller.ts";
import * as undo from "../../undo/index.ts";
import { findWorkspace, realPath } from "../../workspace/index.ts";
import { confirm } from "../confirm.ts";
import { EXIT } from "../exit-codes.ts";
import { oneLine, print, printError, printJson } from "../output.ts";
import { count } from "../wording.ts";
import { listUndo } from "./list.ts";
import { previewOf, printPreview } from "./preview.ts";

export interface UndoOptions {
  readonly list?: boolean;
  readonly all?: boolean;
  readonly conversation?: string | true;
  readonly file?: readonly string[];
  readonly dryRun?: boolean;
  readonly yes?: boolean;
  readonly json?: boolean;
}

async function findPlan(scope: undo.UndoScope, id: string | undefined, { conversation }: UndoOptions) {
  if (id !== undefined) return undo.planRestore(scope, id);
  if (conversation === undefined) {
    const plan = await undo.planNewestLoss(scope);
    if (!plan) throw new Error('This workspace has no loss left to undo. "belay undo --list" shows its snapshots.');
    return plan;
  }
  const snapshots = undo.listSnapshots(scope.caller, scope.workspace);
  const name = conversation === true ? snapshots.find(({ start }) => start)?.conversation : conversation;
  if (name === undefined) throw new Error("This workspace has no checkpoint from the start of a conversation.");
  return undo.planConversationUndo(scope, name);
}

/** A link that is named is itself meant, so only the folders above it are resolved. */
function narrowToFiles(caller: Caller, plan: undo.RestorePlan, names: readonly string[]): undo.RestorePlan {
  const paths = names.map((name) => {
    const whole = resolve(caller.cwd, name);
    const path = join(realPath(caller, dirname(whole)), basename(whole));
    if ([...plan.files, ...plan.obstacles].some((step) => isWithin(step.path, path))) return path;
    throw new Error(`Snapshot ${plan.snapshot.id} has nothing to restore at ${oneLine(name)}. Nothing was changed.`);
  });
  return undo.narrowPlan(plan, paths);
}

function printResult({ files, git, undo: id }: undo.RestoreResult): void {
  if (id === undefined) return;
  const inGit = git.length > 0 ? ` and made ${count(git.length, "change")} in git` : "";
  print(`Restored ${count(files.length, "path")}${inGit}. To take this back: belay undo ${id}`);
}

export async function runUndo(caller: Caller, id: string | undefined, options: UndoOptions): Promise<void> {
  const workspace = findWorkspace(caller).roots;
  if (options.list) return listUndo(caller, workspace, options);
  const scope = { caller, workspace, policy: (await loadPolicy(caller, workspace)).policy };
  const whole = await findPlan(scope, id, options);
  const plan = options.file ? narrowToFiles(caller, whole, options.file) : whole;
  const preview = await previewOf(scope, plan);
  if (!options.json) printPreview(preview);
  if (!options.json && undo.isEmptyPlan(plan)) print("Everything is already as it was.");
  if (options.dryRun) return options.json ? printJson(preview) : undefined;
  if (plan.files.length + plan.git.length > 0) {
    await confirm("Restore this? What it replaces is saved first.", options);
  }
  const result = await undo.restore(scope, plan);
  const { failures, warning } = result;
  if (options.json) printJson({ ...preview, restored: result.files.length, undo: result.undo, failures, warning });
  else printResult(result);
  for (const { path, reason } of failures) printError(oneLine(`${path} was not restored: ${reason}`));
  if (warning) printError(warning);
  if (failures.length > 0) process.exitCode = EXIT.failure;
}
