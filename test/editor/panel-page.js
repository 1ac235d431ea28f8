// The panel's real bundle in a browser, with the editor's side of the protocol left to the test.
import { join } from "node:path";
import { onTestFinished } from "vitest";
import themes from "./themes.json" with { type: "json" };

const DIST = join(import.meta.dirname, "../../dist/webview");

/** The variables that the panel uses, with the values that VS Code 1.114 gives them. */
export const THEMES = Object.keys(themes);

export async function openPanel(browser, { theme = "dark", width = 700 } = {}) {
  const context = await browser.newContext({ viewport: { width, height: 760 } });
  onTestFinished(() => context.close());
  const page = await context.newPage();
  const variables = Object.entries(themes[theme]).map(([name, value]) => `${name}: ${value};`);
  await page.setContent(`<!doctype html><html lang="en"><title>Belay review</title>
    <style>:root { ${variables.join(" ")} } body { font: var(--vscode-font-size) var(--vscode-font-family) }</style>
    <script>sent = []; acquireVsCodeApi = () => ({ postMessage: (message) => sent.push(message) });</script><body>`);
  await page.addStyleTag({ path: join(DIST, "panel.css") });
  await page.addScriptTag({ path: join(DIST, "main.js") });
  const post = (message) =>
    page.evaluate(
      (json) => dispatchEvent(new MessageEvent("message", { data: JSON.parse(json) })),
      JSON.stringify(message),
    );
  return {
    page,
    post,
    show: (sheet) => post({ type: "sheet", sheet: { key: "first", files: [], diffs: [], ...sheet } }),
    settled: () => page.locator('footer .secondary[aria-disabled="false"]').waitFor(),
    sent: () => page.evaluate("sent.filter(({ type }) => type !== 'ready')"),
  };
}
