import { basename, posix } from "node:path";
import * as vscode from "vscode";
import { listQuarantined } from "../../scan/quarantine.ts";
import type { ScanFinding, ScanReport, ScanRule } from "../../scan/model.ts";
import type { Context } from "../context.ts";
import { Row, Tree } from "../views/tree.ts";
import { counted, when } from "../wording.ts";
import { colourOf, rangeOf } from "./marks.ts";
import { decisionsFor } from "./offers.ts";
import type { Entry, Target, Watcher } from "./watcher.ts";

/** With `id`, a file in quarantine. */
export type TrustSubject = Target & { readonly id?: string };
type TrustRow = Row<TrustSubject>;

const ICONS = { error: "error", warning: "warning", note: "info" };
const RULE_ICONS: Readonly<Record<ScanRule, string>> = {
  untrusted: "workspace-untrusted",
  changed: "diff",
  plugin: "extensions",
  tracked: "source-control",
  runs: "terminal",
  setting: "settings-gear",
  unsafe: "comment",
  leak: "cloud-upload",
  hidden: "eye-closed",
  secret: "key",
  link: "file-symlink-file",
  unreadable: "question",
};
/** A longer list is easier to read with its groups closed. */
const MOST_OPEN = 8;

function named({ folder, name }: Target, isOneFolder: boolean): { label: string; description: string } {
  const place = posix.join(isOneFolder ? "" : basename(folder), posix.dirname(name));
  return { label: posix.basename(name), description: place === "." ? "" : place };
}

const closed = (row: TrustRow): TrustRow =>
  Object.assign(row, { collapsibleState: vscode.TreeItemCollapsibleState.Collapsed });

const findingRow = ({ uri }: Entry, finding: ScanFinding, at: number): TrustRow =>
  new Row({
    id: `finding ${at} ${uri.toString()}`,
    label: finding.message,
    tooltip: `Line ${finding.start.line}: ${finding.message}`,
    icon: RULE_ICONS[finding.rule],
    command: ["vscode.open", uri, { selection: rangeOf(finding) }],
  });

function fileRow(entry: Entry, isOneFolder: boolean): TrustRow {
  const { folder, name, file } = entry;
  const [worst] = file.findings;
  const offers = worst ? decisionsFor(file, vscode.workspace.isTrusted) : [];
  const row = new Row({
    id: `file ${folder} ${name}`,
    ...named(entry, isOneFolder),
    tooltip: [name, ...file.runs.map(({ trigger, command }) => `${trigger}: ${command}`)].join("\n"),
    icon: "pass",
    offers: ["reviewFile", ...offers, file.approved && "withdrawApproval"],
    subject: { folder, name },
    children: worst && file.findings.map((finding, at) => findingRow(entry, finding, at)),
  });
  if (worst) row.iconPath = new vscode.ThemeIcon(ICONS[worst.severity], colourOf(worst.severity));
  return row;
}

const group = (label: string, icon: string, children: readonly TrustRow[]): TrustRow[] =>
  children.length > 0 ? [new Row({ id: label, label, description: String(children.length), icon, children })] : [];

const approvedFiles = ({ files }: ScanReport) =>
  files.filter(({ approved, findings }) => approved && findings.length === 0);

function rows({ caller }: Context, watcher: Watcher): TrustRow[] {
  const isOneFolder = watcher.reports.size === 1;
  const flagged = watcher.entries().map((entry) => fileRow(entry, isOneFolder));
  const held = [...watcher.reports].flatMap(([folder, { root }]) =>
    listQuarantined(caller, root).map(({ id, name, time }) => {
      const subject = { folder, name, id };
      const tooltip = `${name}\nQuarantined ${when(time)}`;
      return new Row<TrustSubject>({
        id,
        ...named(subject, isOneFolder),
        tooltip,
        icon: "file",
        offers: ["restoreFile"],
        subject,
      });
    }),
  );
  const faults = [...watcher.faults].map(
    ([folder, fault]) =>
      new Row<TrustSubject>({
        id: `fault ${folder}`,
        label: `Not watched in full: ${fault}`,
        icon: "warning",
        command: ["belay.scan"],
      }),
  );
  const preview = new Row<TrustSubject>({
    id: "restricted",
    label: "Restricted Mode: see what would run",
    icon: "workspace-untrusted",
    command: ["belay.previewFolder"],
  });
  return [
    ...faults,
    ...(vscode.workspace.isTrusted || flagged.length === 0 ? [] : [preview]),
    ...(flagged.length > MOST_OPEN ? flagged.map(closed) : flagged),
    ...group("Quarantined", "archive", held),
    ...group(
      "Approved",
      "workspace-trusted",
      watcher.entries(approvedFiles).map((entry) => fileRow(entry, isOneFolder)),
    ).map(closed),
  ];
}

export function trustView(context: Context, watcher: Watcher): vscode.Disposable {
  const tree = new Tree<TrustSubject>("belay.trust", () => rows(context, watcher));
  function draw(): void {
    const value = watcher.entries().length;
    const examined = watcher.entries(({ files }) => files).length;
    tree.view.badge = value > 0 ? { value, tooltip: `${counted(value, "file")} flagged` } : undefined;
    tree.view.description = `${counted(examined, "file")} watched`;
    tree.refresh();
  }
  return vscode.Disposable.from(tree, watcher.onChange(draw), vscode.workspace.onDidGrantWorkspaceTrust(draw));
}
