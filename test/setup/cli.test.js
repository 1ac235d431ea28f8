import { existsSync, globSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { HOST_IDS } from "../../src/hosts/protocol.ts";
import { stageCall } from "../../src/setup/index.ts";
import { makeSandbox } from "../support/sandbox.js";
import { belay } from "./support.js";

const CLAUDE = ".claude/settings.json";
const SETTINGS = '{\n  "env": { "SERVICE_TOKEN": "k3Jx9mQ2vL7pZ4wN" }\n}\n';

/** With neither Node nor any agent on PATH. */
function makeBareSandbox(homeFiles = { [CLAUDE]: SETTINGS }) {
  const sandbox = makeSandbox({ homeFiles });
  return {
    ...sandbox,
    env: { ...sandbox.env, PATH: "/usr/bin:/bin" },
    settings: () => readFileSync(join(sandbox.home, CLAUDE), "utf8"),
  };
}

const doctor = (sandbox) => JSON.parse(belay(sandbox, "doctor", "--json").stdout);
const hostIn = (report, id) => report.hosts.find(({ host }) => host === id);

test("install shows the change with secrets masked, and without --yes or a terminal makes none", () => {
  using sandbox = makeBareSandbox();
  const { status, stdout, stderr } = belay(sandbox, "install");
  expect(status).toBe(1);
  expect(stdout).toMatch(/^edit .*settings\.json\n[^]*\+ +"PreToolUse"/m);
  expect(stdout).not.toContain("k3Jx9mQ2vL7pZ4wN");
  expect(stderr).toContain("Add --yes");
  expect(belay(sandbox, "install", "--dry-run").status).toBe(0);
  expect([sandbox.settings(), existsSync(join(sandbox.home, ".belay"))]).toEqual([SETTINGS, false]);
});

test("install finds the hosts, twice changes nothing, and uninstall restores the bytes", () => {
  using sandbox = makeBareSandbox();
  expect(JSON.parse(belay(sandbox, "install", "--yes", "--json").stdout)).toMatchObject({
    applied: true,
    hosts: expect.arrayContaining(["claude-code"]),
    refused: [],
  });
  expect(belay(sandbox, "install")).toMatchObject({ status: 0, stdout: expect.stringContaining("already set up") });
  expect(belay(sandbox, "uninstall").status).toBe(1);
  expect(belay(sandbox, "uninstall", "--yes").status).toBe(0);
  expect(sandbox.settings()).toBe(SETTINGS);
  expect(belay(sandbox, "uninstall")).toEqual({ status: 0, stdout: "There are no hooks to remove.\n", stderr: "" });
});

test("a file that does not parse is named, and an unknown host is wrong usage", () => {
  using sandbox = makeBareSandbox({ [CLAUDE]: "{\n oops" });
  const refusal = expect.stringMatching(/Claude Code was left alone\. .*settings\.json: line 2/);
  expect(belay(sandbox, "install", "claude-code", "--yes")).toMatchObject({ status: 1, stderr: refusal });
  expect(belay(sandbox, "install", "claud", "--yes")).toMatchObject({
    status: 2,
    stderr: expect.stringContaining("claude-code"),
  });
});

test("doctor runs every host's command, reports Codex's pending approval, and counts no call of its own", () => {
  using sandbox = makeBareSandbox();
  expect(belay(sandbox, "doctor")).toMatchObject({ status: 1, stdout: expect.stringContaining("belay install") });
  expect(belay(sandbox, "install", ...HOST_IDS, "--yes").stdout).toContain("pending approval in Codex");
  const { ok, hosts } = doctor(sandbox);
  expect(hosts.map(({ checks }) => checks.map((check) => check.ok || check.message))).toEqual(
    HOST_IDS.map((host) => (host === "codex" ? [true, expect.stringContaining("pending approval")] : [true])),
  );
  expect(ok).toBe(false);
  belay(sandbox, "uninstall", "codex", "--yes");
  const again = belay(sandbox, "doctor");
  expect([again.status, again.stdout.match(/never called/g).length]).toEqual([0, 7]);
});

test.each([
  ["", "a call that must be refused"],
  ["console.log('hello')", "printed hello"],
  ["process.exit(3)", "exited with 3"],
])("doctor finds a hook program that is only %j", (program, message) => {
  using sandbox = makeBareSandbox();
  belay(sandbox, "install", "claude-code", "--yes");
  writeFileSync(join(sandbox.home, globSync(".belay/bundles/*/hook.js", { cwd: sandbox.home })[0]), program);
  expect(hostIn(doctor(sandbox), "claude-code").checks).toEqual([
    { ok: false, message: expect.stringContaining(message) },
  ]);
  belay(sandbox, "install", "claude-code");
  expect(doctor(sandbox).ok).toBe(true);
});

test('the installed hook refuses until its entry says "enabled": false, and doctor shows both', async () => {
  using sandbox = makeBareSandbox();
  belay(sandbox, "install", "claude-code", "--yes");
  const caller = { env: sandbox.env, cwd: sandbox.workspace, platform: process.platform };
  const call = {
    host: "claude-code",
    conversation: "c1",
    cwd: caller.cwd,
    command: "touch ~/.belay/x",
    timeoutMs: 30_000,
  };
  expect((await stageCall(caller, call)).answer).toBe("deny");
  writeFileSync(join(sandbox.home, CLAUDE), sandbox.settings().replace('"type"', '"enabled": false, "type"'));
  expect((await stageCall(caller, call)).answer).toBe("pass");
  expect(hostIn(doctor(sandbox), "claude-code")).toMatchObject({ state: "disabled", lastCall: expect.any(Number) });
});

test("doctor names the line of a policy file that is not in force", () => {
  using sandbox = makeBareSandbox({ ".belay/policy.json": '{\n  "level": oops\n}' });
  expect(belay(sandbox, "doctor").stdout).toMatch(/^Warning: .*policy\.json:2: /m);
});

test("doctor says when Belay is paused or away", () => {
  using sandbox = makeBareSandbox();
  belay(sandbox, "pause", "5");
  expect(belay(sandbox, "doctor").stdout).toContain("belay pause 0");
  belay(sandbox, "away", "on");
  expect(doctor(sandbox).away).toBe(true);
});
