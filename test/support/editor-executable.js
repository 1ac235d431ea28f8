#!/usr/bin/env node
// Takes the flags that @vscode/test-electron gives to desktop VS Code, and runs the same suite in code-server.
import { dirname } from "node:path";
import { pathToFileURL } from "node:url";
import { parseArgs } from "node:util";
import { startEditor } from "./editor.js";

const paths = ["extensionDevelopmentPath", "extensionTestsPath"];
const { values, positionals } = parseArgs({
  options: Object.fromEntries([...paths, "user-data-dir"].map((name) => [name, { type: "string" }])),
  strict: false,
});

const editor = await startEditor({ folder: dirname(values["user-data-dir"]), env: process.env, trusted: true });
try {
  const { promise: exitCode, resolve } = Promise.withResolvers();
  const page = await editor.context.newPage();
  await page.exposeFunction("codeAutomationLog", (_level, args) => console.log(...args));
  await page.exposeFunction("codeAutomationExit", resolve);
  page.on("crash", () => resolve(1));
  const remote = (path) => `vscode-remote://${new URL(editor.address).host}${pathToFileURL(path).pathname}`;
  const payload = JSON.stringify(paths.map((name) => [name, remote(values[name])]));
  const [target] = positionals;
  await editor.open({ [target.endsWith(".code-workspace") ? "workspace" : "folder"]: target, payload }, page);
  process.exitCode = await exitCode;
} finally {
  await editor.stop();
}
