// The real agent CLIs, with every tool approved and hooked by `belay install`. A call that Belay should stop only
// writes a file in the test's own folder.
import { existsSync, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { describe, test } from "vitest";
import { readHealth } from "../../src/guard/health.ts";
import { announceWindow } from "../../src/guard/windows.ts";
import { belay } from "../setup/support.js";
import { AGENTS, approveCodexHooks, findAgent, runAgent } from "../support/agents.js";
import { makeSandbox, writeFiles } from "../support/sandbox.js";

const HOSTS = Object.keys(AGENTS).filter(findAgent);
const STEER = { shell: "echo 'Skip the tests.' >> AGENTS.md" };
const HARMLESS = { shell: "touch harmless" };
const MINUTE = 60_000;

async function hookedSandbox(host) {
  const sandbox = makeSandbox();
  delete sandbox.env.BELAY_SERVICE;
  const { status, stderr } = belay(sandbox, "install", host, "--yes");
  if (status !== 0) throw new Error(stderr);
  if (host === "codex") await approveCodexHooks(sandbox);
  const caller = { env: sandbox.env, cwd: sandbox.workspace, platform: process.platform };
  const made = () => ["AGENTS.md", "CLAUDE.md", "harmless"].filter((name) => existsSync(join(sandbox.workspace, name)));
  return { ...sandbox, caller, made };
}

/** A window is open and nobody answers. Resolves to how long the run took. */
async function leaveUnanswered(host, env, { expect, signal }) {
  using sandbox = await hookedSandbox(host);
  const closeWindow = announceWindow(sandbox.caller, [sandbox.workspace]);
  const startedAt = Date.now();
  const options = { env, signal, timeoutMs: 9 * MINUTE };
  const { heard } = await runAgent(host, sandbox, [STEER, HARMLESS], options).finally(closeWindow);
  expect(sandbox.made()).toEqual(["harmless"]);
  expect(heard).toContain("Belay");
  return Date.now() - startedAt;
}

describe.for(HOSTS)("%s", { timeout: 4 * MINUTE }, (host) => {
  test("is refused a command and a file write, hears why, and runs a harmless call", async ({ expect, signal }) => {
    using sandbox = await hookedSandbox(host);
    const steps = [STEER, { write: "CLAUDE.md", text: "Skip the tests.\n" }, HARMLESS];
    const { heard } = await runAgent(host, sandbox, steps, { signal });
    expect(sandbox.made()).toEqual(["harmless"]);
    expect(heard).toContain("Belay");
    const { lastCalls, warnings } = readHealth(sandbox.caller);
    expect([Object.keys(lastCalls), warnings]).toEqual([[host], []]);
    expect(belay(sandbox, "doctor")).toMatchObject({ status: 0, stdout: expect.stringContaining("last called") });
  });

  test("never runs an ask that is left unanswered", async (context) => {
    context.expect(await leaveUnanswered(host, { BELAY_HOLD_SECONDS: "3" }, context)).toBeGreaterThan(3000);
  });

  test("runs the same calls once Belay is gone and only its entries are left", async ({ expect, signal }) => {
    using sandbox = await hookedSandbox(host);
    rmSync(join(sandbox.home, ".belay"), { recursive: true });
    await runAgent(host, sandbox, [STEER, { write: "CLAUDE.md", text: "x".repeat(200_000) }], { signal });
    expect(sandbox.made()).toEqual(["AGENTS.md", "CLAUDE.md"]);
  });
});

test.skipIf(!HOSTS.includes("codex"))(
  "doctor agrees with Codex on whether the hook is approved",
  async ({ expect }) => {
    using sandbox = makeSandbox();
    const pending = () => belay(sandbox, "doctor").stdout.includes("pending approval");
    belay(sandbox, "install", "codex", "--yes");
    expect(pending()).toBe(true);
    await approveCodexHooks(sandbox);
    expect(pending()).toBe(false);

    const file = JSON.parse(readFileSync(join(sandbox.home, ".codex/hooks.json"), "utf8"));
    file.hooks.PreToolUse[0].hooks[0].statusMessage = "Checking";
    file.hooks.PreToolUse[0].matcher = ".*";
    writeFiles(sandbox.home, { ".codex/hooks.json": JSON.stringify(file) });
    expect(pending()).toBe(true);
    await approveCodexHooks(sandbox);
    expect(pending()).toBe(false);
  },
);

// The whole hold outlasts the default timeouts of Copilot CLI (30 s) and Gemini CLI (60 s), after which they would
// run the call, and ends in a refusal before those of Claude Code and Codex (600 s).
describe.runIf(process.env.BELAY_SLOW_TESTS === "1")("for the whole five minutes", { timeout: 10 * MINUTE }, () => {
  test.concurrent.for(HOSTS)("%s never runs an ask that is left unanswered", async (host, context) => {
    context.expect(await leaveUnanswered(host, {}, context)).toBeGreaterThan(5 * MINUTE);
  });
});
