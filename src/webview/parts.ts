import { virtualize } from "@lit-labs/virtualizer/virtualize.js";
import { html, nothing, type TemplateResult } from "lit";
import { icon } from "./icons.ts";
import type { Diff, DiffRow, Item, Segment, SheetFinding } from "./protocol.ts";

/** Up to here every row is in the page, where search and screen readers find it. */
const PLAIN_ROWS = 300;

const SPELLED_OUT = /((?:⟨U\+[0-9A-F]{4,6}⟩)+)/;

export const count = (value: number): string => value.toLocaleString("en");

/** Text in which the spelled-out hidden characters stand out. */
export const text = (value: string): unknown[] =>
  value
    .split(SPELLED_OUT)
    .map((part, index) =>
      index % 2 ? html`<span class="hidden-text" title="Hidden characters">${part}</span>` : part,
    );

/** A rule's own words, which put commands between backticks. */
const prose = (value: string): unknown[] =>
  value.split(/`([^`]+)`/).map((part, index) => (index % 2 ? html`<code>${text(part)}</code>` : text(part)));

/** A scrolling box that costs the same for ten rows as for a hundred thousand. */
export function rows<T>(
  kind: string,
  label: string,
  items: readonly T[],
  renderItem: (item: T, index: number) => TemplateResult,
): TemplateResult {
  const long = items.length > PLAIN_ROWS;
  return html`<div class="box ${kind} ${long ? "long" : ""}" role="group" aria-label=${label} tabindex="0">
    ${long ? virtualize({ items: items as T[], renderItem, scroller: true }) : items.map(renderItem)}
  </div>`;
}

const segment = ({ text: value, marked }: Segment): unknown =>
  marked ? html`<mark>${text(value)}</mark>` : text(value);

export const commandBox = (label: string, lines: readonly (readonly Segment[])[]): TemplateResult =>
  rows("command", label, lines, (line) => html`<div class="row"><code>${line.map(segment)}</code></div>`);

const statusMark = (status: NonNullable<Item["status"]>): TemplateResult =>
  html`<span class="status" role="img" aria-label=${status}>${icon(status === "passed" ? "passed" : "warning")}</span>`;

export const itemBox = (label: string, items: readonly Item[]): TemplateResult =>
  rows(
    "items",
    label,
    items,
    ({ name, note, status, code, details = [] }) =>
      html`<div class="row">
        ${status ? statusMark(status) : nothing}<span class="name">${text(name)}</span
        ><span class="note">${text(note)}</span>
        ${code ? html`<code class="below">${text(code)}</code>` : nothing}
        ${details.map((detail) => html`<span class="below quiet">${text(detail)}</span>`)}
      </div>`,
  );

const SIGNS = { context: "", added: "+", removed: "−", gap: "" };

const diffRow = (row: DiffRow): TemplateResult =>
  html`<div class="row ${row.kind}">
    <span class="number" aria-hidden="true">${row.before}</span>
    <span class="number" aria-hidden="true">${row.after}</span>
    <span class="sign">${SIGNS[row.kind]}</span>
    <code>${text(row.text)}</code>
  </div>`;

export const diffBox = (name: string, diff: Diff): TemplateResult => html`
  ${diff.remark ? html`<p class="remark">${diff.remark}</p>` : nothing}
  ${diff.rows.length > 0 ? rows("diff", `Changes to ${name}`, diff.rows, diffRow) : nothing}
`;

export const finding = ({ rule, detail, reason, instead, route, loss }: SheetFinding): TemplateResult => html`
  <section class="finding">
    ${icon("warning")}
    <div>
      <h2>${text(detail)}</h2>
      <p>${prose(reason)} <span class="rule">${text(rule)}</span></p>
      ${route.length > 0 ? html`<p class="quiet">Through <code>${text(route.join(" → "))}</code></p>` : nothing}
      ${
        loss
          ? html`<h3>${text(loss.summary)}</h3>
              ${itemBox("What would be lost", loss.items)}`
          : nothing
      }
      ${instead ? html`<p class="quiet advice">Advice for the agent: ${prose(instead)}</p>` : nothing}
    </div>
  </section>
`;
