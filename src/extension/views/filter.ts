import * as vscode from "vscode";
import { HOST_IDS, HOST_NAMES } from "../../hosts/protocol.ts";
import type { LogQuery } from "../../store/audit/read.ts";
import { inert } from "../visible-text.ts";

export interface Filter extends vscode.QuickPickItem {
  readonly query: LogQuery;
}

const PRESETS: readonly Filter[] = [
  { label: "With a snapshot", query: { kind: "loss" } },
  { label: "Approved", query: { outcome: "approved" } },
  { label: "Denied", query: { outcome: "denied" } },
  { label: "Warnings", query: { kind: "warning" } },
  ...HOST_IDS.map((agent) => ({ label: HOST_NAMES[agent], description: "agent", query: { agent } })),
];

export function pickFilter(): Promise<Filter | undefined> {
  const picker = vscode.window.createQuickPick<Filter>();
  picker.placeholder = "Type part of a command, file or rule, or pick a filter";
  picker.items = PRESETS;
  picker.onDidChangeValue((typed) => {
    const text = typed.trim();
    picker.items = text
      ? [...PRESETS, { label: `Containing “${inert(text)}”`, alwaysShow: true, query: { text } }]
      : PRESETS;
  });
  picker.show();
  return new Promise<Filter | undefined>((resolve) => {
    picker.onDidAccept(() => resolve(picker.selectedItems[0]));
    picker.onDidHide(() => resolve(undefined));
  }).finally(() => picker.dispose());
}
