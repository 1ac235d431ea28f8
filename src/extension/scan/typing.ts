// Tells the person's own typing from an agent's edit, which reaches a document through the same events.
import * as vscode from "vscode";
import { classify } from "../../scan/kinds.ts";
import { noteOwnEdit } from "../../scan/own-edits.ts";
import { readSubject } from "../../trust/trust.ts";
import type { Context } from "../context.ts";
import type { Watcher } from "./watcher.ts";

interface Editing {
  /** Some edit was made at the cursor. Others then come from a formatter, or from find and replace. */
  typed: boolean;
  /** Some edit was made while the person was elsewhere. */
  foreign: boolean;
  /** On disk, before the save. */
  before?: string;
}

/** The editor still reports the selections from before the change. */
const isAtCursor = ({ range }: vscode.TextDocumentContentChangeEvent, { selections }: vscode.TextEditor): boolean =>
  selections.some(
    (selection) =>
      range.isEqual(selection) || (range.end.line - range.start.line <= 1 && range.intersection(selection)),
  );

function textOnDisk({ uri }: vscode.TextDocument): string | undefined {
  try {
    return readSubject(uri.fsPath).text;
  } catch {
    // It is new, or the scan reports why it cannot be read.
    return undefined;
  }
}

export function followTyping({ caller }: Context, watcher: Watcher): vscode.Disposable {
  const editing = new WeakMap<vscode.TextDocument, Editing>();

  const note = (document: vscode.TextDocument, before: string): void =>
    noteOwnEdit(caller, { path: document.uri.fsPath, before, after: document.getText() });

  function changed({ document, contentChanges }: vscode.TextDocumentChangeEvent): void {
    if (contentChanges.length === 0) return;
    if (!watcher.targetsOf(document.uri).some(({ name }) => classify(name, caller.platform))) return;
    // The file changed on disk and was loaded again, or every edit was undone.
    if (!document.isDirty && document.getText() === textOnDisk(document)) return void editing.delete(document);
    const state = editing.get(document) ?? { typed: false, foreign: false };
    const editor = vscode.window.activeTextEditor;
    if (editor?.document === document) state.typed ||= contentChanges.some((change) => isAtCursor(change, editor));
    else state.foreign = true;
    editing.set(document, state);
  }

  function saving({ document }: vscode.TextDocumentWillSaveEvent): void {
    const state = editing.get(document);
    if (!state?.typed || state.foreign) return;
    state.before = textOnDisk(document) ?? "";
    // Ahead of the write, or the scan could see the new text first and raise its notice.
    note(document, state.before);
  }

  function saved(document: vscode.TextDocument): void {
    const before = editing.get(document)?.before;
    editing.delete(document);
    if (before === undefined) return;
    // Another extension may have formatted it since.
    note(document, before);
    watcher.reconsider();
  }

  const { onDidChangeTextDocument, onWillSaveTextDocument, onDidSaveTextDocument } = vscode.workspace;
  return vscode.Disposable.from(
    onDidChangeTextDocument(changed),
    onWillSaveTextDocument(saving),
    onDidSaveTextDocument(saved),
  );
}
