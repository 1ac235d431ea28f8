import { isRestricted } from "../guard/windows.ts";
import type { Caller } from "../store/caller.ts";
import { applyChanges, type PlannedChange } from "../store/changes.ts";
import { liesIn, realPath } from "../store/real-path.ts";
import { approve, readSubject, revoke, type Subject } from "../trust/trust.ts";
import { hasSettings, SETTINGS_FILE, settingsPath } from "./place.ts";
import { parseAfterEdit, STARTER } from "./settings.ts";

export const WHAT_IS_APPROVED =
  "Formatters and linters load this project's configuration and plugins, which are code. They will run with your rights after each edit by an agent.";

export interface AfterEditPlan {
  /** What the person is to read. */
  readonly subject: Subject;
  /** Creates the file, where there is none. */
  readonly changes: readonly PlannedChange[];
}

export function planAfterEdit(caller: Caller, root: string): AfterEditPlan {
  const path = settingsPath(root);
  if (isRestricted(caller, root))
    throw new Error("The folder is open in Restricted Mode. Trust the workspace in the editor first.");
  if (!liesIn(root, path))
    throw new Error(`${SETTINGS_FILE} is reached through a link that leaves the workspace. Remove the link.`);
  if (!hasSettings(root))
    return { subject: { path: realPath(path), text: STARTER }, changes: [{ path, after: STARTER, mode: 0o644 }] };
  const subject = readSubject(path);
  parseAfterEdit(subject.text);
  return { subject, changes: [] };
}

/** Call only once the person has seen the plan and agreed. */
export async function turnOn(caller: Caller, { subject, changes }: AfterEditPlan): Promise<void> {
  await applyChanges(caller, "Turn on checks after an edit", changes);
  await approve(caller, subject);
}

/** Withdraws the approval and keeps the file. False when there was none. */
export const turnOff = async (caller: Caller, root: string): Promise<boolean> =>
  liesIn(root, settingsPath(root)) && revoke(caller, settingsPath(root));
