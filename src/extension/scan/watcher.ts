import { relative, sep } from "node:path";
import * as vscode from "vscode";
import { flaggedFiles, type ScannedFile, type ScanReport } from "../../scan/model.ts";
import { FolderWatch } from "../../scan/watch.ts";
import { errorMessage } from "../../store/errors.ts";
import { trustChangedAt } from "../../trust/trust.ts";
import { openFolders, type Context } from "../context.ts";

/** A file of an open folder. */
export interface Target {
  /** As the window spells it, which may be through a link. */
  readonly folder: string;
  readonly name: string;
}

export interface Entry extends Target {
  readonly file: ScannedFile;
  readonly uri: vscode.Uri;
}

export const uriOf = ({ folder, name }: Target): vscode.Uri => vscode.Uri.joinPath(vscode.Uri.file(folder), name);

/** The latest scan of each open folder. */
export class Watcher implements vscode.Disposable {
  readonly #changed = new vscode.EventEmitter<void>();
  readonly onChange = this.#changed.event;
  /** Why a folder's scan or watch failed. */
  readonly faults = new Map<string, string>();
  readonly reports = new Map<string, ScanReport>();
  readonly #watches = new Map<string, FolderWatch>();
  readonly #context: Context;
  readonly #subscriptions: vscode.Disposable;

  constructor(context: Context) {
    this.#context = context;
    const files = vscode.workspace.createFileSystemWatcher("**/*");
    let trustTime = trustChangedAt(context.caller);
    const followTrust = (): void => {
      if (trustTime !== (trustTime = trustChangedAt(context.caller))) this.reconsider();
    };
    this.#subscriptions = vscode.Disposable.from(
      files,
      ...[files.onDidCreate, files.onDidChange, files.onDidDelete].map((on) => on((uri) => this.#touch(uri))),
      vscode.workspace.onDidChangeWorkspaceFolders(() => this.#follow()),
      // An approval is logged just before it is stored.
      context.monitor.onLog(() => setTimeout(followTrust, 300)),
      this.#changed,
    );
    this.#follow();
  }

  entries(pick: (report: ScanReport) => readonly ScannedFile[] = flaggedFiles): Entry[] {
    return [...this.reports].flatMap(([folder, report]) =>
      pick(report).map((file) => ({ folder, name: file.name, file, uri: uriOf({ folder, name: file.name }) })),
    );
  }

  /** Every open folder that holds the file, with its name there. */
  targetsOf({ scheme, fsPath }: vscode.Uri): Target[] {
    return (scheme === "file" ? [...this.#watches.keys()] : [])
      .map((folder) => ({ folder, name: relative(folder, fsPath).replaceAll(sep, "/") }))
      .filter(({ name }) => !/^(?:\.\.(?:\/|$)|[a-z]:\/|$)/i.test(name));
  }

  reconsider(): void {
    for (const watch of this.#watches.values()) watch.reconsider();
  }

  async rescan(): Promise<void> {
    this.faults.clear();
    await Promise.all(this.#watches.values().map((watch) => watch.rescan()));
  }

  dispose(): void {
    for (const watch of this.#watches.values()) watch[Symbol.dispose]();
    this.#subscriptions.dispose();
  }

  #touch(uri: vscode.Uri): void {
    for (const { folder, name } of this.targetsOf(uri)) this.#watches.get(folder)?.touch(name);
  }

  #follow(): void {
    const folders = openFolders();
    for (const [folder, watch] of this.#watches) {
      if (folders.includes(folder)) continue;
      watch[Symbol.dispose]();
      for (const map of [this.#watches, this.reports, this.faults]) map.delete(folder);
    }
    for (const folder of folders) if (!this.#watches.has(folder)) this.#watches.set(folder, this.#start(folder));
    this.#changed.fire();
  }

  #start(folder: string): FolderWatch {
    return new FolderWatch(this.#context.caller, folder, {
      report: (report) => {
        this.reports.set(folder, report);
        this.#changed.fire();
      },
      fail: (error) => {
        this.#context.log.error(`Scanning ${folder}: ${errorMessage(error)}`);
        this.faults.set(folder, errorMessage(error));
        this.#changed.fire();
      },
    });
  }
}
