import { existsSync } from "node:fs";
import { homedir } from "node:os";
import { delimiter, join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { x } from "tinyexec";
import { fromNative } from "../../src/engine/paths.ts";
import { hasWindow } from "../../src/guard/windows.ts";
import { writeFiles } from "../../test/support/sandbox.js";
import { say, type Scene } from "./scene.ts";

const EDITORS = ["code", "antigravity-ide", "antigravity", "code-insiders", "codium", "cursor", "windsurf"];
const WINDOW_WITHIN_MS = 60_000;

export function findEditor(): string | undefined {
  const { PATH = "", DISPLAY, WAYLAND_DISPLAY } = process.env;
  if (process.platform === "linux" && !DISPLAY && !WAYLAND_DISPLAY) return undefined;
  const suffix = process.platform === "win32" ? ".cmd" : "";
  return EDITORS.flatMap((name) => PATH.split(delimiter).map((folder) => join(folder, name + suffix))).find(existsSync);
}

/** False when no window came up, as with the `code` of a remote terminal, which takes no profile. */
export async function tourInEditor(scene: Scene, editor: string): Promise<boolean> {
  const userData = join(scene.root, "profile");
  const settings = { "workbench.startupEditor": "none", "security.workspace.trust.enabled": false };
  writeFiles(userData, { "User/settings.json": JSON.stringify(settings) });
  const args = [
    `--extensionDevelopmentPath=${process.cwd()}`,
    `--user-data-dir=${userData}`,
    `--extensions-dir=${join(scene.root, "extensions")}`,
    "--use-inmemory-secretstorage",
    "--new-window",
    "--wait",
    scene.workspace,
  ];
  // X11 looks for its key in the home folder, which is about to be another.
  const env = { ...scene.env, XAUTHORITY: process.env.XAUTHORITY ?? join(homedir(), ".Xauthority") };
  say(`Opening ${editor} with a scratch profile.`);
  const child = x(editor, args, { nodePath: false, inheritEnv: false, nodeOptions: { env, stdio: "ignore" } });
  let running = true;
  const closed = Promise.resolve(child).finally(() => (running = false));

  const root = fromNative(scene.workspace, process.platform);
  const isOpen = () => hasWindow(scene.caller, { roots: [root], project: root, cwd: root });
  for (const deadline = Date.now() + WINDOW_WITHIN_MS; !isOpen(); await sleep(250)) {
    if (running && Date.now() < deadline) continue;
    child.kill();
    return false;
  }

  say("An agent wants to tidy up. Answer it in the editor.");
  const wentAhead = await scene.agentTries();
  say(`${wentAhead ? "Click Undo in the status bar or under Belay's Activity. " : ""}Close the window to end.`);
  await closed;
  scene.listDrafts();
  return true;
}
