import { mkdirSync, readdirSync, readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import * as evolve from "../../src/evolve/index.ts";
import { announceWindow } from "../../src/guard/windows.ts";
import { approve, readSubject } from "../../src/trust/trust.ts";
import { writeFiles } from "../support/sandbox.js";
import { agentProject, treeOf } from "./support.js";

const BRIEF = [{ path: "Personality/Identity.md", after: "I am brief.\n" }];

const run = ({ caller, workspace }, command, { changes = BRIEF, timeoutSeconds = 60, ...more } = {}) =>
  evolve.shadowTest(caller, {
    root: workspace,
    title: "Test",
    changes,
    regression: { command, timeoutSeconds },
    ...more,
  });

describe("the copy", () => {
  test("holds the change, uncommitted and ignored files, and the history", async () => {
    const box = agentProject({
      unsaved: { "notes.txt": "draft\n", "node_modules/a/index.js": "dep\n", "old.txt": "" },
    });
    const changes = [...BRIEF, { path: "old.txt" }, { path: "bin/x", after: Buffer.from("echo bytes\n"), mode: 0o755 }];
    const command = "cat Personality/* notes.txt node_modules/a/*; bin/x; git log --format=%s; git status --short";
    expect(await run(box, command, { changes })).toMatchObject({
      outcome: "passed",
      output: "I am brief.\ndraft\ndep\nbytes\nStart\n M Personality/Identity.md\n?? bin/\n?? notes.txt\n",
    });
    expect(readdirSync(box.temp)).toEqual([]);
  });

  test("keeps a test's side effects from the real files, also through links, variables and git", async () => {
    const box = agentProject({ unsaved: { "node_modules/a/index.js": "dep\n", "data/n.txt": "1\n" } });
    symlinkSync(join(box.workspace, "data"), join(box.workspace, "whole"));
    symlinkSync("../../work/shop/data", join(box.workspace, "around"));
    box.env.DATA = join(box.workspace, "data");
    const before = treeOf(box.workspace);
    const writes =
      'echo 2 >> whole/n.txt; echo 3 >> around/n.txt; echo x >> node_modules/a/index.js; sh -c "cd \\$DATA; touch made"';
    const result = await run(box, `${writes}; git add -A; git commit -qm Side; git tag v1; cat data/n.txt; ls data`);
    expect(result).toMatchObject({ outcome: "passed", output: "1\n2\n3\nmade\nn.txt\n" });
    expect(treeOf(box.workspace)).toEqual(before);
  });

  test("of a linked worktree leaves the repository alone", async () => {
    const box = agentProject();
    const linked = join(box.home, "work", "linked");
    box.git("worktree", "add", "-b", "side", linked);
    const before = treeOf(join(box.home, "work"));
    const result = await run({ ...box, workspace: linked }, "git commit -qam Side && git branch --show-current");
    expect(result).toMatchObject({ outcome: "passed", output: "side\n" });
    expect(treeOf(join(box.home, "work"))).toEqual(before);
  });

  test("gets no secret variables, and its output is redacted", async () => {
    const box = agentProject({ unsaved: { ".env": "DB_PASSWORD=correct-horse-42\n" } });
    box.env.NPM_TOKEN = "not-for-the-test";
    const changes = [
      { path: "t.js", after: 'console.log(Object.keys(process.env).join().includes("NPM_"), "correct-horse-42")' },
    ];
    expect((await run(box, "node t.js", { changes })).output).toBe("false [REDACTED]\n");
  });
});

test.each([
  ["a failure", "echo oops > made.txt; exit 3", {}, "failed", /exit code 3/],
  ["a crash", "kill -9 $$", {}, "failed", /was killed/],
  ["a timeout", "sleep 60", { timeoutSeconds: 0.2 }, "timed-out", /within 0.2 s/],
  ["a cancellation", "true", { signal: AbortSignal.abort() }, "stopped", /stopped/],
])("%s changes nothing", async (_name, command, options, outcome, summary) => {
  const box = agentProject();
  const before = treeOf(box.workspace);
  expect(await run(box, command, options)).toMatchObject({ outcome, summary: expect.stringMatching(summary) });
  expect(treeOf(box.workspace)).toEqual(before);
  expect(readdirSync(box.temp)).toEqual([]);
});

test("the command is judged with the change in place", async () => {
  const box = agentProject();
  const result = await run(box, "sh check.sh", {
    changes: [{ path: "check.sh", after: "git push --force origin main\n" }],
  });
  expect(result).toMatchObject({
    outcome: "not-run",
    summary: expect.stringContaining("[git."),
    testFiles: ["check.sh"],
  });
});

test("nothing runs in Restricted Mode", async () => {
  const box = agentProject();
  const close = announceWindow(box.caller, [box.workspace], true);
  expect((await run(box, "true").finally(close)).summary).toMatch(/Restricted Mode/);
});

test("tests and their settings are called out, and other files are not", () => {
  const tests = [
    "test/a.js",
    "src/a.spec.ts",
    "pkg/a_test.go",
    "test_a.py",
    "A/ShopTest.java",
    "package.json",
    "ci/go.sh",
  ];
  const others = ["Personality/Identity.md", "Plugins/latest.js", "contest.md", "AGENTS.md"];
  expect(evolve.findTestFiles([...tests, ...others], "sh ./ci/go.sh")).toEqual(tests);
});

describe("the regression command", () => {
  test("counts only while its file is approved", async () => {
    const { caller, workspace } = agentProject({
      committed: { ".agent/kit.json": '\uFEFF{ // ours\r\n "oracle": "make check", }' },
    });
    expect(evolve.approvedRegression(caller, workspace)).toBeUndefined();
    await approve(caller, readSubject(join(workspace, ".agent/kit.json")));
    expect(evolve.approvedRegression(caller, workspace)).toEqual({ command: "make check", timeoutSeconds: 600 });
    const file = await evolve.approveRegression(caller, workspace, { command: "npm test", timeoutSeconds: 5 });
    expect(evolve.approvedRegression(caller, workspace)).toEqual({ command: "npm test", timeoutSeconds: 5 });
    writeFileSync(file, '{ "command": "true" }');
    expect(evolve.approvedRegression(caller, workspace).command).toBe("make check");
  });
});

describe("a proposal", () => {
  const change = (...paths) => ({ proposedFileChanges: paths.map((path) => ({ path, content: "{}" })) });

  test.each([
    [change("/etc/motd"), /is absolute/],
    [change("Memory/../../x"), /not a file inside/],
    [change("../shop-old/x"), /not a file inside/],
    [change("out/x"), /not a file inside/],
    [change(".GIT/hooks/pre-commit"), /git's own/],
    [change("a.md", "./A.md"), /twice/],
    [change(".belay/policy.json"), /belay\.state/],
    [{ proposedIdentityUpdate: "I am kind.\n" }, /changes nothing/],
    [{ evolutionSummary: " ", ...change("a") }, /evolutionSummary must say why/],
    [{ proposedFileChanges: [{ path: "a" }] }, /proposedFileChanges\.0\.content must be/],
    [{ proposedChanges: [] }, /"proposedChanges" is not a known field/],
  ])("%j is refused", async (fields, message) => {
    const box = agentProject();
    mkdirSync(join(box.home, "other"));
    symlinkSync(join(box.home, "other"), join(box.workspace, "out"));
    await expect(evolve.readProposal(box.caller, box.workspace, box.propose(fields))).rejects.toThrow(message);
  });

  test("does not land over an edit made during the test", async () => {
    const box = agentProject();
    const proposal = await evolve.readProposal(
      box.caller,
      box.workspace,
      box.propose({ proposedIdentityUpdate: "New\n" }),
    );
    const { land } = await evolve.tryProposal(box.caller, proposal, { command: "true", timeoutSeconds: 60 });
    writeFiles(box.workspace, { "Personality/Identity.md": "Mine\n" });
    await expect(land()).rejects.toThrow(/has changed/);
    expect(readFileSync(join(box.workspace, "Personality/Identity.md"), "utf8")).toBe("Mine\n");
  });
});

test("a request's masked lines are tested with their true text, and a new secret is not tested", async () => {
  const box = agentProject({ unsaved: { "AGENTS.md": "API_TOKEN=abcd1234efgh5678\n" } });
  const path = join(box.workspace, "AGENTS.md");
  const before = "API_TOKEN=[REDACTED]\n";
  const changes = (after) =>
    evolve.changesOfRequest(box.caller, { roots: [box.workspace], findings: [{ change: { path, before, after } }] });
  expect(await changes(`${before}Be brief.\n`)).toEqual([{ path, after: "API_TOKEN=abcd1234efgh5678\nBe brief.\n" }]);
  await expect(changes(`${before}DB_PASSWORD=[REDACTED]\n`)).rejects.toThrow(/adds a secret/);
});
