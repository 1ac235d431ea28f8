// Texts that the person edits before accepting them. They are files to the editor, and lie on no disk.
import * as vscode from "vscode";

const SCHEME = "belay-memory";

interface Draft {
  bytes: Uint8Array;
  mtime: number;
  readonly onSave: (text: string) => void;
}

const idOf = ({ path }: vscode.Uri): string => path.split("/")[1] ?? "";

function refuse(uri: vscode.Uri): never {
  throw vscode.FileSystemError.NoPermissions(uri);
}

export class Drafts implements vscode.Disposable {
  readonly #drafts = new Map<string, Draft>();
  readonly #changed = new vscode.EventEmitter<vscode.FileChangeEvent[]>();
  readonly #registration = vscode.workspace.registerFileSystemProvider(SCHEME, {
    onDidChangeFile: this.#changed.event,
    watch: () => vscode.Disposable.from(),
    stat: (uri) => {
      const { bytes, mtime } = this.#find(uri);
      return { type: vscode.FileType.File, ctime: 0, mtime, size: bytes.length };
    },
    readFile: (uri) => this.#find(uri).bytes,
    writeFile: (uri, bytes) =>
      Object.assign(this.#find(uri), { bytes, mtime: Date.now() }).onSave(new TextDecoder().decode(bytes)),
    readDirectory: () => [],
    createDirectory: refuse,
    delete: refuse,
    rename: refuse,
  });

  async open(id: string, name: string, text: string, onSave: Draft["onSave"]): Promise<void> {
    if (!this.#drafts.has(id)) this.#drafts.set(id, { bytes: Buffer.from(text), mtime: Date.now(), onSave });
    const uri = vscode.Uri.from({ scheme: SCHEME, path: `/${id}/${name}` });
    await vscode.window.showTextDocument(uri, { viewColumn: vscode.ViewColumn.Beside, preview: false });
  }

  isUnsaved(id: string): boolean {
    return this.#documents(id).some(({ isDirty }) => isDirty);
  }

  async close(id: string): Promise<void> {
    // A tab with unsaved changes would ask what to do with them.
    for (const document of this.#documents(id)) if (document.isDirty) await document.save();
    const isOurs = ({ input }: vscode.Tab): boolean =>
      input instanceof vscode.TabInputText && input.uri.scheme === SCHEME && idOf(input.uri) === id;
    await vscode.window.tabGroups.close(vscode.window.tabGroups.all.flatMap(({ tabs }) => tabs.filter(isOurs)));
    this.#drafts.delete(id);
  }

  dispose(): void {
    vscode.Disposable.from(this.#registration, this.#changed).dispose();
  }

  #documents(id: string): vscode.TextDocument[] {
    return vscode.workspace.textDocuments.filter(({ uri }) => uri.scheme === SCHEME && idOf(uri) === id);
  }

  #find(uri: vscode.Uri): Draft {
    const draft = this.#drafts.get(idOf(uri));
    if (!draft) throw vscode.FileSystemError.FileNotFound(uri);
    return draft;
  }
}
