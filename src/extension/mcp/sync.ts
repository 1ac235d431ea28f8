import { existsSync } from "node:fs";
import * as vscode from "vscode";
import * as mcp from "../../mcp-sync/index.ts";
import type { Caller } from "../../store/caller.ts";
import { type Context, openFolders, tell, withProgress } from "../context.ts";
import { editorAsOwner } from "../owner.ts";
import { confirmInPanel } from "../panel/confirm.ts";
import { inert } from "../visible-text.ts";
import { counted, homePath } from "../wording.ts";
import type { Scope } from "./index.ts";
import { findPlaces, type Places } from "./places.ts";
import { decisionsIn, planSheet } from "./sheets.ts";

const LAST_TARGETS = "mcpTargets";

const makePlan = ({ extension }: Context, caller: Caller, request: mcp.SyncRequest): Promise<mcp.SyncPlan> =>
  withProgress("Comparing MCP servers", () =>
    mcp.planSync(caller, { ...request, wrapper: mcp.wrapperOf(caller, editorAsOwner(extension.extensionPath)) }),
  );

async function pickTargets(
  { extension: { globalState } }: Context,
  { caller, targets }: Places,
): Promise<mcp.Target[]> {
  const last = globalState.get<string[]>(LAST_TARGETS);
  const items = targets.map((target) => ({
    target,
    label: target.name,
    description: inert(homePath(caller, target.path)),
    picked: last ? last.includes(target.id) : mcp.isPresent(caller, target),
  }));
  const picked = await vscode.window.showQuickPick(items, {
    title: "MCP Servers",
    placeHolder: "Hosts to bring them to",
    canPickMany: true,
  });
  const chosen = picked?.map(({ target }) => target) ?? [];
  if (chosen.length > 0)
    await globalState.update(
      LAST_TARGETS,
      chosen.map(({ id }) => id),
    );
  return chosen;
}

/** One that could not be applied starts unticked. */
async function pickServers({ servers }: mcp.SyncPlan): Promise<string[]> {
  const items = servers.map(({ name, launch, placeholders, findings }) => {
    const obstacle =
      placeholders.length > 0 ? "has a placeholder" : findings[0]?.decision === "deny" ? "denied" : undefined;
    return { name, label: inert(name), description: obstacle, detail: inert(launch), picked: !obstacle };
  });
  const options = { title: "MCP Servers", placeHolder: "Servers to bring", canPickMany: true } as const;
  const picked = items.length > 1 ? await vscode.window.showQuickPick(items, options) : items;
  return picked?.map(({ name }) => name) ?? [];
}

/** The request with the person's choices in it. Undefined when they cancel. */
async function settle({ panel }: Context, caller: Caller, plan: mcp.SyncPlan): Promise<mcp.SyncRequest | undefined> {
  const files = decisionsIn(caller, plan);
  if (files.length === 0 || plan.refusals.length > 0) return plan.request;
  const chosen = await confirmInPanel(panel, {
    title: "Settle these first",
    subtitle: "What you leave unticked stays as it is.",
    files,
    selectable: true,
    optIn: true,
    assurance: files.some(({ kind }) => kind === "wrap")
      ? {
          tone: "neutral",
          text: "Where a host cannot fill in a reference, Belay's wrapper does so at launch. No value is written.",
        }
      : undefined,
    action: "Continue",
  });
  const isChosen = (target: mcp.Target, server: string): boolean =>
    chosen?.some((it) => it.target === target && it.server === server) ?? false;
  return chosen && { ...plan.request, force: isChosen, wrap: isChosen };
}

