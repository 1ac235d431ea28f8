import type { FromPanel, ToPanel } from "./protocol.ts";

declare function acquireVsCodeApi(): { postMessage(message: FromPanel): void };

const editor = acquireVsCodeApi();

export function send(message: FromPanel): void {
  editor.postMessage(message);
}

export function onMessage(listener: (message: ToPanel) => void): void {
  window.addEventListener("message", (event: MessageEvent<ToPanel>) => listener(event.data));
}
