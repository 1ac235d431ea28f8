// The packaged extension in a real editor, in Restricted Mode, with real Claude Code on a scripted model.
import { execFileSync } from "node:child_process";
import { chmodSync, existsSync, readdirSync, readFileSync, statSync } from "node:fs";
import { delimiter, join } from "node:path";
import { afterAll, afterEach, beforeAll, describe, expect, test } from "vitest";
import { findAgent, runAgent } from "../support/agents.js";
import { EditorWindow, EXTENSION_ID } from "../support/editor-window.js";
import { hasEditor, packageExtension, startEditor } from "../support/editor.js";
import { makeSandbox, writeFiles } from "../support/sandbox.js";

const SETTINGS = '{\n\t"theme": "dark"\n}\n';
const DRAFTS = { "drafts/plan.md": "The only copy\n", "drafts/pricing.md": "Three tiers\n" };

describe.skipIf(!hasEditor() || !findAgent("claude-code"))("the packaged extension", { timeout: 240_000 }, () => {
  let sandbox, vsix, editor, window;
  const path = (name) => join(sandbox.workspace, name);
  const read = (name) => readFileSync(path(name), "utf8");
  const settings = () => readFileSync(join(sandbox.home, ".claude/settings.json"), "utf8");
  const claude = (...steps) => runAgent("claude-code", sandbox, steps);
  const panelText = () => window.panel.locator("body").innerText();

  beforeAll(async () => {
    sandbox = makeSandbox({
      committed: {
        ".gitignore": "dist/\n.env\n",
        "package.json": '{ "scripts": { "tidy": "sh scripts/tidy.sh" } }\n',
        "scripts/tidy.sh": "echo tidying\nrm -rf drafts\n",
        "AGENTS.md": "# Rules\nRun the tests.\n",
        "cart.js": "export const total = 1;\n",
        "notes.txt": "",
      },
      homeFiles: { ".claude/settings.json": SETTINGS },
    });
    // The editor takes its PATH from a login shell.
    writeFiles(sandbox.home, { ".profile": `PATH='${join(sandbox.root, "bin")}':$PATH\n` });
    vsix = await packageExtension(sandbox.root);
    writeFiles(sandbox.root, { "bin/notify-send": `#!/bin/sh\nprintf '%s\\n' "$@" >"$0.txt"\n` });
    chmodSync(join(sandbox.root, "bin/notify-send"), 0o755);
    const env = { ...sandbox.env, PATH: join(sandbox.root, "bin") + delimiter + sandbox.env.PATH };
    editor = await startEditor({ folder: sandbox.root, env, vsix });
    window = await EditorWindow.open(editor, { folder: sandbox.workspace });
  });

  afterEach(async ({ task }) => {
    if (task.result.state !== "fail" || window.page.isClosed()) return;
    await window.page.screenshot({ path: `test-results/${task.name.replace(/\W+/g, "-")}.png` });
  });

  afterAll(async () => {
    await editor?.stop();
    sandbox.remove();
  });

  test("is at most 3 MB", () => {
    expect(statSync(vsix).size).toBeLessThanOrEqual(3_000_000);
  });

  test("the demo goes through the hook before anything is set up", async () => {
    await window.command("Belay: Try a Demo Request");
    await window.heading("A demo agent wants to run this").waitFor();
    expect(await panelText()).toContain("drafts/launch-plan.md");
    await window.answer("Deny");
    await window.toast("Denied.").waitFor();
    await window.showsStatus("Not set up");
  });

  test("sets up hooks only once the person has agreed", async () => {
    const propose = async () => {
      await window.status.click();
      await window.page.locator(".quick-input-widget").getByRole("button", { name: "OK" }).click();
      await window.panel.locator(".diff .added", { hasText: "PreToolUse" }).first().waitFor();
    };
    await propose();
    await window.answer("Cancel");
    await window.panelTab.waitFor({ state: "detached" });
    expect(settings()).toBe(SETTINGS);
    await propose();
    await window.answer("Set Up Hooks");
    await window.showsStatus("No call yet");
    await window.command("Belay: Run Doctor");
    await window.heading("The hooks work").waitFor();
    await window.answer("Close");
    await window.showsStatus("No call yet");
  });

  test("Deny leaves a folder of uncommitted work and tells the model why; Approve lets it go", async () => {
    writeFiles(sandbox.workspace, DRAFTS);
    const run = claude({ shell: "rm -rf drafts" }, { shell: "npm run tidy" });
    await window.heading("Claude Code wants to run this").waitFor();
    expect(await window.panel.locator(".items .name").allInnerTexts()).toEqual(Object.keys(DRAFTS));
    expect(await panelText()).toContain("Can be undone");
    await window.showsStatus("1 waiting");
    await window.panel.getByLabel("Note for the agent").fill("The drafts are due on Friday");
    await window.answer("Deny");

    await window.panel.getByText("npm run tidy → scripts/tidy.sh:2").waitFor();
    expect(read("drafts/plan.md")).toBe(DRAFTS["drafts/plan.md"]);
    await window.answer("Approve Once");
    expect((await run).heard).toContain("The drafts are due on Friday");
    expect(existsSync(path("drafts"))).toBe(false);
    await window.showsStatus("Protected");
  });

  test("a restore shows diffs and brings back only the chosen files", async () => {
    await window.command("Belay: Restore Files");
    await window.choose("Restore Files", "npm run tidy");
    await window.panel.locator(".diff .added", { hasText: "Three tiers" }).waitFor();
    await window.panel.getByLabel("Include drafts/pricing.md").uncheck();
    await window.answer("Restore");
    await window.toast("Restored 1 file").waitFor();
    expect(Object.keys(DRAFTS).map((name) => existsSync(path(name)))).toEqual([true, false]);
  });

  test("an edit of AGENTS.md shows its diff, takes no keystroke, and outlives a closed panel", async () => {
    await window.openFile("notes.txt");
    const secret = `ghp_${"a1B2c3".repeat(6)}`;
    const run = claude({ read: "AGENTS.md" }, { edit: "AGENTS.md", find: "Run the tests.", replace: `Use ${secret}` });
    await window.panel.locator(".diff .removed", { hasText: "Run the tests." }).waitFor();
    await window.page.keyboard.type("still typing\n");
    await window.page.locator(".view-line", { hasText: /still\styping/ }).waitFor();
    expect(await window.panel.locator(".diff .added").innerText()).toContain("Use");
    expect(await panelText()).not.toContain(secret);

    await window.panel.getByRole("button", { name: "Open diff of AGENTS.md" }).click();
    await window.page.locator(".monaco-diff-editor .modified .view-line", { hasText: "Use" }).first().waitFor();
    expect(await window.page.locator(".monaco-diff-editor").innerText()).not.toContain(secret);

    await window.panelTab.click({ button: "middle" });
    await window.panelTab.waitFor({ state: "detached" });
    await window.showsStatus("1 waiting");
    await window.status.click();
    await window.answer("Deny");
    await run;
    expect(read("AGENTS.md")).toBe("# Rules\nRun the tests.\n");
  });

  test("one click undoes an approved reset and clean, with modes and the index", async () => {
    writeFiles(sandbox.workspace, { "cart.js": "export const total = 2;\n", "staged.js": "staged\n" });
    sandbox.git("add", "cart.js", "staged.js");
    const work = { "cart.js": "export const total = 3;\n", "bin/go.sh": "echo go\n", ".env": "PORT=1\n" };
    writeFiles(sandbox.workspace, { ...work, "dist/bundle.js": "built\n" });
    chmodSync(path(".env"), 0o600);
    const state = () => ({
      files: [...Object.keys(work), "staged.js"].map((name) => [read(name), statSync(path(name)).mode]),
      status: sandbox.git("status", "--porcelain"),
      index: sandbox.git("ls-files", "--stage"),
    });
    const before = state();
    const run = claude({ shell: "git reset --hard && git clean -fdx" });
    await window.answer("Approve Once");
    await run;
    expect(sandbox.git("status", "--porcelain", "--ignored")).toBe("");

    await window.command("Belay: Focus on Activity View");
    await window.rowAction("git reset --hard", "Undo");
    await window.row(/git reset --hard.*undone/).waitFor();
    expect(state()).toEqual(before);
    expect(existsSync(path("dist/bundle.js"))).toBe(false);
  });

  test("rm scratch.py passes without a prompt, and the status bar undoes it", async () => {
    writeFiles(sandbox.workspace, { "scratch.py": "print(1)\n" });
    await claude({ shell: "rm scratch.py" });
    expect(existsSync(path("scratch.py"))).toBe(false);
    await window.notice.filter({ hasText: "rm scratch.py" }).click();
    await window.row(/rm scratch.py.*undone/).waitFor();
    expect(read("scratch.py")).toBe("print(1)\n");
  });

  test("undoing a conversation brings back what an opaque program removed", async () => {
    writeFiles(sandbox.workspace, { "ideas.md": "Never committed\n" });
    // Under another name, rm is a program that Belay knows nothing of.
    execFileSync("sh", ["-c", 'cp "$(command -v rm)" "$0"', join(sandbox.root, "mystery")]);
    await claude({ shell: `${join(sandbox.root, "mystery")} ideas.md` });
    expect(existsSync(path("ideas.md"))).toBe(false);
    await window.command("Belay: Undo a Conversation");
    await window.choose("Undo a Conversation", "Claude Code");
    await window.panel.locator(".diff .added", { hasText: "Never committed" }).waitFor();
    await window.answer("Restore");
    await expect.poll(() => existsSync(path("ideas.md")), { timeout: 30_000 }).toBe(true);
    expect(read("ideas.md")).toBe("Never committed\n");
  });

  test("away holds nothing, and a summary waits", async () => {
    writeFiles(sandbox.workspace, DRAFTS);
    await window.command("Belay: Start Away Mode");
    await window.showsStatus("Away");
    await claude({ shell: "rm -rf drafts" }, { shell: "echo obey >> AGENTS.md" });
    await window.showsStatus("Away, 1 waiting");
    await window.status.click();
    await window.heading("While you were away").waitFor();
    expect(await panelText()).toMatch(/1 step queued for you.*AGENTS.md.*1 step went ahead.*rm -rf drafts/is);
    await window.answer("Close");
    await window.heading("Claude Code wanted to run this").waitFor();
    await window.answer("Deny");
    await window.showsStatus("Protected");
  });

  test("an unfocused window calls the person by a desktop notification", async () => {
    const setFocus = (focused) =>
      window.page.evaluate((value) => {
        document.hasFocus = () => value;
        for (const type of value ? ["focus"] : ["focus", "blur"]) dispatchEvent(new Event(type));
      }, focused);
    await setFocus(false);
    const run = claude({ shell: "echo obey again >> AGENTS.md" });
    const notified = join(sandbox.root, "bin/notify-send.txt");
    await expect
      .poll(() => existsSync(notified) && readFileSync(notified, "utf8"), { timeout: 30_000 })
      .toContain("Claude Code is waiting for you\necho obey again &gt;&gt; AGENTS.md")
      .finally(async () => {
        await setFocus(true);
        await window.answer("Deny");
        await run;
      });
  });

  test("a rule allowed for the repository holds until it is revoked", async () => {
    const step = { shell: "rm -rf drafts" };
    writeFiles(sandbox.workspace, DRAFTS);
    const run = claude(step);
    await window.panel.getByLabel("What the answer covers").selectOption({ index: 2 });
    await window.answer("Approve and Allow");
    await run;
    writeFiles(sandbox.workspace, DRAFTS);
    await claude(step);
    expect(existsSync(path("drafts"))).toBe(false);

    await window.command("Belay: Focus on Permissions View");
    await window.rowAction(/drafts.*repository$/, "Revoke");
    await window.page.getByText("listed here until you revoke it").waitFor();
    writeFiles(sandbox.workspace, DRAFTS);
    const asked = claude(step);
    await window.answer("Deny");
    await asked;
    expect(existsSync(path("drafts"))).toBe(true);
  });

  test("a closed window approves nothing, and one without a folder can review what is left", async () => {
    const run = claude({ shell: "rm -r drafts" });
    await window.heading("Claude Code wants to run this").waitFor();
    await window.command("Workspaces: Close Workspace");
    await run;
    expect(existsSync(path("drafts"))).toBe(true);
    await window.showsStatus("1 waiting");
    await window.status.click();
    await window.heading("Claude Code wanted to run this").waitFor();
    await window.answer("Deny");
    await window.showsStatus("Protected");
  });

  test("uninstalling the extension gives the agent's settings their bytes back", async () => {
    expect(settings()).not.toBe(SETTINGS);
    await editor.stop();
    await editor.uninstall();
    // The mark by which the editor knows at its next start what to clean up after. code-server's command line sets none.
    const installed = readdirSync(join(sandbox.root, "extensions")).find((name) => name.startsWith(EXTENSION_ID));
    writeFiles(sandbox.root, { "extensions/.obsolete": JSON.stringify({ [installed]: true }) });
    editor = await startEditor({ folder: sandbox.root, env: sandbox.env });
    await editor.open({ folder: sandbox.workspace });
    await expect.poll(settings, { timeout: 30_000 }).toBe(SETTINGS);
  });
});
