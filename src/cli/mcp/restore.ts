import * as mcp from "../../mcp-sync/index.ts";
import type { Backup } from "../../store/backups.ts";
import { oneLine, print, printDiff, printJson, styled } from "../output.ts";
import { count, localTime } from "../wording.ts";
import { confirmChanges, diffText } from "./changes.ts";
import { callerOf, type Options, targetsOf } from "./options.ts";

/** Without the saved texts, which hold secrets. */
function list(backups: readonly Backup[], { json }: Options): void {
  const rows = backups.map(({ files, ...backup }) => ({
    ...backup,
    files: files.map(({ path, parts = [] }) => ({ path, servers: parts })),
  }));
  if (json) return printJson(rows);
  if (rows.length === 0) print("There is no MCP backup.");
  for (const { id, time, label, files } of rows) {
    print(styled("bold", id), `  ${localTime(time)}  before ${oneLine(label)}`);
    for (const { path, servers } of files)
      print("  ", oneLine(path), styled("dim", `  ${oneLine(servers.join(", "))}`));
  }
}

export async function restore(id: string | undefined, options: Options): Promise<void> {
  const caller = callerOf(options);
  const targets = options.target && targetsOf(caller, options.target);
  if (options.list) return list(mcp.listSyncBackups(caller, targets), options);
  const plan = mcp.planSyncRestore(caller, { id, targets });
  const redactor = await mcp.openRedactor(caller);
  const changes = await Promise.all(
    plan.changes.map(async (change) => ({
      path: change.path,
      note: change.note,
      diff: await diffText(change, redactor),
    })),
  );
  for (const { path, note, diff } of options.json ? [] : changes) {
    print(styled("bold", oneLine(path)), note ? `\n${oneLine(note)}` : "");
    printDiff(diff);
  }
  const applied = !options.dryRun && changes.length > 0;
  if (applied) await confirmChanges(`Restore ${count(changes.length, "file")}?`, plan.changes, redactor, options);
  const backup = applied ? await mcp.applySyncRestore(caller, plan) : undefined;
  if (options.json) printJson({ restored: plan.backup.id, changes, applied, backup: backup?.id });
  else if (backup) print(`Restored ${plan.backup.id}. \`belay mcp restore ${backup.id}\` takes that back.`);
  else if (changes.length === 0) print(`The servers are already as in backup ${plan.backup.id}.`);
}
