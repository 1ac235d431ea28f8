import { mkdirSync, rmSync, statSync, symlinkSync, utimesSync } from "node:fs";
import { join } from "node:path";
import * as fc from "fast-check";
import { afterAll, beforeEach, expect, test } from "vitest";
import { wildcard } from "../../src/engine/policy/wildcards.ts";
import { loadPolicy } from "../../src/policy/load.ts";
import { approve, readSubject } from "../../src/trust/trust.ts";
import { writeFiles } from "../support/sandbox.js";
import { busySandbox, verdictIn } from "../support/verdicts.js";

const sandbox = busySandbox({ committed: { "db/migrations/1.sql": "" } });
const { home, workspace } = sandbox;
const caller = { env: sandbox.env, cwd: workspace, platform: process.platform };
const [userFile, workspaceFile] = [home, workspace].map((folder) => join(folder, ".belay", "policy.json"));

const save = (file, policy) =>
  writeFiles("/", { [file]: typeof policy === "string" || Buffer.isBuffer(policy) ? policy : JSON.stringify(policy) });
const load = () => loadPolicy(caller, [workspace]);
const judged = async (command, more) => verdictIn(sandbox, command, { policy: (await load()).policy, ...more });
const decisionOf = async (command) => (await judged(command)).decision;

const wipe = { id: "acme.wipe", decision: "ask", reason: "It wipes a tenant.", when: ["acmectl tenant wipe|reset"] };

beforeEach(() => {
  for (const folder of [home, workspace]) rmSync(join(folder, ".belay"), { recursive: true, force: true });
});
afterAll(() => sandbox.remove());

test("a user's rule covers an in-house tool, through wrappers and past global flags", async () => {
  save(userFile, { rules: [{ ...wipe, unless: ["--dry-run"] }] });
  const { findings } = await judged("sudo /opt/bin/acmectl --region eu tenant reset shop");
  expect(findings).toMatchObject([{ rule: "acme.wipe", reason: "It wipes a tenant." }]);
  for (const command of ["acmectl tenant wipe --dry-run", "acmectl tenant list wipe", "echo acmectl tenant wipe"]) {
    expect(await decisionOf(command)).toBe("allow");
  }
});

test("a user's rule covers files, a folder that holds them, single settings and MCP tools", async () => {
  const rule = { decision: "deny", reason: "Ours." };
  save(userFile, {
    secrets: ["*.token"],
    rules: [
      { ...rule, id: "a", files: ["db/migrations/**"] },
      { ...rule, id: "b", files: ["package.json"], keys: ["scripts.*install"] },
      { ...rule, id: "c", when: ["mcp:billing refund --amount=*"] },
    ],
  });
  const refund = [{ kind: "mcp", server: "billing", tool: "refundOrder", args: { amount: 5 } }];
  const script = (name) => `echo '{"scripts":{"${name}":"x"}}' > package.json`;
  const commands = [
    "echo x >> db/migrations/1.sql",
    "rm -r db",
    script("postinstall"),
    refund,
    script("test"),
    "echo > a.token",
  ];
  expect(await Promise.all(commands.map(decisionOf))).toEqual(["deny", "deny", "deny", "deny", "allow", "ask"]);
});

test("a workspace tightens at once, but its wording waits for approval", async () => {
  save(workspaceFile, { level: "strict", decisions: { "publish.package": "deny" }, rules: [wipe] });
  expect(await load()).toMatchObject({ policy: { level: "strict" }, problems: [] });
  expect(await decisionOf("cargo publish")).toBe("deny");
  expect((await judged("acmectl tenant wipe")).findings[0].reason).not.toContain("tenant");
});

test.each([
  [{ decisions: { "kubernetes.delete": "allow" } }],
  [{ exceptions: { "kubernetes.delete": ["--context=kind-*"] } }],
])("a workspace loosens only while its very text is approved: %j", async (policy) => {
  const command = "kubectl --context kind-dev delete ns shop";
  save(workspaceFile, policy);
  expect((await load()).problems).toMatchObject([{ kind: "unapproved", file: workspaceFile, line: 1 }]);
  expect(await decisionOf(command)).toBe("ask");
  await approve(caller, readSubject(workspaceFile));
  expect((await load()).problems).toEqual([]);
  expect(await decisionOf(command)).toBe("allow");
  save(workspaceFile, `${JSON.stringify(policy)} `);
  expect((await load()).problems[0].message).toContain("changed after it was approved");
  expect(await decisionOf(command)).toBe("ask");
});

