// Times the packaged extension in code-server and Chromium, which share the machine with the hook.
import { execFile, execFileSync } from "node:child_process";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { promisify } from "node:util";
import * as chain from "../src/store/audit/chain.ts";
import { readLog } from "../src/store/audit/read.ts";
import { makePrivateFolder } from "../src/store/private-files.ts";
import { writeState } from "../src/store/state-file.ts";
import { EditorWindow } from "../test/support/editor-window.js";
import { hasEditor, packageExtension, startEditor } from "../test/support/editor.js";
import { makeSandbox } from "../test/support/sandbox.js";

const ROUNDS = 5;
const LARGE = 100_000;

if (!hasEditor()) process.exit(1);
execFileSync(process.execPath, ["scripts/build.ts"]);
using sandbox = makeSandbox({ unsaved: { "drafts/plan.md": "The only copy\n" } });
const { workspace, env } = sandbox;

/** Sealed as the log seals them, but without its wait for the disk after each. */
function fillLog(): void {
  const caller = { env, cwd: workspace, platform: process.platform };
  makePrivateFolder(chain.logFolder(caller));
  let link = chain.START;
  while (link.seq < LARGE) {
    const { path } = chain.segmentFrom(caller, link.seq + 1);
    const lines = Array.from({ length: 2500 }, () => {
      const fields = {
        kind: "deny",
        outcome: "denied",
        agent: "codex",
        summary: `step number ${link.seq + 1}.`,
        workspace,
      };
      const sealed = chain.sealLine({ time: new Date().toISOString(), ...fields }, link);
      link = sealed;
      return `${sealed.line}\n`;
    });
    writeFileSync(path, lines.join(""));
  }
  writeState(chain.headPath(caller), chain.headFormat, { seq: link.seq, hash: link.hash, first: 1 });
}

function callHook(tool_name: string, tool_input: object): Promise<unknown> {
  const run = promisify(execFile)(process.execPath, ["dist/hook.js", "claude-code"], { env });
  const call = {
    hook_event_name: "PreToolUse",
    session_id: "bench",
    permission_mode: "bypassPermissions",
    cwd: workspace,
  };
  run.child.stdin?.end(JSON.stringify({ ...call, tool_use_id: crypto.randomUUID(), tool_name, tool_input }));
  return run;
}

async function time(work: () => Promise<unknown>): Promise<number> {
  const start = performance.now();
  await work();
  return performance.now() - start;
}

function report(name: string, samples: readonly number[]): void {
  const sorted = samples.map(Math.round).sort((a, b) => a - b);
  const range = sorted.length > 1 ? ` (median of ${sorted.length}, ${sorted[0]} to ${sorted.at(-1)})` : "";
  console.log(`${name}: ${sorted[sorted.length >> 1]} ms${range}`);
}

async function repeat(measure: () => Promise<number>): Promise<number[]> {
  const samples = [];
  while (samples.length < ROUNDS) samples.push(await measure());
  return samples;
}

/** Playwright's own waiting backs off to half a second, which would be most of the figure. */
async function appears(locator: { count(): Promise<number> }): Promise<void> {
  const deadline = Date.now() + 60_000;
  while ((await locator.count().catch(() => 0)) === 0) {
    if (Date.now() > deadline) throw new Error("It never appeared.");
    await new Promise((resolve) => setTimeout(resolve, 20));
  }
}

async function timeRequest(window: EditorWindow, call: () => Promise<unknown>, shown: string): Promise<number> {
  const start = performance.now();
  const answered = call();
  await appears(window.panel.locator(shown));
  const elapsed = performance.now() - start;
  await window.answer("Deny");
  await answered;
  await window.panel.locator(shown).first().waitFor({ state: "detached" });
  return elapsed;
}

fillLog();
const editor = await startEditor({ folder: sandbox.root, env, vsix: await packageExtension(sandbox.root) });
try {
  let window!: EditorWindow;
  const activations = await repeat(async () => {
    await window?.page.close();
    window = await EditorWindow.open(editor, { folder: workspace });
    await window.command("Developer: Show Running Extensions");
    const row = window.page.locator(".runtime-extensions-editor .monaco-list-row", { hasText: "Belay" });
    return Number(/(\d+)ms/.exec(await row.locator(".activation-time").innerText())?.[1]);
  });
  report("Activation with loading, as the editor reports it", activations);

  const openActivity = async () => {
    await window.page
      .locator(".activitybar")
      .getByRole("tab", { name: /^Belay/ })
      .dispatchEvent("click");
    await appears(window.row(`step number ${LARGE}.`));
  };
  // The window is still starting its other extensions at first.
  await new Promise((resolve) => setTimeout(resolve, 5000));
  report("Activity on 100,000 entries, first opening", [await time(openActivity)]);
  report("Reading its newest 100 entries", [
    await time(() => readLog({ env, cwd: workspace, platform: process.platform }, { limit: 100 })),
  ]);

  const remove = () => callHook("Bash", { command: "rm -rf drafts" });
  report("Hook call to visible request, panel closed", await repeat(() => timeRequest(window, remove, ".items")));
  editor.configure({ "belay.closePanelWhenDone": false });
  await window.command("Belay: Review Pending");
  await window.heading("Nothing is waiting").waitFor();
  report("Hook call to visible request, panel open", await repeat(() => timeRequest(window, remove, ".items")));

  const content = Array.from({ length: LARGE }, (_, line) => `Rule ${line}: run the tests.\n`).join("");
  const write = () => callHook("Write", { file_path: join(workspace, "AGENTS.md"), content });
  const start = performance.now();
  const answered = write();
  await appears(window.panel.locator(".diff .row"));
  report("Hook call to visible diff of 100,000 lines", [performance.now() - start]);
  const jumps = await window.panel.locator(".diff").evaluate(async (box: HTMLElement) => {
    const frames = [];
    for (let step = 1; step <= 21; step++) {
      const before = performance.now();
      box.scrollTo(0, (box.scrollHeight * step) / 21);
      for (let frame = 0; frame < 2; frame++) await new Promise(requestAnimationFrame);
      frames.push(performance.now() - before);
    }
    return frames;
  });
  report("Two frames after a jump in that diff", jumps);
  await window.panel.getByText(`Rule ${LARGE - 1}:`).waitFor();
  await window.answer("Deny");
  await answered;
} finally {
  await editor.stop();
}
