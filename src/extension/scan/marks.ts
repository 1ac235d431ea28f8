// Findings where the person already looks: on the line, with quick fixes, and in the Explorer.
import * as vscode from "vscode";
import { SCAN_RULES, type ScanFinding, type Severity } from "../../scan/model.ts";
import { findHidden } from "../../scan/text/hidden.ts";
import { inert } from "../visible-text.ts";
import { DECISIONS, decisionsFor } from "./offers.ts";
import type { Entry, Watcher } from "./watcher.ts";

const SOURCE = "Belay";
const { Error, Warning, Information } = vscode.DiagnosticSeverity;
const LEVELS = { error: Error, warning: Warning, note: Information };
const COLOURS = { error: "list.errorForeground", warning: "list.warningForeground", note: "editorInfo.foreground" };

export const colourOf = (severity: Severity): vscode.ThemeColor => new vscode.ThemeColor(COLOURS[severity]);

export const rangeOf = ({ start, end }: ScanFinding): vscode.Range =>
  new vscode.Range(start.line - 1, start.column - 1, end.line - 1, end.column - 1);

const diagnosticOf = (finding: ScanFinding): vscode.Diagnostic =>
  Object.assign(new vscode.Diagnostic(rangeOf(finding), inert(finding.message), LEVELS[finding.severity]), {
    source: SOURCE,
    code: finding.rule,
  });

function decorationOf({ file: { findings } }: Entry): vscode.FileDecoration {
  const tooltip = `Belay: ${[...new Set(findings.map(({ rule }) => SCAN_RULES[rule]))].join(". ")}`;
  const color = colourOf(findings[0]?.severity ?? "note");
  return { badge: "⚑", tooltip, color, propagate: true };
}

/** Looks at the text anew, since it may have been edited since the scan. */
function removeHidden(document: vscode.TextDocument): vscode.CodeAction[] {
  const edit = new vscode.WorkspaceEdit();
  for (const { start, end } of findHidden(document.getText())) {
    edit.delete(document.uri, new vscode.Range(document.positionAt(start), document.positionAt(end)));
  }
  return edit.size > 0 ? [{ title: "Remove Hidden Characters", kind: vscode.CodeActionKind.QuickFix, edit }] : [];
}

function commandFixes({ folder, name, file }: Entry): vscode.CodeAction[] {
  const decisions = decisionsFor(file, vscode.workspace.isTrusted).map((one) => [one, `${DECISIONS[one]} This File`]);
  return [["reviewFile", "Review with Belay"], ...decisions].map(([command, title = ""]) => ({
    title,
    kind: vscode.CodeActionKind.QuickFix,
    command: { title, command: `belay.${command}`, arguments: [{ subject: { folder, name } }] },
  }));
}

export function showMarks(watcher: Watcher): vscode.Disposable {
  const diagnostics = vscode.languages.createDiagnosticCollection("belay");
  const redecorate = new vscode.EventEmitter<vscode.Uri[]>();
  let flagged = new Map<string, Entry>();

  function draw(): void {
    const earlier = flagged;
    flagged = new Map(watcher.entries().map((entry) => [entry.uri.toString(), entry]));
    const cleared = [...earlier].filter(([key]) => !flagged.has(key)).map(([, { uri }]) => uri);
    for (const uri of cleared) diagnostics.delete(uri);
    diagnostics.set([...flagged.values()].map(({ uri, file }) => [uri, file.findings.map(diagnosticOf)] as const));
    redecorate.fire([...cleared, ...flagged.values().map(({ uri }) => uri)]);
  }

  const fixes: vscode.CodeActionProvider = {
    provideCodeActions(document, _range, context) {
      const entry = flagged.get(document.uri.toString());
      const ours = context.diagnostics.filter(({ source }) => source === SOURCE);
      if (!entry || ours.length === 0) return [];
      const edits = ours.some(({ code }) => code === "hidden") ? removeHidden(document) : [];
      return [...edits, ...commandFixes(entry)].map((action) => Object.assign(action, { diagnostics: ours }));
    },
  };

  return vscode.Disposable.from(
    diagnostics,
    redecorate,
    watcher.onChange(draw),
    vscode.languages.registerCodeActionsProvider({ scheme: "file" }, fixes, {
      providedCodeActionKinds: [vscode.CodeActionKind.QuickFix],
    }),
    vscode.window.registerFileDecorationProvider({
      onDidChangeFileDecorations: redecorate.event,
      provideFileDecoration(uri) {
        const entry = flagged.get(uri.toString());
        return entry && decorationOf(entry);
      },
    }),
  );
}
