import { mkdirSync, renameSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, onTestFinished, test } from "vitest";
import { checkCommand } from "../../src/guard/check.ts";
import { announceWindow } from "../../src/guard/windows.ts";
import { stopLoop } from "../../src/loop/control.ts";
import { failureSignature } from "../../src/loop/signature.ts";
import { describeLoop } from "../../src/loop/status.ts";
import { readLog } from "../../src/store/audit/read.ts";
import { project } from "./support.js";

const FILE = ".agent/loop.json";
const loopFile = (fields) => JSON.stringify({ trusted: true, oracle: "touch ran", max_iterations: 10, ...fields });
const SLOW = { timeout: 30_000 };

describe("a loop", () => {
  test("sends the agent back until the oracle passes, then ends for good", async () => {
    const box = project();
    await box.start("cat README.md; test -f done", { goal: "a green suite" });
    const text = box.read(FILE);
    const { decision, reason } = await box.stop();
    expect(decision).toBe("block");
    for (const part of ["exit code 1", "iteration 1 of 10", "a green suite", "```\n# Shop\n```"])
      expect(reason).toContain(part);
    expect(box.read(FILE)).toBe(text);
    expect(await box.status()).toMatchObject({ phase: "failing", iteration: 1 });

    box.write({ done: "" });
    expect(await box.stop()).toEqual({ systemMessage: expect.stringContaining("passed") });
    expect([box.has(FILE), (await box.status()).phase, await box.stop()]).toEqual([false, "passed", {}]);
    box.write({ [FILE]: text });
    expect((await box.stop()).systemMessage).toContain("not approved");
  });

  test.for([
    [false, "spent"],
    [true, "passed"],
  ])("checks the last fix of its budget (fixed: %s)", async ([fixed, phase]) => {
    const box = project();
    await box.start("test -f done", { maxIterations: 1 });
    expect((await box.stop()).decision).toBe("block");
    if (fixed) box.write({ done: "" });
    expect((await box.stop()).decision).toBeUndefined();
    expect([(await box.status()).phase, box.has(FILE)]).toEqual([phase, false]);
  });

  test("goes on from another tool's count, and cannot be reset through the file", async () => {
    const box = project({ unsaved: { [FILE]: loopFile({ oracle: "false", iteration: 4 }) } });
    await box.trust(FILE);
    expect((await box.stop()).reason).toContain("iteration 5 of 10");
    box.write({ [FILE]: loopFile({ oracle: "false", iteration: 0 }) });
    expect((await box.stop()).reason).toContain("iteration 6 of 10");
  });

  test("warns of a stall in spite of timings, until the failure changes", async () => {
    const box = project({ unsaved: { count: "3 failed" } });
    await box.start('cat count; echo " in $$ms"; false');
    const stalls = async () => (await box.stop()).reason.includes("stalled");
    expect([await stalls(), await stalls(), await stalls(), (await box.status()).phase]).toEqual([
      false,
      false,
      true,
      "stalled",
    ]);
    box.write({ count: "2 failed" });
    expect(await stalls()).toBe(false);
  });

  test("masks a secret that the tail would cut in half, and keeps output in its fence", async () => {
    const token = `ghp_${"aB3dE6gH9j".repeat(4).slice(0, 36)}`;
    const box = project({ unsaved: { out: `${"x".repeat(500)} ${token} \u001b[31m\`\`\`\u001b[0m` } });
    box.write({ [FILE]: loopFile({ oracle: "cat out; false", max_output: 30 }) });
    await box.trust(FILE);
    const { reason } = await box.stop();
    expect(reason).toMatch(/````\n….{0,30}```\n````/);
    expect(JSON.stringify([reason, await box.status()])).not.toContain(token.slice(-10));
  });

  test("counts a timeout as a failure", async () => {
    const box = project();
    await box.start("sleep 60", { timeoutSeconds: 0.2 });
    expect((await box.stop()).reason).toContain("time limit of 0.2 s");
  });

  test("ends the oracle before the host would give up on the hook", async () => {
    const box = project();
    await box.start("sleep 60", { timeoutSeconds: 5000 });
    expect((await box.stop({ startedAt: performance.now() - 879_000 })).reason).toContain("all that this host waits");
  });

  test("ends a running oracle when it is stopped", async () => {
    const box = project();
    await box.start("sleep 600");
    const answer = box.stop();
    await expect.poll(async () => (await box.status()).phase, SLOW).toBe("running");
    await stopLoop(box.caller, box.workspace);
    expect([await answer, (await box.status()).phase]).toEqual([{}, "stopped"]);
  });

  test("survives git add -A, and is found by an agent that started in a subfolder", async () => {
    const box = project({ unsaved: { "src/a": "" } });
    await box.start("test ! -f README.md");
    box.git("add", "-A");
    box.env.CLAUDE_PROJECT_DIR = box.claude.cwd = join(box.workspace, "src");
    expect((await box.stop()).decision).toBe("block");
  });

  test("takes a snapshot where the guard passes the oracle only behind one", async () => {
    const box = project({ unsaved: { "notes.md": "mine\n" } });
    await box.start("rm notes.md");
    await box.stop();
    expect((await readLog(box.caller, { kind: "loss" })).entries).toMatchObject([{ snapshot: expect.any(String) }]);
  });

  test("is left to the hook's own process by the service", async () => {
    const box = project();
    const offer = () => box.send("claude-code", { ...box.claude, hook_event_name: "Stop" }, { doNotWait: true });
    expect(await offer()).toMatchObject({ stdout: "" });
    await box.start("touch ran");
    expect([await offer(), box.has("ran")]).toEqual([undefined, false]);
  });

  test.for([
    ["a byte order mark, CRLF and comments", Buffer.from(`\uFEFF// mine\r\n${loopFile().replace("}", ",}")}\r\n`)],
    ["UTF-16", Buffer.from(`\uFEFF${loopFile()}`, "utf16le")],
    ["a quoted budget, nulls and unknown keys", loopFile({ max_iterations: "5", goal: null, colour: "red" })],
  ])("reads a file with %s", async ([, bytes]) => {
    const box = project({ unsaved: { [FILE]: bytes } });
    await box.trust(FILE);
    await box.stop();
    expect(box.has("ran")).toBe(true);
  });
});

describe("the oracle does not run", () => {
  async function expectRefusal(box, why) {
    const answer = await box.stop();
    expect(answer).toEqual({ systemMessage: expect.stringContaining(why) });
    expect([box.has("ran"), box.has(FILE)]).toEqual([false, true]);
    expect(await box.status()).toMatchObject({ phase: "refused", summary: expect.stringContaining(why) });
    expect(answer.systemMessage + (await describeLoop(box.caller, box.workspace))).not.toContain("touch ran");
    return answer.systemMessage;
  }

  test("without approval, in a folder without git", async () => {
    const box = project({ committed: null, unsaved: { [FILE]: loopFile() } });
    expect(await expectRefusal(box, "not approved")).toContain("belay loop start --oracle");
  });

  test("once it is swapped", async () => {
    const box = project();
    await box.start("false");
    await box.stop();
    box.write({ [FILE]: box.read(FILE).replace('"false"', '"touch ran"') });
    await expectRefusal(box, "changed since");
  });

  test.for([
    [loopFile({ trusted: "true" }), '"trusted": true'],
    [loopFile({ trusted: undefined }), '"trusted": true'],
    [loopFile({ max_iterations: "many" }), "max_iterations must be of type number"],
    [loopFile({ oracle: " " }), "oracle must be a command"],
    [loopFile().replace("{", '{"oracle":"true",'), "repeats a field"],
    ["{\ntouch ran", "line 2 is not valid JSON"],
    ["", "oracle must be of type string"],
    ["[]", "must be of type object"],
  ])("from the approved file %j", async ([text, why]) => {
    const box = project({ unsaved: { [FILE]: text } });
    await box.trust(FILE);
    await expectRefusal(box, why);
  });

  test("from an approved file that is tracked, nor can one be started there", async () => {
    const box = project({ committed: { [FILE]: loopFile() } });
    await box.trust(FILE);
    await expectRefusal(box, "tracked in git");
    await expect(box.start("true")).rejects.toThrow("git rm --cached");
  });

  test("through a committed link", async () => {
    const box = project({ unsaved: { "tools/loop.json": loopFile() } });
    symlinkSync("tools", join(box.workspace, ".agent"));
    box.git("add", ".agent");
    await box.trust(FILE);
    await expectRefusal(box, "through a link");
  });

  test("on another folder's approval, and nothing is written through that link", async () => {
    const box = project({ unsaved: { [FILE]: loopFile() } });
    renameSync(join(box.workspace, ".agent"), join(box.home, "elsewhere"));
    symlinkSync(join(box.home, "elsewhere"), join(box.workspace, ".agent"));
    await box.trust(FILE);
    await expectRefusal(box, "leaves the folder");
    await expect(box.start("true")).rejects.toThrow("leaves the folder");
    await expect(stopLoop(box.caller, box.workspace)).rejects.toThrow("left alone");
  });

  test("when git fails", async () => {
    const box = project();
    await box.start("touch ran");
    writeFileSync(join(box.workspace, ".git/index"), "broken");
    await expectRefusal(box, "could not tell");
  });

  test("in Restricted Mode", async () => {
    const box = project();
    await box.start("touch ran");
    onTestFinished(announceWindow(box.caller, [box.workspace], true));
    await expectRefusal(box, "Restricted Mode");
  });

  test("once the script behind npm test would lose something", async () => {
    const scripts = (test) => ({ "package.json": JSON.stringify({ scripts: { test } }) });
    const box = project({ unsaved: { "notes/todo.md": "- pay\n", ...scripts("true") } });
    await box.start("npm test");
    box.write(scripts("rm -rf notes"));
    await expectRefusal(box, "The guard does not let");
    expect(box.has("notes/todo.md")).toBe(true);
    rmSync(join(box.workspace, FILE));
    await expect(box.start("npm test")).rejects.toThrow("the guard would not");
    expect(box.has(FILE)).toBe(false);
  });

  test("from a folder in the file's place", async () => {
    const box = project();
    mkdirSync(join(box.workspace, FILE), { recursive: true });
    await expectRefusal(box, "not a regular file");
  });
});

describe("hosts", () => {
  const reason = expect.stringContaining("iteration 1 of 10");
  const block = { decision: "block", reason };
  const nested = { hookSpecificOutput: { hookEventName: "Stop", ...block } };
  const timestamp = "2027-01-01T00:00:00Z";
  const antigravity = (cwd, more) => ({
    conversationId: "talk",
    workspacePaths: [cwd],
    executionNum: 0,
    error: "",
    ...more,
  });
  const cursor = (cwd, status) => ({
    cursor_version: "3",
    conversation_id: "talk",
    hook_event_name: "stop",
    workspace_roots: [cwd],
    status,
  });

  test.for([
    ["antigravity", (cwd) => antigravity(cwd, { terminationReason: "NO_TOOL_CALL" }), { decision: "continue", reason }],
    ["antigravity", (cwd) => antigravity(cwd, { terminationReason: "USER_CANCELED" }), {}],
    ["antigravity", (cwd) => antigravity(cwd, { fullyIdle: false }), {}],
    ["cursor", (cwd) => cursor(cwd, "completed"), { followup_message: reason }],
    ["cursor", (cwd) => cursor(cwd, "aborted"), {}],
    ["codex", (cwd) => ({ cwd, turn_id: "1", hook_event_name: "Stop", stop_hook_active: true }), block],
    ["gemini-cli", (cwd) => ({ cwd, hook_event_name: "AfterAgent" }), { decision: "deny", reason }],
    ["vscode", (cwd) => ({ cwd, timestamp, hook_event_name: "Stop" }), nested],
    ["copilot-cli", (cwd) => ({ cwd, timestamp, hook_event_name: "Stop" }), { ...block, ...nested }],
    ["copilot-cli", (cwd) => ({ cwd, sessionId: "talk", stopReason: "end_turn" }), block],
  ])("%s is answered in its own form (%#)", async ([host, payload, answer]) => {
    const box = project({ committed: null });
    await box.start("false");
    expect(await box.said(host, payload(box.workspace))).toEqual(answer);
  });

  test("a stop that fires two of Belay's entries counts once", async () => {
    const box = project();
    await box.start("echo >> build.log; false");
    const both = () =>
      Promise.all(["cursor", "claude-code"].map((entry) => box.said(entry, cursor(box.workspace, "completed"))));
    expect(await both()).toEqual([{ followup_message: reason }, { followup_message: reason }]);
    await both();
    expect(box.read("build.log")).toBe("\n\n");
  });
});

test.for(["loop start --oracle true", "loop stop", "after-edit on", "after-edit off"])(
  "an agent may not run belay %s",
  async (words) => {
    const { caller } = project({ committed: null });
    for (const program of ["belay", "node node_modules/belay-guard/dist/cli.js"]) {
      expect((await checkCommand(caller, { command: `${program} ${words}` })).decision).toBe("deny");
    }
  },
);

test.for([
  ["Duration 1.20s (transform 11%)", "Duration 950ms (transform 30%)", true],
  ["Start at 19:01:34", "Start at 19:02:05", true],
  ["✓ a (3 ms)\n✗ b", "✗ b\n✓ a", true],
  ["# duration_ms 41.5", "# duration_ms 140.25", true],
  ["<Cart at 0x7f3a2b1c> /tmp/pytest-3/a", "<Cart at 0x7f99aa10> /tmp/pytest-4/a", true],
  ["3 failed in 0.12s", "2 failed in 0.12s", false],
  ["cart.ts:10 expected 5", "cart.ts:10 expected 6", false],
])("%j and %j are the same failure: %s", ([one, other, same]) => {
  expect(failureSignature(one) === failureSignature(other)).toBe(same);
});
