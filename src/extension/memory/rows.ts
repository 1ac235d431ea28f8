import { basename, join } from "node:path";
import * as vscode from "vscode";
import { readHandoff } from "../../memory/handoff.ts";
import * as memory from "../../memory/index.ts";
import { loadRedactor } from "../../store/redact/redactor.ts";
import type { Context } from "../context.ts";
import { Row } from "../views/tree.ts";
import { labelOf } from "./sheet.ts";
import { openScopes } from "./scopes.ts";

export interface MemorySubject {
  readonly scope: memory.MemoryScope;
  readonly id: string;
}

type MemoryRow = Row<MemorySubject>;

/** Of each group. Recall searches them all. */
const MOST_ROWS = 200;

const GROUPS = [
  ["active", "Remembered", "note"],
  ["stale", "Stale", "history"],
  ["promoted", "Promoted to rules", "law"],
  ["archived", "Archived", "archive"],
] as const;

function group<Item>(
  id: string,
  label: string,
  items: readonly Item[],
  row: (item: Item, at: number) => MemoryRow,
): MemoryRow[] {
  const description = items.length > MOST_ROWS ? `${MOST_ROWS} of ${items.length}` : String(items.length);
  return items.length > 0 ? [new Row({ id, label, description, children: items.slice(0, MOST_ROWS).map(row) })] : [];
}

async function rowsOf(scope: memory.MemoryScope): Promise<MemoryRow[]> {
  const { caller, root } = scope;
  const pending = memory.listPending(scope, await loadRedactor(caller, [root]));
  const records = (await memory.approvedRecords(scope)).sort((a, b) => b.confirmedAt - a.confirmedAt);
  const [handoff, mode, tuning] = [await readHandoff(scope), memory.readMemoryMode(scope), memory.readTuning(scope)];

  const pendingRow = (item: memory.Pending): MemoryRow =>
    new Row({
      id: `${root} ${item.id}`,
      label: labelOf(item),
      description: item.source ?? "found on disk",
      tooltip: item.problem ?? item.name,
      icon: item.problem ? "warning" : "inbox",
      command: ["belay.reviewMemory", item.id],
    });
  const recordRow = (record: memory.KnownRecord, icon: string, at: number): MemoryRow =>
    new Row({
      id: `${root} ${record.status} ${record.id} ${at}`,
      label: record.title,
      description: memory.deservesPromotion(record, tuning) ? "worth promoting" : record.type,
      tooltip: `${memory.statement(record)}\nFrom ${record.source} · confirmed ${new Date(record.confirmedAt).toLocaleDateString()}`,
      icon,
      offers: ["confirm", record.status !== "archived" && "archive", record.status !== "promoted" && "promote"],
      command: ["vscode.open", vscode.Uri.file(join(root, record.file))],
      subject: { scope, id: record.id },
    });

  const modeRow = {
    label: `Mode: ${mode}`,
    tooltip: memory.MEMORY_MODES[mode],
    command: ["belay.setMemoryMode"],
  } as const;
  const handoffRow = handoff.standing === "approved" && {
    label: handoff.data?.goal ?? "Handoff",
    tooltip: handoff.summary,
  };
  return [
    ...(mode === "longterm" ? [] : [new Row<MemorySubject>({ id: `${root} mode`, icon: "circle-slash", ...modeRow })]),
    ...group(`${root} waiting`, "Waiting for you", pending, pendingRow),
    ...(handoffRow
      ? [
          new Row<MemorySubject>({
            id: `${root} handoff`,
            description: "handoff",
            icon: "arrow-swap",
            command: ["belay.showHandoff", scope.root],
            ...handoffRow,
          }),
        ]
      : []),
    ...GROUPS.flatMap(([status, label, icon]) => {
      const own = records.filter((record) => record.status === status);
      return group(`${root} ${status}`, label, own, (record, at) => recordRow(record, icon, at));
    }),
  ];
}

export async function memoryRows(context: Context): Promise<MemoryRow[]> {
  const folders = await Promise.all(
    openScopes(context).map(async (scope) => ({ ...scope, children: await rowsOf(scope) })),
  );
  if (folders.length === 1) return folders.flatMap(({ children }) => children);
  return folders
    .filter(({ children }) => children.length > 0)
    .map(({ root, children }) => new Row({ id: root, label: basename(root), icon: "folder", children }));
}
