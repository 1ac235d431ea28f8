// What the folder would run, for the person who is about to trust it.
import * as vscode from "vscode";
import type { Run } from "../../scan/model.ts";
import type { Item } from "../../webview/protocol.ts";
import { withProgress, type Context } from "../context.ts";
import { sheetFinding } from "../findings.ts";
import { confirmInPanel } from "../panel/confirm.ts";
import { counted } from "../wording.ts";
import type { Watcher } from "./watcher.ts";

const VERDICTS = { allow: "", ask: " · Belay would ask first", deny: " · Belay would refuse" };

export const runItem = ({ trigger, command, decision }: Run, file?: string): Item => ({
  name: command.replace(/\r?\n/g, " ↵ "),
  note: `${trigger}${file ? ` in ${file}` : ""}${VERDICTS[decision]}`,
});

export async function previewFolder({ panel }: Context, watcher: Watcher): Promise<void> {
  await withProgress("Scanning the workspace", () => watcher.rescan());
  const entries = watcher.entries(({ files }) => files);
  const runs = entries.flatMap(({ name, file }) => file.runs.map((run) => ({ name, run })));
  const others = entries.flatMap(({ name, file }) =>
    file.findings
      .filter(({ rule }) => rule !== "runs")
      .map(({ message, start }) => ({ name: message, note: `${name}:${start.line}` })),
  );
  const faults = [...watcher.faults].map(([folder, fault]) => ({
    name: `Not scanned in full: ${fault}`,
    note: folder,
  }));
  const { isTrusted } = vscode.workspace;
  const agreed = await confirmInPanel(panel, {
    title:
      runs.length > 0
        ? `This folder would run ${counted(runs.length, "command")}`
        : "Belay found nothing here that runs by itself",
    subtitle: `From ${counted(entries.length, "file")} that agents or the editor act on. Belay ran none of it to find out.`,
    findings: runs.flatMap(({ name, run }) =>
      run.findings.map((finding) =>
        sheetFinding({ ...finding, instead: undefined, route: [name, run.trigger, ...finding.route] }, []),
      ),
    ),
    sections: [
      { heading: "Commands", items: runs.map(({ name, run }) => runItem(run, name)) },
      { heading: "Also flagged", items: [...faults, ...others] },
    ].filter(({ items }) => items.length > 0),
    assurance: {
      tone: "neutral",
      text: "In a trusted folder, the editor and agents start their own hooks, servers and tasks: quarantine what you doubt first. Belay uses no loop file or memory until you approve it.",
    },
    action: isTrusted ? undefined : "Manage Workspace Trust",
  });
  if (agreed) await vscode.commands.executeCommand("workbench.trust.manage");
}
