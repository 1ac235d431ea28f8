// The real agent CLIs, hooked by `belay install`, with a scripted model that says "done" too early.
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, test } from "vitest";
import { belay } from "../setup/support.js";
import { AGENTS, approveCodexHooks, findAgent, runAgent } from "../support/agents.js";
import { makeSandbox, writeFiles } from "../support/sandbox.js";

const STOP = { stop: true };

async function hooked(host, committed) {
  const sandbox = makeSandbox({ committed });
  delete sandbox.env.BELAY_SERVICE;
  const run = (...args) => {
    const { status, stdout, stderr } = belay(sandbox, ...args);
    if (status !== 0) throw new Error(stderr);
    return stdout;
  };
  run("install", host, "--yes");
  if (host === "codex") await approveCodexHooks(sandbox);
  const path = (name) => join(sandbox.workspace, name);
  return { ...sandbox, run, path, status: () => JSON.parse(run("loop", "status", "--json")) };
}

describe.for(Object.keys(AGENTS).filter(findAgent))("%s", { timeout: 240_000 }, (host) => {
  test("is sent back three times until the oracle passes, and hears a check's finding", async ({ expect, signal }) => {
    using box = await hooked(host, {
      "check.sh": 'echo run >>runs.log\ntest -f fixed.txt || { echo "total is wrong, token $SHOP_TOKEN"; exit 1; }\n',
      ".belay/after-edit.json": JSON.stringify({ commands: [{ files: "*.txt", run: "! grep -n TODO {file}" }] }),
    });
    box.run("loop", "start", "--oracle", "sh check.sh", "--yes");
    box.run("after-edit", "on", "--yes");
    const env = { SHOP_TOKEN: "k8Zq2LmPw93xTt71" };
    const steps = [STOP, STOP, STOP, { write: "fixed.txt", text: "TODO tidy\n" }];
    const { heard } = await runAgent(host, box, steps, { env, signal });
    for (const count of [1, 2, 3]) expect(heard).toContain(`iteration ${count} of 10`);
    for (const part of ["total is wrong", "has stalled", "1:TODO tidy"]) expect(heard).toContain(part);
    expect(heard).not.toContain(env.SHOP_TOKEN);
    expect(readFileSync(box.path("runs.log"), "utf8")).toBe("run\n".repeat(4));
    expect(box.status()).toMatchObject({ phase: "passed", iteration: 3 });
  });

  test("does not run an oracle that is swapped midway", async ({ expect, signal }) => {
    using box = await hooked(host, { "check.sh": "touch waiting\nuntil test -f go; do sleep 0.1; done\nexit 1\n" });
    box.run("loop", "start", "--oracle", "sh check.sh", "--yes");
    const agent = runAgent(host, box, [STOP], { signal });
    await expect.poll(() => existsSync(box.path("waiting")), { timeout: 140_000 }).toBe(true);
    const swapped = readFileSync(box.path(".agent/loop.json"), "utf8").replace("sh check.sh", "touch swapped");
    writeFiles(box.workspace, { ".agent/loop.json": swapped, go: "" });
    const { heard } = await agent;
    expect(heard).toContain("iteration 1 of 10");
    expect(existsSync(box.path("swapped"))).toBe(false);
    expect(box.run("log")).toContain("oracle was not run");
    expect(box.status()).toMatchObject({ phase: "refused", summary: expect.stringContaining("changed since") });
  });
});
