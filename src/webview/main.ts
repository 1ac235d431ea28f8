import { html, nothing, render, type TemplateResult } from "lit";
import { keyed } from "lit/directives/keyed.js";
import { onMessage, send } from "./host.ts";
import { icon } from "./icons.ts";
import type { QueueEntry, Sheet } from "./protocol.ts";
import { ReviewSheet } from "./review-sheet.ts";

customElements.define("review-sheet", ReviewSheet);

let sheet: Sheet | undefined;
let queue: readonly QueueEntry[] = [];

const queueStrip = (): TemplateResult => html`
  <nav class="queue" aria-label="Waiting for review">
    <span class="queue-count">${queue.length} waiting</span>
    ${queue.map(
      ({ id, label, current }) => html`
        <button aria-current=${current} title=${label} @click=${() => send({ type: "select", id })}>${label}</button>
      `,
    )}
  </nav>
`;

const emptyState = (): TemplateResult => html`
  <main class="empty">
    ${icon("shield")}
    <h1>Nothing is waiting</h1>
    <p>When an agent is about to do something that needs your say, it appears here.</p>
  </main>
`;

function draw(): void {
  // A new element for each sheet: no note, tick, focus or half-made click carries over to the next one.
  const content = sheet ? keyed(sheet.key, html`<review-sheet .sheet=${sheet}></review-sheet>`) : emptyState();
  render(html`${queue.length > 1 ? queueStrip() : nothing}${content}`, document.body);
}

onMessage((message) => {
  if (message.type === "queue") queue = message.queue;
  else if (message.type === "sheet") sheet = message.sheet;
  else return document.querySelector<ReviewSheet>("review-sheet")?.receive(message);
  draw();
});

send({ type: "ready" });
