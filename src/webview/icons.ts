import { html, type TemplateResult } from "lit";

const PATHS = {
  shield: "M8 1.5 2.5 3.5v4.2c0 3.2 2.2 5.6 5.5 6.8 3.3-1.2 5.5-3.6 5.5-6.8V3.5ZM5.5 8l1.8 1.8 3.2-3.6",
  warning: "M8 2 1.5 13.5h13ZM8 6.5v3.2M8 11.4v.2",
  safe: "M3 6.5h6.5a3.5 3.5 0 0 1 0 7H6M6 3.5l-3 3 3 3",
  danger: "M8 1.5a6.5 6.5 0 1 0 0 13 6.5 6.5 0 0 0 0-13ZM3.4 3.4l9.2 9.2",
  neutral: "M8 1.5a6.5 6.5 0 1 0 0 13 6.5 6.5 0 0 0 0-13ZM8 7.5v4M8 4.8v.2",
  passed: "m2.5 8.5 3.5 3.5 7.5-8",
  chevron: "m6 3.5 4.5 4.5L6 12.5",
};

export const icon = (name: keyof typeof PATHS): TemplateResult =>
  html`<svg class="icon ${name}" viewBox="0 0 16 16" aria-hidden="true"><path d=${PATHS[name]} /></svg>`;
