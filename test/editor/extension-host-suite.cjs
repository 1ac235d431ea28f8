// Runs inside the editor's extension host, in the window that extension-host.test.js lays out.
const assert = require("node:assert/strict");
const { execFile } = require("node:child_process");
const { mkdirSync, writeFileSync } = require("node:fs");
const { homedir } = require("node:os");
const { join } = require("node:path");
const { setTimeout: sleep } = require("node:timers/promises");
const { promisify } = require("node:util");
const vscode = require("vscode");

const extension = vscode.extensions.getExtension("belay.belay-guard");
const work = (...names) => join(homedir(), "work", ...names);
const panelTab = () => vscode.window.tabGroups.all.flatMap(({ tabs }) => tabs).find(({ label }) => label === "Belay");

async function until(what, probe) {
  for (const deadline = Date.now() + 60_000; Date.now() < deadline; await sleep(100)) {
    const value = await probe();
    if (value) return value;
  }
  throw new Error(`Still waiting for ${what}.`);
}

async function belay(args, { cwd = work(), stdin = "" } = {}) {
  const run = promisify(execFile)(process.execPath, [join(extension.extensionPath, "dist/cli.js"), ...args], { cwd });
  run.child.stdin.end(stdin);
  return (await run).stdout;
}

/** Gives the hook's answer to a delete in the folder. No agent is there to run it. */
async function askToDelete(folder) {
  const stdin = JSON.stringify({
    hook_event_name: "PreToolUse",
    session_id: crypto.randomUUID(),
    cwd: work(folder),
    permission_mode: "bypassPermissions",
    tool_name: "Bash",
    tool_input: { command: "rm -rf drafts" },
  });
  const stdout = await belay(["hook", "claude-code"], { cwd: work(folder), stdin });
  return stdout ? JSON.parse(stdout).hookSpecificOutput.permissionDecision : "pass";
}

const TESTS = {
  async "registers every command that the manifest offers"() {
    const registered = new Set(await vscode.commands.getCommands());
    const offered = extension.packageJSON.contributes.commands.map(({ command }) => command);
    assert.deepEqual(
      offered.filter((command) => !registered.has(command)),
      [],
    );
  },

  "takes no setting from the workspace"() {
    assert.equal(vscode.workspace.getConfiguration("belay").get("desktopNotifications"), true);
  },

  async "checks a policy file against its schema"() {
    mkdirSync(work("api/.belay"));
    writeFileSync(work("api/.belay/policy.json"), '// A comment\n{ "level": "lenient" }\n');
    const { document } = await vscode.window.showTextDocument(vscode.Uri.file(work("api/.belay/policy.json")));
    const problem = await until("a diagnostic", () => vscode.languages.getDiagnostics(document.uri)[0]);
    assert.match(problem.message, /relaxed.*standard.*strict/);
  },

  async "does not hold a call from a folder that the window lacks"() {
    assert.equal(await askToDelete("elsewhere"), "deny");
    assert.equal(panelTab(), undefined);
  },

  async "holds a call from any of its folders, leaves the editor active, and takes a closed panel for no answer"() {
    const { document } = await vscode.window.showTextDocument(vscode.Uri.file(work("shop/README.md")));
    const answer = askToDelete("api");
    const tab = await until("the panel", panelTab);
    assert.equal(vscode.window.activeTextEditor.document, document);
    await vscode.window.tabGroups.close(tab);
    assert.equal(await Promise.race([answer, sleep(1500, "still held")]), "still held");
    await vscode.commands.executeCommand("belay.reviewPending");
    await until("the panel again", panelTab);

    const requests = JSON.parse(await belay(["review", "--json"]));
    await belay(["review", requests.find(({ state }) => state === "held").id, "--deny"]);
    assert.equal(await answer, "deny");
    await until("the panel to close", () => !panelTab());
  },

  async "ends a pause that was begun in a terminal"() {
    await belay(["pause", "5"]);
    assert.equal(await askToDelete("elsewhere"), "pass");
    await vscode.commands.executeCommand("belay.resume");
    assert.equal(await askToDelete("elsewhere"), "deny");
  },
};

exports.run = async () => {
  await extension.activate();
  const failed = [];
  for (const [name, test] of Object.entries(TESTS)) {
    try {
      await test();
      console.log(`ok: ${name}`);
    } catch (error) {
      failed.push(name);
      console.log(`FAILED: ${name}\n${error.stack}`);
    }
  }
  assert.deepEqual(failed, []);
  console.log(`All ${Object.keys(TESTS).length} extension-host tests passed`);
};
