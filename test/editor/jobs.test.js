// A real Claude Code worker on the scripted model, from the New Job command to its patch in the checkout.
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { listJobs, readJobLog } from "../../src/bridge/index.ts";
import { listRequests } from "../../src/guard/queue.ts";
import { readAccess } from "../../src/manifest/access.ts";
import { eventually, HOOK, launch } from "../guard/support.js";
import { jobSandbox } from "../jobs/support.js";
import { startModel } from "../support/agents-model.js";
import { AGENTS, findAgent } from "../support/agents.js";
import { EditorWindow, EXTENSION_ID } from "../support/editor-window.js";
import { hasEditor, packageExtension, startEditor } from "../support/editor.js";
import { writeFiles } from "../support/sandbox.js";

test.skipIf(!hasEditor() || !findAgent("claude-code"))(
  "a job outlives a reload, and its patch is reviewed and applied",
  { timeout: 400_000 },
  async () => {
    const sandbox = jobSandbox();
    const { caller, root, workspace, env } = sandbox;
    const agent = AGENTS["claude-code"];
    const gate = join(root, "gate");
    const steps = [
      "echo Hello > hello.txt && echo More >> README.md && head -c 9 /dev/zero > logo.bin",
      "git push origin HEAD:refs/heads/pushed",
    ];
    using model = await startModel(steps.map(agent.shell).map(([name, args]) => ({ name, args })));
    Object.assign(env, agent.prepare(model.url));
    // The editor takes its PATH from a login shell.
    writeFiles(sandbox.home, { ".belay/adapters.json": JSON.stringify({ claude: { bin: findAgent("claude-code") } }) });
    const editor = await startEditor({
      folder: join(root, "editor"),
      env,
      vsix: await packageExtension(root),
      trusted: true,
    });
    onTestFinished(() => editor.stop());
    const window = await EditorWindow.open(editor, { folder: workspace });
    const { page } = window;
    const shoot = (name) =>
      process.env.BELAY_SHOTS && page.screenshot({ path: join(process.env.BELAY_SHOTS, `${name}.png`) });
    onTestFinished(() => shoot("last"));
    const type = async (title, text) => {
      await page.locator(".quick-input-title", { hasText: title }).waitFor();
      await page.locator(".quick-input-box input").fill(text);
      await page.keyboard.press("Enter");
    };
    const before = sandbox.checkout();

    await window.command("Belay: New Job");
    await window.choose("New Job: Agent", "claude");
    await window.choose("New Job: Mode", "implementation-worktree");
    await type("New Job: Task", "Add a greeting");
    await type("New Job: Oracle", `until test -f ${gate}; do sleep 0.2; done`);
    await window.heading("Start claude on this task?").waitFor();
    await shoot("job-start");
    await window.answer("Start Job");
    await eventually(() => expect(listJobs(caller, "all")[0].status).toBe("running"));

    await page.reload();
    await window.status.waitFor({ timeout: 150_000 });
    await eventually(() => expect(readJobLog(caller, listJobs(caller, "all")[0].id).text).toMatch(/Oracle:.*\n$/));
    await window.command("Belay: Focus on Jobs View");
    await window.row("running").click();
    await page.locator(".panel .view-line", { hasText: "Oracle:" }).waitFor();
    await shoot("job-running");
    writeFiles(root, { gate: "" });
    await window.row("3 files to review").click();
    await window.heading("Apply claude's patch to 3 files?").waitFor();
    await window.command("View: Toggle Panel Visibility");
    await window.panel.getByText("Hello", { exact: true }).waitFor();
    await shoot("job-patch");
    expect([sandbox.checkout(), sandbox.pushed()]).toEqual([before, ""]);
    await window.answer("Apply Patch");
    await window.row("3 files applied").waitFor();
    expect(readFileSync(join(workspace, "README.md"), "utf8")).toBe("# Shop\n\nDraft\nMore\n");
    await window.toast("Applied the patch").getByRole("button", { name: "Undo" }).click();
    await eventually(() => expect(existsSync(join(workspace, "hello.txt"))).toBe(false));

    const tool_input = { command: "echo Curt > Personality/Identity.md", description: "You asked for short answers" };
    const call = {
      hook_event_name: "PreToolUse",
      session_id: "talk",
      permission_mode: "default",
      cwd: workspace,
      tool_name: "Bash",
      tool_input,
    };
    const held = launch(process.execPath, [HOOK, "claude-code"], { input: JSON.stringify(call), cwd: workspace, env });
    onTestFinished(() => void held.child.kill());
    await window.heading("Claude Code wants to run this").waitFor();
    await window.answer("Approve Once");
    const confirm = page
      .locator(".monaco-dialog-box", { hasText: "+Curt" })
      .getByRole("button", { name: "Confirm Change" });
    await confirm.waitFor();
    await shoot("protected");
    expect(listRequests(caller, "all")).toHaveLength(1);
    await confirm.click();
    expect((await held).stdout).toContain('"allow"');

    const access = page.locator(`.statusbar-item[id="${EXTENSION_ID}.access"]`);
    await access.click();
    await window.choose("Access for All Agents", "Read-only");
    await access.filter({ hasText: "Read-only" }).waitFor();
    expect(readAccess(caller).all).toBe("read-only");
  },
);
