// A real editor without a download: code-server is VS Code's own workbench and extension host, shown in Chromium.
import { execFile, spawn } from "node:child_process";
import { once } from "node:events";
import { delimiter, dirname, join } from "node:path";
import { createInterface } from "node:readline";
import { promisify } from "node:util";
import { chromium } from "playwright-core";
import { EXTENSION_ID } from "./editor-window.js";
import { writeFiles } from "./sandbox.js";
import { findTool } from "./tools.js";

const run = promisify(execFile);
const CHECKOUT = join(import.meta.dirname, "../..");

export const hasEditor = () => ["code-server", "chromium"].map(findTool).every(Boolean);

const QUIET_WINDOW = {
  "workbench.startupEditor": "none",
  "workbench.colorTheme": "Default Dark Modern",
  "workbench.secondarySideBar.defaultVisibility": "hidden",
  "workbench.tips.enabled": false,
  "chat.disableAIFeatures": true,
  "git.enabled": false,
  "telemetry.telemetryLevel": "off",
};

/** Packages what is built now. */
export async function packageExtension(folder) {
  const vsix = join(folder, "belay.vsix");
  await run(process.execPath, [join(CHECKOUT, "node_modules/@vscode/vsce/vsce"), "package", "-o", vsix], {
    cwd: CHECKOUT,
  });
  return vsix;
}

export const launchBrowser = () =>
  chromium.launch({
    executablePath: findTool("chromium"),
    ignoreDefaultArgs: ["--hide-scrollbars"],
    args: ["--disable-background-networking", "--disable-component-update", "--disable-quic"],
  });

async function listeningAddress(server) {
  for await (const line of createInterface({ input: server.stdout })) {
    const address = /listening on (http:\/\/127\.0\.0\.1:\d+)/.exec(line)?.[1];
    if (address) return address;
  }
  throw new Error("code-server ended before it listened.");
}

/**
 * Starts an editor whose profile is in `folder` and whose environment is `env` alone.
 * Its windows are in Restricted Mode unless `trusted`.
 */
export async function startEditor({ folder, env, vsix, trusted = false }) {
  const program = findTool("code-server");
  const userData = join(folder, "user-data");
  const profile = ["--user-data-dir", userData, "--extensions-dir", join(folder, "extensions")];
  // code-server needs the Node that lies beside it.
  const options = { env: { ...env, PATH: dirname(program) + delimiter + env.PATH, EXTENSIONS_GALLERY: "{}" } };
  const configure = (settings) =>
    writeFiles(userData, { "User/settings.json": JSON.stringify({ ...QUIET_WINDOW, ...settings }) });
  configure({ "security.workspace.trust.startupPrompt": "never", "security.workspace.trust.banner": "never" });
  if (vsix) await run(program, [...profile, "--install-extension", vsix], options);

  const serve = ["--auth", "none", "--bind-addr", "127.0.0.1:0", "--disable-telemetry", "--disable-update-check"];
  if (trusted) serve.push("--disable-workspace-trust");
  const server = spawn(program, [...profile, ...serve], {
    ...options,
    detached: true,
    stdio: ["ignore", "pipe", "ignore"],
  });
  const ended = once(server, "exit");
  // Ending the launcher alone would leave its children behind.
  const kill = () => server.exitCode === null && server.signalCode === null && process.kill(-server.pid, "SIGKILL");
  process.once("exit", kill);
  const [address, browser] = await Promise.all([listeningAddress(server), launchBrowser()]);
  server.stdout.resume();
  const context = await browser.newContext({ viewport: { width: 1280, height: 800 }, locale: "en-GB" });
  context.setDefaultTimeout(45_000);

  return {
    address,
    configure,
    context,
    uninstall: () => run(program, [...profile, "--uninstall-extension", EXTENSION_ID], options),
    /** `query` is `{ folder }`, `{ workspace }` or `{ ew: true }` for a window without a folder. */
    async open(query, page) {
      page ??= await context.newPage();
      await page.goto(`${address}/?${new URLSearchParams(query).toString().replaceAll("+", "%20")}`);
      return page;
    },
    async stop() {
      await browser.close();
      process.off("exit", kill);
      kill();
      await ended;
    },
  };
}
