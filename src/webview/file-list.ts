import { html, nothing, type ReactiveControllerHost, type TemplateResult } from "lit";
import { live } from "lit/directives/live.js";
import { send } from "./host.ts";
import { icon } from "./icons.ts";
import { count, diffBox, rows, text } from "./parts.ts";
import type { Diff, Item, Sheet } from "./protocol.ts";

/** A sheet's changed files: which are open, and which the person has left out. */
export class FileList {
  readonly leftOut = new Set<number>();
  readonly #host: ReactiveControllerHost;
  readonly #sheet: Sheet;
  readonly #diffs: Map<number, Diff>;
  readonly #open: Set<number>;

  constructor(host: ReactiveControllerHost, sheet: Sheet) {
    this.#host = host;
    this.#sheet = sheet;
    this.#diffs = new Map(sheet.diffs.entries());
    this.#open = new Set(sheet.diffs.keys());
    if (sheet.optIn) for (const index of sheet.files.keys()) this.leftOut.add(index);
  }

  get chosen(): number {
    return this.#sheet.files.length - this.leftOut.size;
  }

  setDiff(file: number, diff: Diff): void {
    this.#diffs.set(file, diff);
    this.#host.requestUpdate();
  }

  render(): TemplateResult | typeof nothing {
    const { files, selectable } = this.#sheet;
    if (files.length === 0) return nothing;
    return html`<section>
      ${selectable ? this.#allBox() : nothing}
      ${rows("files", "Changed files", files, (file, index) => this.#file(file, index))}
    </section>`;
  }

  #allBox(): TemplateResult {
    const { files } = this.#sheet;
    const flipAll = () => {
      if (this.leftOut.size > 0) this.leftOut.clear();
      else for (const index of files.keys()) this.leftOut.add(index);
      this.#host.requestUpdate();
    };
    return html`<label class="choose-all">
      <input
        type="checkbox"
        .checked=${live(this.leftOut.size === 0)}
        .indeterminate=${live(this.leftOut.size > 0 && this.chosen > 0)}
        @change=${flipAll}
      />
      ${count(this.chosen)} of ${count(files.length)} chosen
    </label>`;
  }

  #file({ name, note }: Item, file: number): TemplateResult {
    const { key, selectable } = this.#sheet;
    const open = this.#open.has(file);
    const diff = this.#diffs.get(file);
    const toggle = () => {
      this.#flip(this.#open, file);
      if (!diff) send({ type: "load-diff", key, file });
    };
    const checkbox = html`<input
      type="checkbox"
      aria-label="Include ${name}"
      .checked=${live(!this.leftOut.has(file))}
      @change=${() => this.#flip(this.leftOut, file)}
    />`;
    return html`<div class="file">
      <div class="file-head">
        ${selectable ? checkbox : nothing}
        <button class="disclosure" aria-expanded=${open} @click=${toggle}>
          ${icon("chevron")}<span class="name">${text(name)}</span>
        </button>
        <span class="note"
          >${text(note)} ${diff?.rows.length ? `+${count(diff.added)} −${count(diff.removed)}` : ""}</span
        >
        <button class="link" aria-label="Open diff of ${name}" @click=${() => send({ type: "open-diff", key, file })}>
          Open diff
        </button>
      </div>
      ${open && diff ? diffBox(name, diff) : nothing}
    </div>`;
  }

  #flip(set: Set<number>, file: number): void {
    if (!set.delete(file)) set.add(file);
    this.#host.requestUpdate();
  }
}
