import { planAfterEdit, turnOff, turnOn, WHAT_IS_APPROVED } from "../../after-edit/approval.ts";
import { SETTINGS_FILE } from "../../after-edit/place.ts";
import { findWorkspace } from "../../workspace/index.ts";
import { openFolders, tell, type Context } from "../context.ts";
import { confirmInPanel } from "../panel/confirm.ts";
import { homePath } from "../wording.ts";
import { pickTrustedFolder } from "./folders.ts";

export async function askToTurnOn({ caller, panel }: Context): Promise<void> {
  const root = await pickTrustedFolder("Whose edits are to be checked?");
  if (!root) return;
  const plan = planAfterEdit(caller, root);
  const { path, text } = plan.subject;
  const agreed = await confirmInPanel(panel, {
    title: "Run this project's checks after each edit?",
    subtitle: `In ${homePath(caller, root)} · the agent is told what they find`,
    files: [
      { name: SETTINGS_FILE, note: plan.changes.length > 0 ? "new file" : "", load: () => ({ path, after: text }) },
    ],
    assurance: { tone: "neutral", text: WHAT_IS_APPROVED },
    action: "Turn On",
  });
  if (!agreed) return;
  await turnOn(caller, plan);
  tell("Information", `Checks after an edit are on. A change to ${SETTINGS_FILE} needs your approval again.`);
}

export async function turnOffEverywhere({ caller }: Context): Promise<void> {
  const roots = openFolders().flatMap((cwd) => [cwd, ...findWorkspace({ ...caller, cwd }).roots]);
  for (const root of new Set(roots)) await turnOff(caller, root);
  tell("Information", "Checks after an edit are off in this window's folders.");
}
