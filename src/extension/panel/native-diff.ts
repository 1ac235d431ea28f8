import { randomUUID } from "node:crypto";
import { basename } from "node:path";
import * as vscode from "vscode";
import type { FileChange } from "../../engine/verdict.ts";
import { visibleLine } from "../visible-text.ts";

const SCHEME = "belay";

/** Shows texts that exist only in memory in the editor's own read-only editors. */
export class NativeDiff implements vscode.Disposable {
  readonly #texts = new Map<string, string>();
  readonly #registrations = vscode.Disposable.from(
    vscode.workspace.registerTextDocumentContentProvider(SCHEME, {
      provideTextDocumentContent: (uri) => this.#texts.get(uri.query),
    }),
    vscode.workspace.onDidCloseTextDocument(({ uri }) => uri.scheme === SCHEME && this.#texts.delete(uri.query)),
  );

  async open({ path, before = "", after = "" }: FileChange): Promise<void> {
    const name = visibleLine(basename(path));
    const sides = [before, after].map((text) => this.#document(name, text));
    await vscode.commands.executeCommand("vscode.diff", ...sides, `${name} (before ↔ after)`, {
      viewColumn: vscode.ViewColumn.One,
    });
  }

  dispose(): void {
    this.#registrations.dispose();
  }

  #document(name: string, text: string): vscode.Uri {
    const query = randomUUID();
    this.#texts.set(query, text);
    return vscode.Uri.from({ scheme: SCHEME, path: `/${name}`, query });
  }
}
