import { isDeepStrictEqual } from "node:util";
import * as vscode from "vscode";
import { errorMessage } from "../../store/errors.ts";
import { inert, visible } from "../visible-text.ts";
import { clip, oneLine } from "../wording.ts";

export interface RowOptions<Subject> {
  readonly id: string;
  readonly label: string;
  readonly description?: string;
  readonly tooltip?: string;
  readonly icon?: string;
  /** The words that `viewItem` is matched against in the manifest's menus. */
  readonly offers?: readonly (string | false | undefined)[];
  readonly command?: readonly [command: string, ...args: unknown[]];
  /** What the row's commands act on. */
  readonly subject?: Subject;
  readonly children?: readonly Row<Subject>[];
}

/** A tree item whose texts stay text. */
export class Row<Subject> extends vscode.TreeItem {
  readonly subject: Subject | undefined;
  readonly children: readonly Row<Subject>[];

  constructor({ id, label, description, tooltip, icon, offers, command, subject, children }: RowOptions<Subject>) {
    const { Expanded, None } = vscode.TreeItemCollapsibleState;
    super(inert(clip(oneLine(label), 200)), children ? Expanded : None);
    this.id = id;
    this.description = description && inert(description);
    this.tooltip = visible(clip(tooltip ?? label, 2000));
    this.iconPath = icon && new vscode.ThemeIcon(icon);
    this.contextValue = offers?.filter(Boolean).join(" ");
    this.command = command && { title: "Open", command: command[0], arguments: command.slice(1) };
    this.subject = subject;
    this.children = children ?? [];
  }
}

/**
 * A view whose rows are read only while it can be seen. The editor forgets the old rows as soon as it hears of a
 * change, and a click on one is then lost. So it hears only of real changes, and only once the new rows are ready.
 */
export class Tree<Subject> implements vscode.Disposable {
  readonly view: vscode.TreeView<Row<Subject>>;
  readonly #changed = new vscode.EventEmitter<void>();
  readonly #read: () => Promise<readonly Row<Subject>[]>;
  #rows: Promise<readonly Row<Subject>[]> | undefined;
  #refreshes = 0;

  constructor(id: string, roots: () => readonly Row<Subject>[] | Promise<readonly Row<Subject>[]>) {
    this.#read = async () => {
      try {
        return await roots();
      } catch (error) {
        return [new Row({ id: "fault", label: errorMessage(error), icon: "warning" })];
      }
    };
    this.view = vscode.window.createTreeView<Row<Subject>>(id, {
      treeDataProvider: {
        onDidChangeTreeData: this.#changed.event,
        getTreeItem: (row) => row,
        getChildren: async (row) => [...(row?.children ?? (await (this.#rows ??= this.#read())))],
      },
    });
  }

  refresh(): void {
    void this.#update(++this.#refreshes);
  }

  dispose(): void {
    this.view.dispose();
    this.#changed.dispose();
  }

  async #update(refresh: number): Promise<void> {
    const rows = this.view.visible ? await this.#read() : undefined;
    const isSame = rows && isDeepStrictEqual(rows, await this.#rows);
    if (isSame || refresh !== this.#refreshes) return;
    this.#rows = rows && Promise.resolve(rows);
    this.#changed.fire();
  }
}
