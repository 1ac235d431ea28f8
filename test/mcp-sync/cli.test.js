import { expect, test } from "vitest";
import { checkCommand } from "../../src/guard/check.ts";
import { belay } from "../setup/support.js";
import { listOf, makeProject, TOKEN } from "./support.js";

const DOCS = { command: "npx", args: ["-y", "docs-mcp"], env: { GITHUB_TOKEN: TOKEN } };

test("check, apply and restore, with no secret in any output", () => {
  const before = listOf({ docs: { command: "old" } });
  using project = makeProject({ docs: DOCS, "x\u001b[2J": { command: "x" } }, { committed: {} });
  project.write("suite", before);
  const run = (...args) => {
    const result = belay(project, "mcp", ...args);
    expect(result.stdout + result.stderr).not.toContain(TOKEN);
    expect(result.stdout + result.stderr).not.toContain("\u001b");
    return result;
  };
  const check = run("sync", "--print", "--force");
  expect(check.stdout).toContain("GITHUB_TOKEN=[REDACTED] npx -y docs-mcp\n    docs-mcp is unpinned");
  expect(check.stdout).toMatch(/Line 10: docs holds a credential[^]*conflict, replaced +docs[^]*"mcpServers"/);
  expect(run("sync", "--apply")).toMatchObject({ status: 1, stderr: expect.stringContaining("Add --yes") });
  expect([check.status, project.read("suite")]).toEqual([0, before]);

  const applied = JSON.parse(
    run("sync", "--target", "antigravity,cli", "--server", "docs", "--apply", "--force", "--yes", "--json").stdout,
  );
  expect(applied.targets.map(({ servers }) => servers[0].action)).toEqual(["replace", "add"]);
  expect(project.servers("suite")).toEqual({ docs: DOCS });
  expect(JSON.parse(run("restore", "--list", "--json").stdout)).toMatchObject([{ id: applied.backup }]);
  expect(run("restore", "--target", "suite", "--dry-run").stdout).toContain('+      "command": "old"');
  expect(run("restore", "--target", "suite", "--yes").status).toBe(0);
  expect([project.read("suite"), project.servers("cli")]).toEqual([before, { docs: DOCS }]);

  expect(run("fix", "--yes").stdout).toContain("Set GITHUB_TOKEN in your environment");
  expect(project.read("list")).not.toContain(TOKEN);
});

test("a placeholder only warns in a check, and wrong usage is told apart", () => {
  using project = makeProject({ docs: { command: "docs", args: ["--api-key", "YOUR_API_KEY"] } });
  const stderr = expect.stringContaining("YOUR_API_KEY in args.1");
  expect(belay(project, "mcp", "sync", "--check")).toMatchObject({ status: 0, stderr });
  expect(belay(project, "mcp", "sync", "--apply", "--yes")).toMatchObject({ status: 1, stderr });
  expect(belay(project, "mcp", "sync", "--target", "emacs").status).toBe(2);
});

test("`mcp run` fills in references, and ends as its server does", () => {
  using project = makeProject();
  const words = ["mcp", "run", "--env", "A=<${LANG}>", "--", "sh", "-c", 'echo "$A"; exit 7'];
  expect(belay(project, ...words)).toEqual({ status: 7, stdout: "<C.UTF-8>\n", stderr: "" });
});

test.for([
  ["belay mcp sync --target codex --apply", "deny"],
  ["belay mcp restore --target codex", "deny"],
  ["belay mcp run -- true", "deny"],
  ["node ~/.belay/bin/belay-mcp-run.cjs -- true", "deny"],
  ["belay mcp run -- echo mcp restore --list", "deny"],
  ["belay mcp sync --target codex", "allow"],
  ["belay mcp restore --list", "allow"],
])("an agent's `%s` gets %s", async ([command, decision]) => {
  using project = makeProject();
  expect((await checkCommand(project.caller, { command })).decision).toBe(decision);
});
