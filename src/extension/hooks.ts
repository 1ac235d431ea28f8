import * as vscode from "vscode";
import { HOST_NAMES, type HostId } from "../hosts/protocol.ts";
import * as setup from "../setup/index.ts";
import type { Section } from "../webview/protocol.ts";
import { openFolders, tell, type Context } from "./context.ts";
import { editorAsOwner } from "./owner.ts";
import { confirmInPanel, plannedFiles } from "./panel/confirm.ts";

function refusals({ refused }: setup.SetupPlan): Section[] {
  const items = refused.map(({ host, problem }) => ({ name: HOST_NAMES[host], note: problem }));
  return items.length > 0 ? [{ heading: "Left alone", items }] : [];
}

/** A plan that changes no file needs no agreement. */
async function agree({ caller, panel }: Context, plan: setup.SetupPlan, action: string): Promise<boolean> {
  if (plan.changes.length === 0 && plan.refused.length === 0) return true;
  const possible = plan.hosts.length > 0;
  const agreed = await confirmInPanel(panel, {
    title: possible ? `${action} for ${setup.nameHosts(plan.hosts)}` : "No file can be changed",
    subtitle: "Only Belay's own entries change.",
    files: plannedFiles(caller, plan.changes),
    sections: refusals(plan),
    assurance: possible ? { tone: "safe", text: "Each file is backed up first." } : undefined,
    action: possible ? action : undefined,
  });
  return agreed !== undefined;
}

async function pickHosts({ caller }: Context): Promise<HostId[]> {
  const items = setup
    .readHookStates(caller)
    .map(({ host, detected, state }) => ({
      host,
      label: HOST_NAMES[host],
      description: state === "installed" ? "already set up" : detected ? "found" : "not found",
      picked: detected,
    }))
    .sort((a, b) => Number(b.picked) - Number(a.picked));
  const options = { title: "Set Up Hooks", placeHolder: "Agents to protect", canPickMany: true } as const;
  return ((await vscode.window.showQuickPick(items, options)) ?? []).map(({ host }) => host);
}

export async function setUpHooks(context: Context): Promise<void> {
  const { caller, extension, monitor } = context;
  const hosts = await pickHosts(context);
  if (hosts.length === 0) return;
  const plan = setup.planInstall(caller, hosts);
  if (!(await agree(context, plan, "Set Up Hooks"))) return;
  await setup.applyInstall(caller, plan, editorAsOwner(extension.extensionPath));
  monitor.readHooks();
  const [cwd = caller.cwd] = openFolders();
  const obstacles = plan.hosts.flatMap((host) => setup.findObstacles({ ...caller, cwd }, host));
  const message = `Hooks are set up for ${setup.nameHosts(plan.hosts)}. Restart any agent that is running.`;
  tell("Information", message, { "Try a Demo": ["belay.demo"], "Run Doctor": ["belay.doctor"] });
  for (const obstacle of obstacles) tell("Warning", obstacle);
}

export async function removeHooks(context: Context): Promise<void> {
  const plan = setup.planUninstall(context.caller);
  if (!(await agree(context, plan, "Remove Hooks"))) return;
  await setup.applyUninstall(context.caller, plan);
  context.monitor.readHooks();
  tell("Information", plan.changes.length > 0 ? "Belay's hooks are removed." : "No hook was set up.");
}

/** After an update of the extension or the editor, hooks that are set up go on with the new files. */
export async function keepRuntimeCurrent({ caller, extension, monitor }: Context): Promise<void> {
  await setup.refreshOwner(caller, editorAsOwner(extension.extensionPath)).finally(() => monitor.readHooks());
}
