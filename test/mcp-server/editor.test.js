// Pairing and shadow tests, in the packaged extension in a real editor.
import { mkdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { afterAll, afterEach, beforeAll, describe, expect, test } from "vitest";
import { readAnswer, shellPayload } from "../../src/hosts/staged.ts";
import { HOOK, launch, writeTool } from "../guard/support.js";
import { EditorWindow } from "../support/editor-window.js";
import { hasEditor, packageExtension, startEditor } from "../support/editor.js";
import { makeSandbox } from "../support/sandbox.js";
import { overHttp, post } from "./support.js";

const PROPOSAL = {
  evolutionSummary: "Answer more briefly",
  proposedIdentityUpdate: "I am brief.\n",
  proposedFileChanges: [{ path: "test/brief.js", content: "// new\n" }],
};

describe.skipIf(!hasEditor())("in the editor", { timeout: 240_000 }, () => {
  let box, editor, window;
  const read = (name) => readFileSync(join(box.workspace, name), "utf8");
  const shoot = (name) => window.page.screenshot({ path: `test-results/peers-${name.replace(/\W+/g, "-")}.png` });

  async function type(title, text) {
    await window.page.locator(".quick-input-title", { hasText: title }).waitFor();
    await window.page.locator(".quick-input-box input").fill(text);
  }

  beforeAll(async () => {
    mkdirSync("test-results", { recursive: true });
    box = makeSandbox({
      committed: {
        "AGENTS.md": "Be kind.\n",
        "Personality/Identity.md": "I am kind.\n",
        "check.sh": "echo checking\n! grep rude AGENTS.md\n",
        "proposal.json": JSON.stringify(PROPOSAL),
      },
    });
    editor = await startEditor({
      folder: box.root,
      env: box.env,
      vsix: await packageExtension(box.root),
      trusted: true,
    });
    editor.configure({ "belay.peerPort": 0 });
    window = await EditorWindow.open(editor, { folder: box.workspace });
  });

  afterEach(({ task }) => task.result.state === "fail" && shoot(task.name));

  afterAll(async () => {
    await editor?.stop();
    box.remove();
  });

  test("the approval panel tests a write in a copy, and only a pass can be approved", async () => {
    async function propose(text) {
      const call = shellPayload("claude-code", { id: text, conversation: "talk", cwd: box.workspace, command: "" });
      const input = JSON.stringify({ ...call, ...writeTool(join(box.workspace, "AGENTS.md"), text).tool });
      const answer = launch(process.execPath, [HOOK, "claude-code"], { input, cwd: box.workspace, env: box.env });
      await window.panel.locator(".diff .added", { hasText: text.trim() }).waitFor();
      await window.panel.getByLabel("What the answer covers").selectOption("Test it in a copy first");
      await window.answer("Run Shadow Test");
      return { answer };
    }
    const rude = await propose("Be rude.\n");
    await type("Regression Command", "sh check.sh");
    await window.page.keyboard.press("Enter");
    await window.panel.getByText("failed with exit code 1").waitFor();
    await shoot("failed");
    expect(await window.panel.locator("footer button").allInnerTexts()).toEqual(["Deny"]);
    await window.answer("Deny");
    expect((await rude.answer).stdout).toMatch(/"deny".*checking/);

    const brief = await propose("Be brief.\n");
    await window.panel.getByText('"sh check.sh" passed.').waitFor();
    await shoot("passed");
    await window.answer("Approve Once");
    expect(readAnswer("claude-code", await brief.answer)).toBe("approved");
    expect(read("AGENTS.md")).toBe("Be kind.\n");
  });

  test("a proposal lands after a pass, and is undone", async () => {
    await window.command("Belay: Shadow-Test a Proposal");
    await window.choose("Shadow-Test a Proposal", "proposal.json");
    await window.panel.getByText("It edits the tests").waitFor();
    await window.answer("Run Shadow Test");
    await window.heading("Land this proposal?").waitFor();
    await shoot("land");
    expect(read("Personality/Identity.md")).toBe("I am kind.\n");
    await window.answer("Land");
    await window.toast("has landed").waitFor();
    expect(read("Personality/Identity.md")).toBe("I am brief.\n");
    await window.toast("has landed").getByRole("button", { name: "Undo" }).click();
    await expect.poll(() => read("Personality/Identity.md"), { timeout: 45_000 }).toBe("I am kind.\n");
  });

  test("a peer is paired and revoked", async () => {
    await window.command("Belay: Manage Peers");
    await window.choose("Manage Peers", "Listen for Peers");
    const [url] = /http:\/\/127\.0\.0\.1:\d+/.exec(await window.toast("can ask to pair").innerText());
    const { code, claim } = (await post(`${url}/v1/pair`, { name: "reviewer" })).body;
    await window.toast("asks to pair").getByRole("button", { name: "Review" }).click();
    await window.panel.getByText(code).waitFor();
    await shoot("pairing");
    await window.panel.getByLabel("What the answer covers").selectOption({ index: 1 });
    await window.answer("Pair");
    await window.panelTab.waitFor({ state: "detached" });
    const { token } = (await post(`${url}/v1/pair`, { claim })).body;
    expect((await (await overHttp(url, token)).call("identity_read")).tier).toBe("full");
    await window.command("Belay: Manage Peers");
    await window.choose("Manage Peers", "reviewer");
    await window.choose("reviewer", "Revoke");
    const status = async () => (await post(`${url}/mcp`, {}, { authorization: `Bearer ${token}` })).code;
    await expect.poll(status, { timeout: 20_000, interval: 500 }).toBe(401);
  });
});
