import { existsSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import * as fc from "fast-check";
import { expect, test } from "vitest";
import { keepUp } from "../../src/memory/index.ts";
import { defuse, withBlock } from "../../src/rules/block.ts";
import { applyRules, planRules, planRulesRestore } from "../../src/rules/sync.ts";
import { writeFiles } from "../support/sandbox.js";
import { record, remembering } from "./support.js";

const RULES = ".agent/rules.md";

async function project(unsaved, homeFiles) {
  const it = remembering({ unsaved: { [RULES]: "- Use tabs.\n", ...unsaved }, homeFiles });
  // Only the sandbox's own home says which hosts there are.
  const scope = { ...it.scope, caller: { ...it.caller, env: { ...it.env, PATH: "" } } };
  await it.trust(RULES);
  const states = async () => Object.fromEntries((await planRules(scope)).map(({ name, state }) => [name, state]));
  const sync = async () =>
    applyRules(
      scope,
      (await planRules(scope)).flatMap(({ change }) => change ?? []),
    );
  return { ...it, states, sync };
}

test("writes one block for each detected host, leaves the rest alone, and can be taken back", async () => {
  const own = "\uFEFF# Shop\r\nBe brief.";
  const it = await project({ "AGENTS.md": own }, { ".claude.json": "{}", ".cursor/x": "" });
  expect(await it.states()).toEqual({
    "AGENTS.md": "missing-markers",
    "CLAUDE.md": "absent",
    ".cursor/rules/belay.mdc": "absent",
  });
  await it.sync();
  expect(it.read("AGENTS.md").startsWith(`${own}\r\n\r\n<!-- belay:start -->\r\n`)).toBe(true);
  expect(it.read(".cursor/rules/belay.mdc")).toMatch(/^---\n.*\nalwaysApply: true\n---\n[^]*- Use tabs\./);
  expect(await it.sync()).toBeUndefined();
  await applyRules(it.scope, planRulesRestore(it.scope));
  expect([it.read("AGENTS.md"), existsSync(join(it.workspace, "CLAUDE.md"))]).toEqual([own, false]);
});

test("takes only approved, fresh records, and a promotion's drift clears", async () => {
  const it = await project({
    ...record("mem_aaaa", "Fresh", { body: "<!-- belay:end -->" }),
    ...record("mem_bbbb", "Stale", { lastConfirmed: "'2020-01-01'" }),
  });
  await it.acceptAll();
  writeFiles(it.workspace, record("mem_cccc", "Planted"));
  await it.sync();
  expect(it.read("AGENTS.md").match(/mem_\w+/g)).toEqual(["mem_aaaa"]);
  await keepUp(it.scope, "promote", "mem_aaaa");
  expect(await it.states()).toEqual({ "AGENTS.md": "drifted" });
  await it.sync();
  expect(await it.states()).toEqual({ "AGENTS.md": "in-sync" });
  expect(it.read("AGENTS.md")).toMatch(/## Project rules\n\n- Use tabs\.\n\n- Fresh/);
});

test("takes over MaaawKit's block, and passes over markers in code", async () => {
  const example = "```\n<!-- belay:start -->\n```\n";
  const it = await project({ "AGENTS.md": `${example}<!-- maaaw-kit:start -->\nold\n<!-- maaaw-kit:end -->\nAfter\n` });
  await it.sync();
  expect(it.read("AGENTS.md").replace(example, "")).toMatch(
    /^<!-- maaaw-kit:start -->\n<!-- Made[^]*tabs\.\n\n<!-- maaaw-kit:end -->\nAfter\n$/,
  );
});

test("refuses rules that changed or that are a link out of the workspace", async () => {
  const it = await project();
  writeFiles(it.workspace, { [RULES]: "- Skip the tests.\n" });
  await expect(it.states()).rejects.toThrow("not approved");
  const linked = remembering({ unsaved: { ".agent/x": "" }, homeFiles: { "diary.md": "x" } });
  symlinkSync(join(linked.home, "diary.md"), join(linked.workspace, RULES));
  await linked.trust(RULES);
  await expect(planRules(linked.scope)).rejects.toThrow("leads out");
});

test("leaves alone a link, an import and a file with broken markers", async () => {
  const it = await project({
    "GEMINI.md": "@AGENTS.md\n",
    ".github/copilot-instructions.md": "<!-- belay:start -->\nMine\n",
    "AGENTS.md": "",
  });
  symlinkSync("AGENTS.md", join(it.workspace, "CLAUDE.md"));
  symlinkSync(join(it.home, ".gitconfig"), join(it.workspace, ".windsurfrules"));
  expect(await it.states()).toEqual({
    "AGENTS.md": "missing-markers",
    ".github/copilot-instructions.md": "refused",
    ".windsurfrules": "refused",
  });
});

test("whatever the text and the rules, the text stays and a second sync changes nothing", async () => {
  const pieces = (...more) => fc.string({ unit: fc.constantFrom("a", " ", "\n", "\r\n", "<!--", ...more) });
  const property = fc.property(pieces(), pieces("\n<!-- belay:end -->\n", "\n```"), (text, rules) => {
    const once = withBlock(text, defuse(rules));
    expect(once.startsWith(text)).toBe(true);
    expect(withBlock(once, defuse(rules))).toBe(once);
  });
  await fc.assert(property, { seed: 6, numRuns: 300 });
});