async function carryOut(
  context: Context,
  caller: Caller,
  first: mcp.SyncPlan,
  words: { title: string; action: string; assurance: string; done: string },
): Promise<void> {
  if (first.servers.length === 0) return tell("Information", `${first.file.path} holds no server.`);
  const servers = await pickServers(first);
  if (servers.length === 0) return;
  const request = await settle(context, caller, await makePlan(context, caller, { ...first.request, servers }));
  if (!request) return;
  const plan = await makePlan(context, caller, request);
  const changes = mcp.changesOf(plan);
  const offer = { action: words.action, assurance: { tone: "safe", text: words.assurance } } as const;
  const isPossible = changes.length > 0 && plan.refusals.length === 0;
  if (!(await confirmInPanel(context.panel, { ...planSheet(caller, plan, words.title), ...(isPossible && offer) })))
    return;
  const backup = await withProgress("Writing MCP servers", () => mcp.applySync(caller, plan));
  tell("Information", `Changed ${counted(changes.length, "file")}. ${words.done}`, {
    Restore: ["belay.mcpRestore", backup?.id],
  });
}

async function firstPlan(context: Context, places: Places, scope?: Scope): Promise<mcp.SyncPlan | undefined> {
  const { caller, source } = places;
  if (!existsSync(source.path)) {
    tell("Information", `There is no list of MCP servers at ${homePath(caller, source.path)} yet.`, {
      "Import from a Host": ["belay.mcpImport"],
    });
    return undefined;
  }
  const targets = scope ? places.targets.filter(({ id }) => id === scope.target) : await pickTargets(context, places);
  return targets.length > 0 ? makePlan(context, caller, { source, targets, servers: serversIn(scope) }) : undefined;
}

const serversIn = (scope?: Scope): string[] | undefined => (scope?.server === undefined ? undefined : [scope.server]);

async function applyPlan(context: Context, caller: Caller, plan: mcp.SyncPlan): Promise<void> {
  if (!vscode.workspace.isTrusted && plan.request.source.id === "list") {
    return tell("Warning", "A workspace's MCP servers cannot be enabled in Restricted Mode.", {
      "Manage Trust": ["workbench.trust.manage"],
    });
  }
  await carryOut(context, caller, plan, {
    title: "Enable these MCP servers for every project?",
    action: "Approve and Apply",
    assurance: "Each file is backed up first. Nothing else in it changes.",
    done: "Restart any agent that is running.",
  });
}

export async function check(context: Context, scope?: Scope): Promise<void> {
  const places = findPlaces(context);
  const plan = await firstPlan(context, places, scope);
  if (!plan) return;
  const hasWork = mcp.changesOf(plan).length + decisionsIn(places.caller, plan).length > 0;
  const goesOn = await confirmInPanel(context.panel, {
    ...planSheet(places.caller, plan, "What a sync of MCP servers would do"),
    assurance: { tone: "neutral", text: "Checking writes nothing and starts no server." },
    action: hasWork ? "Choose What to Apply" : undefined,
  });
  if (goesOn) await applyPlan(context, places.caller, plan);
}

export async function apply(context: Context, scope?: Scope): Promise<void> {
  const places = findPlaces(context);
  const plan = await firstPlan(context, places, scope);
  if (plan) await applyPlan(context, places.caller, plan);
}

export async function importServers(context: Context, scope?: Scope): Promise<void> {
  const { caller, source: list, targets } = findPlaces(context);
  if (openFolders().length === 0 && !existsSync(list.path))
    return tell("Information", "Open the folder that should hold the list first.");
  const items = targets
    .filter(({ path }) => existsSync(path) && path !== list.path)
    .map((target) => ({ target, label: target.name, description: inert(homePath(caller, target.path)) }));
  if (items.length === 0) return tell("Information", "No host has a file of MCP servers to import from.");
  const picked = scope
    ? items.find(({ target }) => target.id === scope.target)
    : await vscode.window.showQuickPick(items, { title: "Import MCP Servers from a Host" });
  if (!picked) return;
  await carryOut(
    context,
    caller,
    await makePlan(context, caller, { source: picked.target, targets: [list], servers: serversIn(scope) }),
    {
      title: `Import from ${picked.label}`,
      action: "Import",
      assurance: "The host's own file is left as it is.",
      done: "The servers are in the list.",
    },
  );
}
