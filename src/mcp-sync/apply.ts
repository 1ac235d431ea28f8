import { recordEvent } from "../store/audit/record.ts";
import type { Backup } from "../store/backups.ts";
import type { Caller } from "../store/caller.ts";
import { applyChanges } from "../store/changes.ts";
import { realPath } from "../store/real-path.ts";
import { approveParts } from "../trust/trust.ts";
import { findWorkspace } from "../workspace/index.ts";
import type { FileChange } from "./documents/file.ts";
import type { SyncPlan } from "./plan.ts";
import { approvedText } from "./review.ts";
import { installWrapper } from "./wrapper/entry.ts";

/** Starts the label of each backup that is made here. */
export const LABEL = "MCP: ";

/** Backs up, writes all or nothing, and logs. Undefined when there was nothing to change. */
export async function writeChanges(
  caller: Caller,
  summary: string,
  changes: readonly FileChange[],
): Promise<Backup | undefined> {
  for (const { verify } of changes) verify?.();
  const backup = await applyChanges(caller, LABEL + summary, changes);
  if (!backup) return undefined;
  const note = changes.map(({ path, parts }) => `${path}: ${parts.join(", ")}`).join("\n");
  const [workspace] = findWorkspace(caller).roots;
  await recordEvent(caller, {
    kind: "sync",
    outcome: "done",
    summary: LABEL + summary,
    note,
    backup: backup.id,
    workspace,
  });
  return backup;
}

export const changesOf = ({ targets }: SyncPlan): FileChange[] => targets.flatMap(({ change }) => change ?? []);

/** Call only once the person has agreed to this plan. It writes what was shown, and does not read the source again. */
export async function applySync(caller: Caller, plan: SyncPlan): Promise<Backup | undefined> {
  const { request, file, servers, targets, refusals } = plan;
  if (refusals.length > 0) throw new Error(["Nothing was changed.", ...refusals].join("\n"));
  const changes = changesOf(plan);
  const written = new Set(changes.flatMap(({ parts }) => parts));
  const unapproved = servers.filter(({ name, approval = "trusted" }) => written.has(name) && approval !== "trusted");
  if (unapproved.length > 0) {
    const texts = new Map(unapproved.map(({ name }) => [name, approvedText(file.servers.get(name))]));
    await approveParts(caller, realPath(file.path), texts);
  }
  const needsWrapper = targets.some(({ steps }) => steps.some(({ wrapped }) => wrapped));
  if (needsWrapper && request.wrapper) installWrapper(request.wrapper);
  const names = targets.filter(({ change }) => change).map(({ target }) => target.name);
  return writeChanges(caller, `synced from ${request.source.name} to ${names.join(", ")}`, changes);
}
