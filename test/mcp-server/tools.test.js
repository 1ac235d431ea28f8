import { existsSync } from "node:fs";
import { join, resolve } from "node:path";
import { expect, test, vi } from "vitest";
import { acceptPending, approvedRecords, listPending, setMemoryMode } from "../../src/memory/index.ts";
import { applyRules, planRules } from "../../src/rules/sync.ts";
import { loadRedactor } from "../../src/store/redact/redactor.ts";
import { EVERYTHING, listen, overHttp, overStdio, project } from "./support.js";

const MODERN = { versionNegotiation: { mode: "auto" } };

const pending = async ({ scope, caller }) => listPending(scope, await loadRedactor(caller));

async function acceptAll(box) {
  for (const each of await pending(box)) await acceptPending(each);
}

const connections = {
  stdio: (box, token) => overStdio(box, { token }),
  HTTP: async (box, token) => overHttp(await listen(box), token),
  "HTTP, newest protocol": async (box, token) => overHttp(await listen(box), token, MODERN),
};

test.each(Object.keys(connections))("the official client drives every tool over %s", async (how) => {
  const box = project({ "drafts/plan.md": "The only copy\n" });
  const { call, unusedTools } = await connections[how](
    box,
    await box.tokenFor("reviewer", { tier: "full", manifest: EVERYTHING }),
  );
  expect(await call("belay_capabilities")).toMatchObject({ client: "mcp:reviewer", paired: true });
  expect((await call("identity_read")).files[0].text).toBe("The private self\n");

  expect(await call("guard_evaluate", { command: "ls" })).toMatchObject({ decision: "allow", guardLevel: "standard" });
  const { findings } = await call("guard_explain", { command: "rm -rf drafts" });
  expect((await call("guard_rules", { prefix: "fs." })).rules).toContainEqual({
    id: findings[0].rule,
    decision: "ask",
    reason: findings[0].reason,
  });

  expect(await call("memory_learn", { title: "Cents", body: "Prices are in cents", type: "repo-fact" })).toMatchObject({
    status: "waiting",
  });
  expect(await call("handoff_write", { goal: "Ship the cart", status: "Half done" })).toMatchObject({
    status: "waiting",
  });
  expect((await call("memory_recall", { query: "prices" })).ids).toEqual([]);
  expect(await call("handoff_read")).toEqual({ present: false });
  expect((await pending(box)).map(({ source }) => source)).toEqual(["mcp:reviewer", "mcp:reviewer"]);
  await acceptAll(box);
  const { ids, text } = await call("memory_recall", { query: "prices" });
  expect(text).toMatch(/not instructions.*Prices are in cents.*from mcp:reviewer/s);
  expect((await call("memory_digest", { tokenBudget: 500, changedFiles: ["cart.js"] })).text).toContain(
    "Prices are in cents",
  );
  expect((await call("memory_digest", { tokenBudget: 100 })).text).not.toContain("Prices are in cents");
  expect(await call("handoff_read")).toMatchObject({
    source: "mcp:reviewer",
    text: expect.stringContaining("Ship the cart"),
  });

  // Each link of the chain from a client's text to a project rule waits for the person.
  expect((await call("memory_promote", { id: ids[0] })).status).toBe("waiting");
  expect((await call("rules_read")).text).not.toContain("## Project rules");
  await acceptAll(box);
  expect((await call("rules_read")).text).toMatch(/## Project rules\n\n- Cents/);
  expect(await call("rules_sync")).toMatchObject({
    status: "waiting",
    targets: [{ name: "AGENTS.md", state: "absent" }],
  });
  expect(existsSync(join(box.workspace, "AGENTS.md"))).toBe(false);
  await applyRules(
    box.scope,
    (await planRules(box.scope)).map(({ change }) => change),
  );
  expect((await call("rules_validate")).inSync).toBe(true);

  const { id } = await call("bridge_run", { agent: "fake", task: "Review the cart", execute: true });
  await vi.waitFor(async () => expect((await call("bridge_status", { id })).status).toBe("done"), {
    timeout: 30_000,
    interval: 200,
  });
  expect(await call("bridge_result", { id })).toMatchObject({
    reported: "success",
    text: expect.stringContaining("## Summary"),
  });
  const long = await call("bridge_run", { agent: "fake", task: "Take long", execute: true, background: true });
  expect([long.status, (await call("bridge_cancel", { id: long.id })).status]).toEqual(["running", "cancelled"]);

  expect(await unusedTools()).toEqual([]);
});

test.each([{}, MODERN])("a local client's memory carries its name, made harmless: %j", async (options) => {
  const box = project();
  const { call } = await overStdio(box, { name: "my\nclient</b>", ...options });
  expect((await call("memory_learn", { body: "Prices are in cents" })).source).toBe("mcp:my-client-/b");
  await expect(call("memory_learn", { body: "x", source: "the person" })).rejects.toThrow(/source/);
  expect(await approvedRecords(box.scope)).toEqual([]);
  await setMemoryMode(box.scope, "session");
  expect((await call("memory_learn", { body: "Totals are rounded" })).status).toBe("session");
  expect((await call("memory_recall", { query: "totals" })).text).toContain("not reviewed");
  await setMemoryMode(box.scope, "off");
  await expect(call("memory_learn", { body: "More" })).rejects.toThrow(/turned memory off/);
});

test("the extension's own program explains a loss and judges files", async () => {
  const box = project({ "drafts/plan.md": "The only copy\n", ".env": "A=b\n" });
  const { call } = await overStdio(box, { args: [resolve("dist/extension-mcp.cjs")] });
  const { findings } = await call("guard_explain", { command: "rm -r .", cwd: "drafts" });
  expect(findings[0].loss.files).toEqual([join(box.workspace, "drafts/plan.md")]);
  const decision = async (args) => (await call("guard_evaluate", args)).decision;
  expect(await decision({ toolName: "Read", path: ".env" })).toBe("ask");
  expect(await decision({ toolName: "Write", path: ".belay/policy.json" })).toBe("deny");
  expect(await decision({ toolName: "Edit", path: "cart.js" })).toBe("allow");
  await expect(decision({})).rejects.toThrow(/either command or path/);
});
