import { randomUUID } from "node:crypto";
import * as vscode from "vscode";
import { errorMessage } from "../../store/errors.ts";
import type { Redactor } from "../../store/redact/redactor.ts";
import type { FromPanel, ToPanel } from "../../webview/protocol.ts";
import { inert, visible, visibleLine } from "../visible-text.ts";
import { diffRows, maskedSides } from "./comparison.ts";
import { messageSchema } from "./messages.ts";
import { NativeDiff } from "./native-diff.ts";
import { page } from "./page.ts";
import type { Review, ReviewFile } from "./review.ts";
import { visibleContent, visibleItem } from "./visible-content.ts";

/** So many files have their diff open from the start. */
const OPEN_DIFFS = 8;

/** The window's one review panel, with the queue behind it. It shows one review until that is answered or gone. */
export class ReviewPanel implements vscode.Disposable {
  readonly #root: vscode.Uri;
  readonly #log: vscode.LogOutputChannel;
  readonly #redactor: () => Promise<Redactor>;
  readonly #nativeDiff = new NativeDiff();
  readonly #queue = new Map<string, Review>();
  #view: vscode.WebviewPanel | undefined;
  #shown: { readonly review: Review; readonly key: string; answering: boolean } | undefined;

  constructor(extensionUri: vscode.Uri, log: vscode.LogOutputChannel, redactor: () => Promise<Redactor>) {
    this.#root = extensionUri;
    this.#log = log;
    this.#redactor = redactor;
  }

  /** Queues a review that the person did not ask for. It takes neither the focus nor the place of another. */
  offer(review: Review): void {
    this.#queue.set(review.id, review);
    if (!this.#shown || this.#shown.review.id === review.id) this.#show(review);
    else this.#postQueue();
  }

  /** Unless the panel is in view, shows it beside the editor in use, and leaves the keyboard where it is. */
  surface(id: string): void {
    if (this.#view?.visible) return;
    if (!this.#shown?.review.urgent) this.#switchTo(id);
    this.#reveal(vscode.ViewColumn.Beside, true);
  }

  /** The person asked for the panel, or for one review in it. */
  open(id?: string): void {
    if (id !== undefined) this.#switchTo(id);
    this.#reveal(this.#view?.viewColumn ?? vscode.ViewColumn.Beside, false);
  }

  withdraw(id: string): void {
    if (!this.#queue.delete(id)) return;
    if (this.#shown?.review.id !== id) return this.#postQueue();
    const rest = [...this.#queue.values()];
    this.#show(rest.find(({ urgent }) => urgent) ?? rest[0]);
    const close = vscode.workspace.getConfiguration("belay").get<boolean>("closePanelWhenDone");
    if (close && this.#queue.size === 0) this.#view?.dispose();
  }

  dispose(): void {
    this.#view?.dispose();
    this.#nativeDiff.dispose();
  }

  #reveal(viewColumn: vscode.ViewColumn, preserveFocus: boolean): void {
    // They would lie over the answers. They stay in the notification centre.
    void vscode.commands.executeCommand("notifications.hideToasts");
    if (this.#view) return this.#view.reveal(viewColumn, preserveFocus);
    const assets = vscode.Uri.joinPath(this.#root, "dist", "webview");
    // Kept alive while hidden, since an agent waits for as long as it takes to come back.
    const view = vscode.window.createWebviewPanel(
      "belay.review",
      "Belay",
      { viewColumn, preserveFocus },
      { enableScripts: true, enableForms: false, localResourceRoots: [assets], retainContextWhenHidden: true },
    );
    this.#view = view;
    view.iconPath = vscode.Uri.joinPath(this.#root, "media", "icon.png");
    view.webview.onDidReceiveMessage((message) => this.#receive(message));
    let wasVisible = true;
    view.onDidChangeViewState(() => {
      if (view.visible && !wasVisible) this.#post({ type: "revealed" });
      wasVisible = view.visible;
    });
    view.onDidDispose(() => this.#closed());
    view.webview.html = page(view.webview, assets);
  }

  #closed(): void {
    this.#view = undefined;
    for (const review of this.#queue.values()) {
      if (!review.dismiss) continue;
      review.dismiss();
      this.withdraw(review.id);
    }
  }

  #switchTo(id: string): void {
    const review = this.#queue.get(id);
    if (review && review !== this.#shown?.review) this.#show(review);
  }

  #show(review: Review | undefined): void {
    this.#shown = review && { review, key: randomUUID(), answering: false };
    this.#postAll().catch((error: unknown) => this.#log.error(errorMessage(error)));
  }

  async #postAll(): Promise<void> {
    const shown = this.#shown;
    if (!this.#view) return;
    this.#postQueue();
    if (!shown) return this.#post({ type: "sheet", sheet: undefined });
    const { content, files } = shown.review;
    const diffs = await Promise.all(files.slice(0, OPEN_DIFFS).map((file) => diffRows(file, this.#redactor)));
    if (shown !== this.#shown) return;
    const items = files.map(visibleItem);
    this.#post({ type: "sheet", sheet: { ...visibleContent(content()), key: shown.key, files: items, diffs } });
  }

  #postQueue(): void {
    const queue = [...this.#queue.values()].map(({ id, label }) => ({
      id,
      label: visibleLine(label),
      current: id === this.#shown?.review.id,
    }));
    this.#post({ type: "queue", queue });
  }

  #post(message: ToPanel): void {
    void this.#view?.webview.postMessage(message);
  }

  async #receive(raw: unknown): Promise<void> {
    const parsed = messageSchema.safeParse(raw);
    if (!parsed.success) return this.#log.warn("Ignored a malformed message from the review panel.");
    const message = parsed.data;
    try {
      await this.#handle(message);
    } catch (error) {
      this.#log.error(errorMessage(error));
      const key = "key" in message && message.key;
      if (key === this.#shown?.key) this.#post({ type: "problem", key, text: visible(errorMessage(error)) });
      else void vscode.window.showErrorMessage(inert(errorMessage(error)));
    }
  }

  async #handle(message: FromPanel): Promise<void> {
    if (message.type === "ready") return this.#postAll();
    if (message.type === "select") return this.open(message.id);
    const shown = this.#shown;
    if (shown?.key !== message.key) return;
    const { review, key } = shown;
    if ("file" in message) return this.#showFile(message.type, key, message.file, review.files[message.file]);
    if (message.type === "aside") return review.aside?.();
    if (shown.answering) return;
    shown.answering = true;
    try {
      if (message.type === "reject") await review.reject(message.note);
      else if (review.content().accept?.[message.option]) await review.accept(message.option, new Set(message.leftOut));
      else throw new Error("That answer is not on offer.");
    } finally {
      shown.answering = false;
    }
    // An answer may have put a next step in the review's place.
    if (this.#queue.get(review.id) === review) this.withdraw(review.id);
  }

  async #showFile(how: "load-diff" | "open-diff", key: string, index: number, file?: ReviewFile): Promise<void> {
    if (!file) return;
    if (how === "load-diff")
      return this.#post({ type: "diff", key, file: index, diff: await diffRows(file, this.#redactor) });
    const change = await maskedSides(file, this.#redactor);
    if (typeof change === "string") void vscode.window.showInformationMessage(inert(change));
    else await this.#nativeDiff.open(change);
  }
}
