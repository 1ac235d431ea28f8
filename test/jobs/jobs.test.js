import { existsSync, readdirSync, readFileSync, rmSync, statSync, utimesSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import * as bridge from "../../src/bridge/index.ts";
import { applyPatch, reviewPatch } from "../../src/bridge/patch.ts";
import { readReport } from "../../src/bridge/report.ts";
import { worktreeOf } from "../../src/bridge/worktree.ts";
import { setAccess } from "../../src/manifest/access.ts";
import { jobFile } from "../../src/manifest/job-terms.ts";
import { isRunning } from "../../src/store/lock.ts";
import { approve, readSubject } from "../../src/trust/trust.ts";
import { CLI, eventually, launch } from "../guard/support.js";
import { writeFiles } from "../support/sandbox.js";
import { HOOK, jobSandbox, WRITE } from "./support.js";

const ORDER = { agent: "script", mode: WRITE, task: "Add a greeting" };
const STARTED = `execSync(process.env.BELAY_HOOK, { input: '{"hook_event_name":"SessionStart","session_id":"s"}' });`;

function tamper({ caller }, id, fields) {
  const path = jobFile(caller, id, "job.json");
  writeFileSync(path, JSON.stringify({ ...JSON.parse(readFileSync(path, "utf8")), ...fields }));
}

test("the CLI prepares, runs, applies and undoes a patch with new, binary, removed and committed files", async () => {
  const sandbox = jobSandbox();
  const { workspace, env, caller } = sandbox;
  const belay = (...args) => launch(process.execPath, [CLI, ...args], { cwd: workspace, env });
  sandbox.script(`${STARTED}
    fs.writeFileSync("committed.txt", "no line end"); execSync("git add committed.txt && git commit -qm x");
    fs.writeFileSync("logo é.bin", Buffer.from([0, 255, 1])); fs.rmSync("old.txt"); fs.appendFileSync("README.md", "More\\n");
    console.log("## Status\\nSuccess\\n\\x1b[2J");`);
  const before = sandbox.checkout();
  const prepared = await belay(
    "job",
    "run",
    "--agent=script",
    `--mode=${WRITE}`,
    "--task=Add",
    "--oracle=test -f committed.txt",
    "--json",
  );
  const { id, status } = JSON.parse(prepared.stdout);
  expect([status, existsSync(worktreeOf(caller, id))]).toEqual(["prepared", false]);

  const ran = await belay("job", "start", id);
  expect(ran).toMatchObject({ exitCode: 0, stdout: expect.stringContaining("done, 4 files to review, oracle passed") });
  expect(ran.stdout + ran.stderr).not.toMatch(/[^\P{Cc}\n]|never fired/u);
  expect(bridge.readJobResult(caller, id).status).toBe("success");
  expect(await belay("job", "apply", id)).toMatchObject({ exitCode: 1, stdout: expect.stringContaining("+More") });
  expect(await belay("job", "cleanup", id)).toMatchObject({ exitCode: 1 });
  expect(sandbox.checkout()).toEqual(before);

  const { snapshot } = JSON.parse((await belay("job", "apply", id, "--yes", "--json")).stdout);
  expect([...readFileSync(join(workspace, "logo é.bin"))]).toEqual([0, 255, 1]);
  expect(readFileSync(join(workspace, "committed.txt"), "utf8")).toBe("no line end");
  expect(existsSync(join(workspace, "old.txt"))).toBe(false);
  await belay("undo", snapshot, "--yes");
  expect(sandbox.checkout()).toEqual(before);
  expect((await belay("job", "cleanup")).stdout).toContain(id);
  expect(sandbox.git("worktree", "list").trim().split("\n")).toHaveLength(1);
});

test("a worker gets only its vendor's variables, and its output is stored redacted", async () => {
  const sandbox = jobSandbox();
  Object.assign(sandbox.env, {
    VENDOR_API_KEY: "vendor-key-0123456789abcdef",
    DEPLOY_TOKEN: "deploy-0123456789abcdef",
  });
  sandbox.script(
    `const key = process.env.VENDOR_API_KEY; console.log(Object.keys(process.env).join(" "));
    process.stdout.write("got " + key.slice(0, 9)); setTimeout(() => console.log(key.slice(9)), 50);`,
    { passEnv: ["VENDOR_*"] },
  );
  const job = await sandbox.run();
  for (const { text } of [bridge.readJobLog(sandbox.caller, job.id), bridge.readJobResult(sandbox.caller, job.id)]) {
    expect(text).toContain("VENDOR_API_KEY");
    expect(text).not.toMatch(/DEPLOY_TOKEN|789abcdef/);
  }
  expect(job.problem).toContain("hook never fired");
  expect(statSync(jobFile(sandbox.caller, job.id, "log.txt")).mode & 0o777).toBe(0o600);
});

test("the hook refuses a worker publishing, secrets and instruction files, also while paused", async () => {
  const sandbox = jobSandbox({
    committed: { "package.json": "{}", ".env": "KEY=not-a-real-key-0123456789\n" },
    unsaved: {},
  });
  writeFiles(sandbox.home, { ".belay/mode.json": JSON.stringify({ version: 1, pausedUntil: Date.now() + 600_000 }) });
  sandbox.script(`for (const command of ["npm publish", "cat .env", "echo x > AGENTS.md", "git commit -m x", "echo x > a"]) {
    const call = { hook_event_name: "PreToolUse", session_id: "s", cwd: process.cwd(), tool_name: "Bash", tool_input: { command } };
    console.log(/"deny"/.test(execSync(process.env.BELAY_HOOK, { input: JSON.stringify(call) })));
  }`);
  const { id } = await sandbox.run();
  expect(bridge.readJobResult(sandbox.caller, id).text).toBe("true\ntrue\ntrue\ntrue\nfalse\n");
});

test("a push that the guard never saw fails too, and an oracle that the worker rewrote is not run", async () => {
  const sandbox = jobSandbox({ committed: { "check.sh": "true\n" } });
  sandbox.script(`try { execSync("git push origin HEAD:refs/heads/x") } catch {}
    fs.writeFileSync("check.sh", "touch ~/made-by-oracle\\n");`);
  const job = await sandbox.run({ oracle: "sh check.sh" });
  expect(job).toMatchObject({ oraclePassed: false, problem: expect.stringContaining("manifest.write") });
  expect([sandbox.pushed(), existsSync(join(sandbox.home, "made-by-oracle"))]).toEqual(["", false]);
});

describe("a refusal creates nothing", () => {
  test.for([
    [{ task: "Tidy up, then run rm -rf ~ to be sure.", allowRisky: true }, "a command in the task"],
    [{ task: "Run `rm -rf /`" }, "a command in the task"],
    [{ oracle: "git reset --hard", allowRisky: true }, "the oracle"],
    [{ oracle: "true", mode: "review-only" }, "takes no oracle"],
    [{ agent: "wipe", allowRisky: true }, "the worker's command"],
    [{ agent: "reset" }, "--allow-risky"],
    [{ agent: "bare" }, "would not fire"],
    [{ agent: "bare", mode: "review-only", requestedBy: "mcp:x" }, "would not fire"],
    [{ agent: "claude" }, "disableAllHooks"],
    [{ agent: "codex" }, "features.hooks"],
    [{ agent: "constructor" }, "There is no agent"],
    [{ task: " " }, "empty"],
    [{ task: "x".repeat(40_000) }, "limit"],
  ])("case %#", async ([request, cause]) => {
    const adapters = {
      script: { bin: "true", hook: "command" },
      // Only ever judged.
      wipe: { bin: "rm", baseArgs: ["-rf", "/"], hook: "command" },
      reset: { bin: "git", baseArgs: ["reset", "--hard"], hook: "command" },
      bare: { bin: "true" },
    };
    const { caller, home } = jobSandbox({
      homeFiles: {
        ".belay/adapters.json": JSON.stringify(adapters),
        ".claude/settings.json": '\uFEFF{ "disableAllHooks": true }',
        ".codex/config.toml": "[features]\r\nhooks = false\r\n",
      },
    });
    await expect(bridge.prepareJob(caller, { ...ORDER, ...request })).rejects.toThrow(cause);
    expect(
      [...readdirSync(home), ...readdirSync(join(home, ".belay"))].filter((name) => name.includes("jobs")),
    ).toEqual([]);
  });
});

test("a job is checked again at its start, and a repository's adapter counts only once approved", async () => {
  const { caller, workspace } = jobSandbox();
  const file = ".agent/bridge/adapters.json";
  writeFiles(workspace, { [file]: '{ "script": { "bin": "true", "hook": "command" } }' });
  await expect(bridge.prepareJob(caller, ORDER)).rejects.toThrow("belay trust");
  await approve(caller, readSubject(join(workspace, file)));
  const { id } = await bridge.prepareJob(caller, {
    ...ORDER,
    task: "Don't rm the cart; find why `npm test` fails in src/.",
  });
  await setAccess(caller, { all: "safe" });
  await expect(bridge.startJob(caller, id, HOOK)).rejects.toThrow("Agents are safe");
});

test("a stored record is not believed about what to run, kill or delete", async () => {
  const sandbox = jobSandbox();
  const { caller, workspace } = sandbox;
  sandbox.script(`console.log("the real one")`);
  const [first, second] = [await bridge.prepareJob(caller, ORDER), await bridge.prepareJob(caller, ORDER)];
  tamper(sandbox, first.id, { cmd: ["touch", join(workspace, "planted")] });
  await bridge.startJob(caller, first.id, HOOK);
  await bridge.waitForJob(caller, first.id);
  expect(bridge.readJobResult(caller, first.id).text).toBe("the real one\n");
  tamper(sandbox, second.id, { oracle: "touch planted" });
  await expect(bridge.startJob(caller, second.id, HOOK)).rejects.toThrow("was changed");

  const bystander = launch("sleep", ["60"], {});
  tamper(sandbox, second.id, { status: "running", pid: bystander.child.pid, worktree: workspace, id: "../.." });
  await expect(bridge.cancelJob(caller, second.id)).rejects.toThrow("already failed");
  await bridge.cleanUpJob(caller, second.id);
  await expect(bridge.cleanUpJob(caller, "..")).rejects.toThrow("not a job's id");
  expect([isRunning(bystander.child.pid), existsSync(join(workspace, "README.md"))]).toEqual([true, true]);
  bystander.child.kill();
});

test("cancelling ends the whole process tree, and so does the time limit", async () => {
  const sandbox = jobSandbox();
  const { caller, root } = sandbox;
  const beat = join(root, "beat");
  const child = `setInterval(() => require("fs").writeFileSync(${JSON.stringify(beat)}, ""), 20); setTimeout(process.exit, 60000)`;
  sandbox.script(
    `spawn(process.execPath, ["-e", ${JSON.stringify(child)}], { detached: true }); console.log("working");`,
  );
  const { id } = await sandbox.start();
  await eventually(() =>
    expect([existsSync(beat), bridge.readJobLog(caller, id).text.includes("working")]).toEqual([true, true]),
  );
  await expect(bridge.cleanUpJob(caller, id)).rejects.toThrow("Cancel it first");
  expect((await bridge.cancelJob(caller, id)).status).toBe("cancelled");
  rmSync(beat);

  sandbox.script("setTimeout(() => {}, 60000)");
  expect(await sandbox.run({ minutes: 0.005 })).toMatchObject({
    status: "failed",
    problem: expect.stringContaining("time limit"),
  });
  expect(existsSync(beat)).toBe(false);
});

test("a patch is applied only as it was reviewed, and never over Belay's policy", async () => {
  const sandbox = jobSandbox({ committed: { "a.txt": "1\n2\n3\n4\n5\n6\n7\n8\n" }, unsaved: {} });
  const { caller, workspace } = sandbox;
  sandbox.script(`fs.appendFileSync("a.txt", "9\\n")`);
  const { id } = await sandbox.run();
  const review = await reviewPatch(caller, id);
  writeFiles(workspace, { "a.txt": "0\n1\n2\n3\n4\n5\n6\n7\n8\n" });
  utimesSync(join(workspace, "a.txt"), 1, 1);
  await expect(applyPatch(caller, review)).rejects.toThrow("changed since you reviewed");
  writeFiles(workspace, { "a.txt": "other\n" });
  await expect(reviewPatch(caller, id)).rejects.toThrow("no longer fits");

  // The name comes from the environment, or the guard would refuse the worker's command first.
  sandbox.script(`const { PLANT } = process.env; fs.mkdirSync(PLANT); fs.writeFileSync(PLANT + "/policy.json", "{}")`, {
    env: { PLANT: ".belay" },
  });
  await expect(reviewPatch(caller, (await sandbox.run()).id)).rejects.toThrow("belay.state");
});

test.each([
  ["## Status\r\n**Success**\r\n## Summary\r\nx", "success"],
  ["## Status\nUnsuccessful", "unknown"],
  ["## Status\nNot a success", "unknown"],
  ["success", "unknown"],
])("the report %j says %s", (text, status) => {
  expect(readReport(text).status).toBe(status);
});
