// The loop and the checks after an edit in a real editor. The hook is called as an agent would call it.
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { answerHook } from "../../src/guard/answer.ts";
import { readAfterEdit } from "../../src/after-edit/settings.ts";
import { EditorWindow, EXTENSION_ID } from "../support/editor-window.js";
import { hasEditor, packageExtension, startEditor } from "../support/editor.js";
import { makeSandbox, writeFiles } from "../support/sandbox.js";

const CHECK = `until test -f go; do sleep 0.1; done
test -f fixed || { printf 'FAIL cart.test.js\\n  total: expected 12, got 11\\n  <b>1 failed</b>, 8 passed\\n'; exit 1; }
`;

describe.skipIf(!hasEditor())("in the editor", { timeout: 240_000 }, () => {
  let sandbox, caller, editor, window;
  const item = (text) => window.page.locator(`.statusbar-item[id="${EXTENSION_ID}.loop"]`, { hasText: text });
  const picture = (name) => window.page.screenshot({ path: `test-results/loop-${name}.png` });

  function agentStops() {
    const payload = { hook_event_name: "Stop", session_id: "talk", cwd: sandbox.workspace };
    return answerHook("claude-code", Buffer.from(JSON.stringify(payload)), caller, { hookProgram: "" });
  }

  async function start(oracle) {
    await window.command("Belay: Start Verification Loop");
    for (const [step, text] of [
      ["1/2", oracle],
      ["2/2", "5"],
    ]) {
      await window.page.locator(".quick-input-title", { hasText: step }).waitFor();
      await window.page.locator(".quick-input-box input").fill(text);
      await window.page.keyboard.press("Enter");
    }
    await window.heading("Run this whenever an agent stops?").waitFor();
    await picture("start");
    await window.answer("Start Loop");
    await item("Loop 0/5: waiting").waitFor();
  }

  beforeAll(async () => {
    sandbox = makeSandbox({ committed: { "check.sh": CHECK } });
    caller = { env: sandbox.env, cwd: sandbox.workspace, platform: process.platform };
    const vsix = await packageExtension(sandbox.root);
    editor = await startEditor({ folder: sandbox.root, env: sandbox.env, vsix, trusted: true });
    window = await EditorWindow.open(editor, { folder: sandbox.workspace });
  }, 240_000);

  afterAll(async () => {
    await editor?.stop();
    sandbox.remove();
  });

  test("a loop is started from the palette, and shows its progress to the end", async () => {
    await start("sh check.sh");
    const first = agentStops();
    await item("checking").waitFor();
    writeFiles(sandbox.workspace, { go: "" });
    await first;
    await item("Loop 1/5: sent back").waitFor();
    await agentStops();
    await agentStops();
    await window.toast("failed in the same way 3 times").waitFor();
    await item("Loop 3/5: stalled").click();
    await window.panel.getByText("<b>1 failed</b>").waitFor();
    await picture("stalled");
    await window.answer("Cancel");
    writeFiles(sandbox.workspace, { fixed: "" });
    await agentStops();
    await window.toast("The oracle passed").waitFor();
    expect(await item("Loop").count()).toBe(0);
  });

  test("a swapped oracle is shown, and the loop is stopped from the palette", async () => {
    await start("false");
    writeFiles(sandbox.workspace, { ".agent/loop.json": '{ "trusted": true, "oracle": "true", "max_iterations": 5 }' });
    await item("does not run").click();
    await window.panel.getByText("has changed since you approved it").waitFor();
    await picture("refused");
    await window.answer("Cancel");
    await window.command("Belay: Stop Verification Loop");
    await item("Loop").waitFor({ state: "detached" });
    expect((await agentStops()).stdout).toBe("");
  });

  test("checks after an edit are turned on and off", async () => {
    const state = () => readAfterEdit(caller, sandbox.workspace).state;
    await window.command("Belay: Turn On Checks After an Edit");
    await window.heading("Run this project's checks after each edit?").waitFor();
    await picture("after-edit");
    expect(state()).toBe("off");
    await window.answer("Turn On");
    await expect.poll(state, { timeout: 30_000 }).toBe("on");
    await window.command("Belay: Turn Off Checks After an Edit");
    await expect.poll(state, { timeout: 30_000 }).toBe("off");
  });
});
