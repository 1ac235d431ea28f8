import { join } from "node:path";
import { expect, test } from "vitest";
import { checkCommand } from "../../src/guard/check.ts";
import { loadPolicy } from "../../src/policy/load.ts";
import { approve, readSubject } from "../../src/trust/trust.ts";
import { makeSandbox } from "../support/sandbox.js";

const KIT = ".agent/kit.json";
const NO_PROD = { pattern: String.raw`deploy\s+prod`, flags: "gi", message: "Ask the team first", action: "deny" };

function open(kit) {
  const sandbox = makeSandbox({ committed: { [KIT]: `\uFEFF${JSON.stringify(kit, null, 2)}\r\n` } });
  const caller = { env: sandbox.env, cwd: sandbox.workspace, platform: process.platform };
  return {
    ...sandbox,
    check: (command) => checkCommand(caller, { command }),
    load: () => loadPolicy(caller, [sandbox.workspace]),
    approve: () => approve(caller, readSubject(join(sandbox.workspace, KIT))),
  };
}

test("custom rules hold at once, beat an ask, and get their wording on approval", async () => {
  using kit = open({ guardCustomRules: [NO_PROD], stacks: ["node"] });
  expect((await kit.check("acme deploy staging")).decision).toBe("allow");
  const before = await kit.check("npm publish && acme Deploy prod");
  expect(before.findings[0]).toMatchObject({ rule: "kit.custom-1", decision: "deny" });
  expect(JSON.stringify(before)).not.toContain(NO_PROD.message);
  await kit.approve();
  expect((await kit.check("acme deploy prod")).findings).toMatchObject([{ reason: NO_PROD.message }]);
});

test("the level is lowered only once approved", async () => {
  using kit = open({ guardLevel: "relaxed" });
  const message = expect.stringContaining("guardLevel loosens");
  expect(await kit.load()).toMatchObject({ policy: { level: "standard" }, problems: [{ line: 2, message }] });
  await kit.approve();
  expect(await kit.load()).toMatchObject({ policy: { level: "relaxed" }, problems: [] });
});

test("a broken expression is named, and the rest stays in force", async () => {
  using kit = open({ guardLevel: "strict", guardCustomRules: [{ ...NO_PROD, pattern: "(" }, NO_PROD] });
  expect(await kit.load()).toMatchObject({ policy: { level: "strict" }, problems: [{ kind: "invalid", line: 4 }] });
  expect((await kit.check("acme deploy prod")).decision).toBe("deny");
});

test("an expression that backtracks without end gives an ask, and hides no deny", async () => {
  using kit = open({ guardCustomRules: [{ ...NO_PROD, pattern: "(a+)+$" }] });
  const slow = `echo ${"a".repeat(60)}!`;
  expect((await kit.check(slow)).findings).toMatchObject([{ rule: "check.incomplete", decision: "ask" }]);
  expect((await kit.check(`${slow}; rm -rf ~`)).decision).toBe("deny");
}, 30_000);
