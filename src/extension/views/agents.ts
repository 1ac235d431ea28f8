import * as vscode from "vscode";
import type { Context } from "../context.ts";
import { hostLines, type State } from "../status.ts";
import { Row, Tree } from "./tree.ts";

function rows(state: State): Row<never>[] {
  const isSetUp = state.hooks?.some((hook) => hook.state !== "absent");
  const hosts = (isSetUp ? hostLines(state) : []).map(
    ({ host, name, icon, text }) =>
      new Row<never>({ id: host, label: name, description: text, tooltip: `${name}: ${text}`, icon }),
  );
  const warnings = state.warnings.map(
    (label, index) => new Row<never>({ id: `warning ${index}`, label, icon: "warning" }),
  );
  return [...warnings, ...hosts];
}

export function agentsView({ monitor }: Context): vscode.Disposable {
  const tree = new Tree("belay.agents", () => rows(monitor.state));
  return vscode.Disposable.from(
    tree,
    monitor.onChange(() => tree.refresh()),
  );
}