test("an unapproved workspace cannot lower the level, call work remade or unlist a secret", async () => {
  save(workspaceFile, { level: "relaxed", remade: { folders: ["data"] }, secrets: ["!.env"] });
  expect((await load()).policy.level).toBe("standard");
  expect([await decisionOf("rm -rf data"), await decisionOf("cat .env")]).toEqual(["ask", "ask"]);
});

test("a link does not borrow the approval of another repository's policy", async () => {
  const other = join(home, "other/.belay/policy.json");
  save(other, { level: "relaxed" });
  await approve(caller, readSubject(other));
  symlinkSync(join(other, ".."), join(workspace, ".belay"));
  expect(await load()).toMatchObject({ policy: { level: "standard" }, problems: [{ kind: "unapproved" }] });
});

test("an approved workspace cannot undo the user's deny", async () => {
  save(userFile, { decisions: { "publish.package": "deny" } });
  save(workspaceFile, { decisions: { "publish.package": "allow" }, exceptions: { "publish.package": ["publish"] } });
  await approve(caller, readSubject(workspaceFile));
  expect(await decisionOf("cargo publish")).toBe("deny");
});

test.each(
  [
    ['{\n  "level": "strict"\n  "rules": []\n}', "3: not valid JSON: comma expected"],
    ['{\r\n  "levle": "strict"\r\n}', "2: levle is not a setting"],
    ['{\n  "level": "loose"\n}', '2: level must be "relaxed", "standard" or "strict"'],
    ['{\n  "level": "strict",\n  "level": "relaxed"\n}', "3: level is given twice"],
    ['{ "rules": [\n  { "id": "a", "decision": "ask", "when": ["a"] }\n] }', "2: rules[0].reason is missing"],
    ['{\n  "secrets": "*.token"\n}', "2: secrets must be a list"],
    ['{ "decisions": {\n  "fs.wipe": "allow"\n} }', "2: decisions.fs.wipe is a deny, which never changes"],
    ['{ "decisions": {\n\n  "no.such": "ask"\n} }', "3: decisions.no.such names no rule"],
    ['{ "version": 2 }', "1: version must be 1"],
    ["[]", "1: the file must be an object"],
    ["[".repeat(100_000), " it is nested too deeply"],
    [" ".repeat(2 ** 20 + 1), " it is larger than the limit of 1 MiB"],
  ].map(([text, message]) => [message, text]),
)("an invalid file leaves the other layer in force:%s", async (message, text) => {
  save(userFile, { rules: [wipe] });
  save(workspaceFile, text);
  const { problems } = await load();
  expect(problems).toMatchObject([
    { kind: "invalid", message: expect.stringContaining(`${workspaceFile}:${message}`) },
  ]);
  expect(await decisionOf("acmectl tenant wipe")).toBe("ask");
});

test("a folder in the file's place is reported", async () => {
  mkdirSync(userFile, { recursive: true });
  expect((await load()).problems[0].message).toContain("is not a regular file");
});

test.each([
  ["comments and a trailing comma", '// ours\n{ "level": "strict", /* why */ }', "strict"],
  ["a BOM and CRLF", '\uFEFF{\r\n"level": "strict"\r\n}\r\n', "strict"],
  ["UTF-16", Buffer.from('\uFEFF{ "level": "strict" }', "utf16le"), "strict"],
  ["nothing", "", "standard"],
])("a file saved with %s is read", async (_, text, level) => {
  save(userFile, text);
  expect(await load()).toMatchObject({ policy: { level }, problems: [] });
});

test("a change counts on the next call, even with the same size and time, and no change costs no parsing", async () => {
  save(userFile, '{ "level": "strict"  }');
  const first = await load();
  expect(await load()).toBe(first);
  const { atime, mtime } = statSync(userFile);
  save(userFile, '{ "level": "relaxed" }');
  utimesSync(userFile, atime, mtime);
  expect((await load()).policy.level).toBe("relaxed");
});

test("a pattern that would stall a regular expression is matched to the end", async () => {
  save(userFile, { rules: [{ ...wipe, when: [`acmectl ${"... *a*a*a*a*a*a*a*b ".repeat(10)}`, "acmectl (a+)+$"] }] });
  expect((await judged(`acmectl ${`${"a".repeat(5000)} `.repeat(100)}`)).findings).toEqual([]);
});

test("a wildcard means what the regular expression means", async () => {
  const text = (...units) => fc.string({ unit: fc.constantFrom(...units), maxLength: 8 });
  const property = fc.property(text("a", "b", "*"), text("a", "b"), (pattern, subject) => {
    expect(wildcard(pattern)(subject)).toBe(new RegExp(`^${pattern.replaceAll("*", ".*")}$`).test(subject));
  });
  await fc.assert(property, { seed: 5, numRuns: 2000 });
});
