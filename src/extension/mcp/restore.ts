import * as vscode from "vscode";
import * as mcp from "../../mcp-sync/index.ts";
import type { Caller } from "../../store/caller.ts";
import { type Context, tell, withProgress } from "../context.ts";
import { confirmInPanel } from "../panel/confirm.ts";
import { inert } from "../visible-text.ts";
import { counted, homePath, when } from "../wording.ts";
import { findPlaces } from "./places.ts";
import { changedFiles } from "./sheets.ts";

async function pickBackup(caller: Caller): Promise<string | undefined> {
  const items = mcp.listSyncBackups(caller).map(({ id, time, label, files }) => ({
    id,
    label: when(time),
    description: inert(`before ${label}`),
    detail: inert(files.map(({ path }) => homePath(caller, path)).join(", ")),
  }));
  if (items.length > 0)
    return (
      await vscode.window.showQuickPick(items, {
        title: "Restore MCP Servers",
        matchOnDescription: true,
        matchOnDetail: true,
      })
    )?.id;
  tell("Information", "There is no MCP backup. Belay makes one before each change.");
  return undefined;
}

export async function restore(context: Context, given?: string): Promise<void> {
  const { caller } = findPlaces(context);
  const id = given ?? (await pickBackup(caller));
  if (id === undefined) return;
  const plan = mcp.planSyncRestore(caller, { id });
  if (plan.changes.length === 0) return tell("Information", "The servers are already as they were then.");
  const files = changedFiles(caller, plan.changes, await mcp.openRedactor(caller));
  const items = plan.changes.flatMap(({ path, note }) => (note ? { name: homePath(caller, path), note } : []));
  const chosen = await confirmInPanel(context.panel, {
    title: "Restore MCP servers",
    subtitle: `As they were at ${when(plan.backup.time)}`,
    sections: items.length > 0 ? [{ heading: "Written to since", items }] : [],
    files,
    selectable: true,
    assurance: { tone: "safe", text: "What this replaces is backed up first." },
    action: "Restore",
  });
  if (!chosen) return;
  const changes = plan.changes.filter((_change, index) => chosen.some((file) => file === files[index]));
  const backup = await withProgress("Restoring MCP servers", () => mcp.applySyncRestore(caller, { ...plan, changes }));
  tell("Information", `Restored ${counted(changes.length, "file")}.`, {
    "Undo the Restore": ["belay.mcpRestore", backup?.id],
  });
}
