import { html, LitElement, nothing, type TemplateResult } from "lit";
import { Arming } from "./arming.ts";
import { FileList } from "./file-list.ts";
import { send } from "./host.ts";
import { icon } from "./icons.ts";
import { commandBox, finding, itemBox, text } from "./parts.ts";
import { NOTE_LIMIT, type FromPanel, type Sheet, type ToPanel } from "./protocol.ts";

const titled = (heading: string, content: TemplateResult): TemplateResult =>
  html`<section>
    <h2 class="label">${heading}</h2>
    ${content}
  </section>`;

/** Shows one sheet for its whole life, and sends at most one answer at a time. */
export class ReviewSheet extends LitElement {
  declare sheet: Sheet;
  readonly #arming = new Arming(this);
  #files!: FileList;
  #option = 0;
  #note = "";
  #answered = false;
  #problem = "";

  // The page's one stylesheet and the editor's theme classes apply without a shadow root.
  protected override createRenderRoot(): HTMLElement {
    return this;
  }

  override connectedCallback(): void {
    this.#files = new FileList(this, this.sheet);
    super.connectedCallback();
  }

  receive(message: Exclude<ToPanel, { type: "sheet" | "queue" }>): void {
    if (message.type === "revealed") return this.#arming.restart();
    if (message.key !== this.sheet.key) return;
    if (message.type === "diff") return this.#files.setDiff(message.file, message.diff);
    this.#problem = message.text;
    this.#answered = false;
    this.requestUpdate();
  }

  protected override firstUpdated(): void {
    // Only someone who is already working in the panel has their focus moved, and never onto a button.
    if (document.hasFocus()) this.querySelector("h1")?.focus();
  }

  protected override render(): TemplateResult {
    const { title, subtitle, quote, command, findings = [], sections = [] } = this.sheet;
    return html`
      <main tabindex="0" aria-labelledby="title">
        <header>
          <h1 id="title" tabindex="-1">${text(title)}</h1>
          <p class="quiet">${text(subtitle)}</p>
        </header>
        ${quote ? titled(quote.heading, html`<blockquote>${text(quote.text)}</blockquote>`) : nothing}
        ${command ? titled(command.heading, commandBox(command.heading, command.lines)) : nothing}
        ${findings.map(finding)} ${sections.map(({ heading, items }) => titled(heading, itemBox(heading, items)))}
        ${this.#files.render()}
      </main>
      ${this.#footer()}
    `;
  }

  #footer(): TemplateResult {
    const { assurance } = this.sheet;
    return html`<footer>
      ${this.#problem ? html`<p class="problem" role="alert">${text(this.#problem)}</p>` : nothing}
      ${assurance ? html`<p class="assurance">${icon(assurance.tone)}<span>${text(assurance.text)}</span></p>` : nothing}
      <div class="answers ${this.sheet.reject.notePrompt ? "with-fields" : ""}">
        ${this.#reject()}${this.#aside()}${this.#accept()}
      </div>
    </footer>`;
  }

  #reject(): TemplateResult {
    const { key, reject } = this.sheet;
    const answer = () => this.#answer({ type: "reject", key, note: this.#note.trim() });
    const noteField = html`<input
      type="text"
      maxlength=${NOTE_LIMIT}
      aria-label=${reject.notePrompt ?? ""}
      placeholder=${reject.notePrompt ?? ""}
      @input=${(event: Event) => (this.#note = (event.target as HTMLInputElement).value)}
      @keydown=${(event: KeyboardEvent) => event.key === "Enter" && !event.isComposing && answer()}
    />`;
    return html`${reject.notePrompt ? noteField : nothing}
      <button class="secondary" aria-disabled=${!this.#ready} @click=${answer}>${reject.button}</button>`;
  }

  #aside(): TemplateResult | typeof nothing {
    const { key, aside } = this.sheet;
    const press = () => send({ type: "aside", key });
    return aside ? html`<button class="secondary" @click=${press}>${aside}</button>` : nothing;
  }

  #accept(): TemplateResult | typeof nothing {
    const { key, accept, selectable, optIn } = this.sheet;
    if (!accept) return nothing;
    const possible = !selectable || optIn || this.#files.chosen > 0;
    const answer = () => {
      if (possible) this.#answer({ type: "accept", key, option: this.#option, leftOut: [...this.#files.leftOut] });
    };
    const choose = (event: Event) => {
      this.#option = (event.target as HTMLSelectElement).selectedIndex;
      this.requestUpdate();
    };
    const options = html`<select aria-label="What the answer covers" @change=${choose}>
      ${accept.map(({ label }) => html`<option>${label}</option>`)}
    </select>`;
    return html`${accept.length > 1 ? options : nothing}
      <button class="primary" aria-disabled=${!(this.#ready && possible)} @click=${answer}>
        ${accept[this.#option]?.button}
      </button>`;
  }

  get #ready(): boolean {
    return this.#arming.armed && !this.#answered;
  }

  #answer(message: FromPanel): void {
    if (this.#answered || !this.#arming.deliberate) return;
    this.#answered = true;
    this.requestUpdate();
    send(message);
  }
}
