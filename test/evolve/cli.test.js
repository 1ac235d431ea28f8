import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { expect, test, vi } from "vitest";
import { agentProject, treeOf } from "./support.js";

const CLI = resolve("dist/cli.js");
const belay = ({ workspace, env }, ...args) =>
  spawnSync(process.execPath, [CLI, ...args], { cwd: workspace, env, encoding: "utf8" });
const MILESTONE = { type: "growth", content: "Learned brevity", justification: "Asked twice" };

test("a passing proposal lands only with a yes, and can be undone", () => {
  const box = agentProject();
  const file = box.propose({
    proposedIdentityUpdate: "I am brief.\n",
    proposedFileChanges: [{ path: "test/brief.js", content: "// new\n" }],
    newMilestones: [MILESTONE],
  });
  expect(belay(box, "evolve", file, "--yes").stderr).toMatch(/No regression command is approved/);
  expect(belay(box, "evolve", "use", "sh check.sh", "--yes").status).toBe(0);
  const before = box.git("status", "--short");
  expect(belay(box, "evolve", file)).toMatchObject({ status: 1, stdout: expect.stringContaining("+I am brief.") });
  expect(JSON.parse(belay(box, "evolve", file, "--dry-run", "-y", "--json").stdout)).toMatchObject({
    outcome: "passed",
    landed: false,
  });
  expect(box.git("status", "--short")).toBe(before);

  const landed = belay(box, "evolve", file, "--yes");
  expect(landed).toMatchObject({ status: 0, stderr: expect.stringMatching(/edits the tests.*test\/brief\.js/) });
  expect(readFileSync(join(box.workspace, "Personality/Identity.md"), "utf8")).toBe("I am brief.\n");
  expect(JSON.parse(readFileSync(join(box.workspace, "Memory/milestones.json"), "utf8"))).toMatchObject([MILESTONE]);
  expect(belay(box, "undo", /belay undo (\w+)/.exec(landed.stdout)[1], "--yes").status).toBe(0);
  expect(box.git("status", "--short")).toBe(before);
});

test("a proposal of new files alone can be undone too", () => {
  const box = agentProject();
  const file = box.propose({ proposedFileChanges: [{ path: "Skills/new.js", content: "//\n" }] });
  expect(belay(box, "evolve", file, "--test", "test -f Skills/new.js", "--yes").status).toBe(0);
  expect(belay(box, "undo", "--yes").status).toBe(0);
  expect(existsSync(join(box.workspace, "Skills/new.js"))).toBe(false);
});

test("a failing proposal changes nothing, its milestones included", () => {
  const box = agentProject();
  const before = treeOf(box.workspace);
  const file = box.propose({ proposedIdentityUpdate: "I am rude.\n", newMilestones: [MILESTONE] });
  const result = belay(box, "evolve", file, "--test", "sh check.sh", "--yes");
  expect(result).toMatchObject({ status: 1, stdout: expect.stringMatching(/checking\nI am rude.*exit code 1/s) });
  expect(treeOf(box.workspace)).toEqual(before);
});

test("a killed run changes nothing, and the next one removes its copy", async () => {
  const box = agentProject();
  const before = treeOf(box.workspace);
  const file = box.propose({ proposedIdentityUpdate: "I am brief.\n" });
  const started = join(box.root, "started");
  const args = [CLI, "evolve", file, "--test", `touch ${started}; sleep 60`, "--yes"];
  const child = spawn(process.execPath, args, { cwd: box.workspace, env: box.env });
  await vi.waitUntil(() => existsSync(started), { timeout: 60_000 });
  child.kill("SIGKILL");
  await once(child, "exit");
  expect(treeOf(box.workspace)).toEqual(before);
  expect(readdirSync(box.temp)).toHaveLength(1);
  belay(box, "evolve", file, "--test", "false", "--yes");
  expect(readdirSync(box.temp)).toEqual([]);
});
