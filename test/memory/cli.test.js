import { spawnSync } from "node:child_process";
import { expect, test } from "vitest";
import { CLI } from "../guard/support.js";
import { belay } from "../setup/support.js";
import { holders, remembering } from "./support.js";

test("a record and a handoff go from the command line to the instruction files and the digest", () => {
  const it = remembering();
  const json = (...args) => JSON.parse(belay(it, ...args, "--json").stdout);
  const { id } = json("memory", "add", "Seed the database first", "--tag", "db");
  expect(json("memory", "recall", "db")).toEqual([]);
  expect(belay(it, "memory", "accept", id)).toMatchObject({ status: 1, stdout: expect.stringContaining("+Seed the") });
  expect(json("memory", "accept", id, "--yes")).toMatchObject({ state: "accepted" });
  expect(belay(it, "rules", "sync", "--check").status).toBe(1);
  belay(it, "rules", "sync", "--yes");
  expect([belay(it, "rules", "sync", "--check").status, it.read("AGENTS.md")]).toEqual([
    0,
    expect.stringContaining("Seed"),
  ]);
  belay(it, "handoff", "write", "--goal", "Ship search", "--status", "Half done", "--next", "Rank", "--yes");
  expect(json("handoff", "read").handoff).toMatchObject({ goal: "Ship search", nextSteps: ["Rank"] });
});

test.runIf(process.platform === "linux")("in a terminal, a change is edited and then accepted", async () => {
  const it = remembering();
  await it.write(".agents/memory/MEMORY.md", "- Use pnpm\n- zebra\n");
  // Each answer waits for its prompt, which the terminal's transcript shows.
  const answer = (key, nth) =>
    `until [ "$(grep -c 'ccept, ' transcript)" -ge ${nth} ]; do sleep 0.1; done; echo ${key}`;
  const review = `cd "$WORKSPACE" && "$NODE" "$CLI" memory review`;
  const script = `: >transcript; { ${answer("e", 1)}; ${answer("a", 2)}; } | script -qefc '${review}' transcript`;
  const env = { ...it.env, WORKSPACE: it.workspace, NODE: process.execPath, CLI, EDITOR: "sed -i /zebra/d" };
  const { stdout } = spawnSync("sh", ["-c", script], { cwd: it.root, env, encoding: "utf8", timeout: 50_000 });
  expect(stdout).toContain("Accepted.");
  expect(it.read(".agents/memory/MEMORY.md")).toBe("- Use pnpm\n");
  expect(holders("zebra", it.home, it.temp)).toEqual([]);
});
