import * as vscode from "vscode";
import type { Context } from "./context.ts";
import { describeStatus, hostLines, type State, type Status } from "./status.ts";
import { inert } from "./visible-text.ts";
import { clip } from "./wording.ts";

function tooltip(state: State, { explanation }: Status): vscode.MarkdownString {
  const text = new vscode.MarkdownString("", true).appendText(explanation);
  const line = (icon: string, words: string) =>
    text.appendMarkdown(`\n\n$(${icon}) `).appendText(inert(clip(words, 300)));
  for (const host of hostLines(state)) line(host.icon, `${host.name}: ${host.text}`);
  for (const warning of state.warnings) line("warning", warning);
  return text;
}

export function statusBar({ monitor }: Context): vscode.Disposable {
  const item = vscode.window.createStatusBarItem("status", vscode.StatusBarAlignment.Left, 1);
  item.name = "Belay";

  function draw(state: State): void {
    const status = describeStatus(state);
    const words = status.label ? `Belay: ${status.label}` : "Belay";
    item.text = `$(${status.icon}) ${words}`;
    item.tooltip = tooltip(state, status);
    item.command = status.command;
    item.accessibilityInformation = { label: `${words}. ${status.explanation}`, role: "button" };
    item.backgroundColor = status.attention ? new vscode.ThemeColor("statusBarItem.warningBackground") : undefined;
  }

  draw(monitor.state);
  item.show();
  return vscode.Disposable.from(item, monitor.onChange(draw));
}
