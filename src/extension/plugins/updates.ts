import { basename } from "node:path";
import * as vscode from "vscode";
import * as plugins from "../../plugins/index.ts";
import { tell, type Context } from "../context.ts";
import { visibleLine } from "../visible-text.ts";
import { counted } from "../wording.ts";
import { askForSource, carryOut, pickSite, Work } from "./steps.ts";

/** The person's own file is on the right, where it can be edited. */
async function openConflict({ name, local, incoming }: plugins.OpenConflict): Promise<void> {
  const [first, second] = [incoming, local].flatMap((path) => (path ? vscode.Uri.file(path) : []));
  const options = { viewColumn: vscode.ViewColumn.One, preview: false };
  const title = `${visibleLine(basename(name))} (incoming ↔ yours)`;
  if (second) await vscode.commands.executeCommand("vscode.diff", first, second, title, options);
  else if (first) await vscode.commands.executeCommand("vscode.open", first, options);
}

export async function update(context: Context): Promise<void> {
  const site = await pickSite(context);
  const asked = site && (await askForSource(site, "Update Plugin or Toolkit"));
  if (!site || !asked) return;
  const work = new Work(site);
  const plan = await work.run("Planning the update", (at) => plugins.planUpdate(at, asked));
  if (!plan.isCurrent && !(await carryOut(context, work, plan))) return;
  const conflicts = (await plugins.listConflicts(site)).filter(({ plugin }) => plugin === plan.plugin);
  const outcome = plan.isCurrent ? "There is nothing new to apply" : "Updated";
  const rollBack = plan.isCurrent ? undefined : ({ "Roll Back": ["belay.rollBackPlugin"] } as const);
  if (!conflicts[0]) return tell("Information", `${outcome}.`, rollBack);
  await openConflict(conflicts[0]);
  const message = `${outcome}, with ${counted(conflicts.length, "conflict")}. Your files stay as they are until you settle them.`;
  tell("Warning", message, { Settle: ["belay.settleConflict"], ...rollBack });
}

const CHOICES = [
  { label: "Compare and edit", description: "merge by hand, then come back and keep yours", choice: undefined },
  { label: "Keep mine", description: "as it is saved now", choice: "keep" },
  { label: "Take the incoming file", description: "yours is backed up", choice: "take" },
] as const;

export async function settle(context: Context): Promise<void> {
  const site = await pickSite(context);
  if (!site) return;
  const items = (await plugins.listConflicts(site)).map((conflict) => ({
    conflict,
    label: visibleLine(conflict.name),
    description: visibleLine(conflict.reason),
  }));
  if (items.length === 0) return tell("Information", "No conflict is open.");
  const { conflict } = (await vscode.window.showQuickPick(items, { title: "Settle a Conflict" })) ?? {};
  const picked = conflict && (await vscode.window.showQuickPick(CHOICES, { title: visibleLine(conflict.name) }));
  if (!conflict || !picked) return;
  if (!picked.choice) return openConflict(conflict);
  const work = new Work(site);
  if (!(await carryOut(context, work, await plugins.planSettling(work.site, conflict, picked.choice)))) return;
  tell("Information", `Settled ${conflict.name}.`, items.length > 1 ? { Next: ["belay.settleConflict"] } : {});
}

export async function rollBack(context: Context): Promise<void> {
  const site = await pickSite(context);
  if (!site) return;
  const items: (vscode.QuickPickItem & { backup?: { id: string; plugin?: string } })[] = [
    { label: "The last change", description: "an install, an update or a removal" },
    ...plugins.listBackups(site).map(({ id, plugin, belay }) => ({
      label: id,
      description: visibleLine(belay ? `before: ${belay.label}` : "made by AG Kit"),
      backup: { id, plugin },
    })),
  ];
  const picked = await vscode.window.showQuickPick(items, { title: "Roll Back", matchOnDescription: true });
  if (!picked) return;
  const work = new Work(site);
  const plan = await work.run("Reading the backup", (at) => plugins.planRollback(at, picked.backup ?? {}));
  if (!(await carryOut(context, work, plan))) return;
  tell("Information", "Rolled back. MCP backups are separate, and were not restored.", {
    "Restore MCP": ["belay.mcpRestore"],
  });
}
