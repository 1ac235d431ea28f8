import { execFileSync } from "node:child_process";
import { expect, test } from "vitest";
import { keepCheckpoints } from "../../src/undo/schedule.ts";
import { CLI, makeWorkspace, soon } from "./support.js";

async function afterLoss() {
  const unsaved = { "README.md": "# Shop\nNew line\n", ".env": "TOKEN=abcdef123456\n", "d/\u001b[31m\nx": "x\n" };
  const box = makeWorkspace({ unsaved });
  box.git("add", "README.md");
  const before = box.tree();
  const id = await box.save(["README.md", ".env", "d"], { index: true }, "git reset --hard && git clean -fdx");
  box.sh("git reset --hard && git clean -fdx");
  return { ...box, before, id };
}

test("previews with diffs, masks secrets, and changes nothing without consent", async () => {
  using box = await afterLoss();
  const after = box.tree();
  const refused = box.belay("undo");
  expect(refused).toMatchObject({ status: 1, stderr: expect.stringContaining("--yes") });
  expect(refused.stdout).toContain("README.md gets its earlier content back\n@@ -1,1 +1,2 @@\n # Shop\n+New line\n");
  expect(refused.stdout).toContain("d/\\u001b[31m\\nx comes back\n");
  expect(refused.stdout).toContain("+TOKEN=");
  expect(refused.stdout).not.toContain("abcdef123456");
  expect(box.belay("undo", "--dry-run", "--yes")).toMatchObject({ status: 0, stdout: refused.stdout });
  expect(box.tree()).toEqual(after);
});

test("restores, lists, and takes an undo back by its id", async () => {
  using box = await afterLoss();
  const after = box.tree();
  const result = JSON.parse(box.belay("undo", "--yes", "--json").stdout);
  expect(result).toMatchObject({ id: box.id, restored: 4, failures: [], git: [expect.stringContaining("staged")] });
  expect(box.tree()).toEqual(box.before);
  expect(JSON.parse(box.belay("undo", "--list", "--json").stdout).snapshots).toMatchObject([
    { id: result.undo, kind: "restore", undone: false },
    { id: box.id, kind: "action", undone: true, files: 3 },
  ]);
  expect(box.belay("undo", "--list").stdout).toContain("git reset --hard && git clean -fdx  (3 files, undone)");
  expect(box.belay("undo", "--yes")).toMatchObject({ status: 1, stderr: expect.stringContaining("no loss left") });
  expect(box.belay("undo", box.id)).toMatchObject({ status: 0, stdout: expect.stringContaining("already as it was") });
  expect(box.belay("undo", result.undo, "-y").status).toBe(0);
  expect(box.tree()).toEqual(after);
});

test("restores chosen files, and refuses a name that the snapshot lacks", async () => {
  using box = await afterLoss();
  expect(box.belay("undo", "-y", "--file", ".env", "nope")).toMatchObject({
    status: 1,
    stderr: expect.stringContaining("nope"),
  });
  expect(Object.keys(box.tree())).toEqual(["README.md"]);
  expect(box.belay("undo", "-y", "--file", "./.env").status).toBe(0);
  expect([Object.keys(box.tree()), box.git("status", "--porcelain")]).toEqual([[".env", "README.md"], "?? .env\n"]);
});

test("what went through the hook comes back, foreseen or not", () => {
  using box = makeWorkspace({ unsaved: { "scratch.py": "print(1)\n", "notes/n.md": "n" } });
  const before = box.tree();
  const command = "rm scratch.py";
  const call = { hook_event_name: "PreToolUse", session_id: "s", cwd: box.workspace, tool_name: "Bash" };
  const input = JSON.stringify({ ...call, tool_input: { command } });
  const options = { cwd: box.workspace, env: box.env, input, encoding: "utf8" };
  expect(execFileSync(process.execPath, [CLI, "hook", "claude-code"], options)).not.toContain("permissionDecision");
  box.sh(`${command}; rm -r notes`);
  expect(box.belay("undo", "--yes").stdout).toContain("Undo of rm scratch.py");
  expect(box.belay("undo", "--yes").stdout).toContain("notes/n.md comes back");
  expect(box.tree()).toEqual(before);
});

test("undoes the newest conversation", async () => {
  using box = makeWorkspace({ unsaved: { draft: "d" } });
  const before = box.tree();
  await keepCheckpoints(box.scope, { conversation: "talk", deadline: soon(), hookProgram: "" });
  box.sh("rm draft; echo x > README.md; echo y > new");
  expect(box.belay("undo", "--list").stdout).toContain("Start of the conversation  (1 file, 1 gone since, talk)");
  expect(box.belay("undo", "--conversation", "--yes").stdout).toContain("new is removed");
  expect(box.tree()).toEqual(before);
});

test.each([
  [["../../etc/passwd"], 1, "There is no snapshot"],
  [["--conversation", "nope"], 1, "no checkpoint"],
  [["abc", "--list"], 2, "neither"],
  [["--list", "--dry-run"], 2, "cannot be used with"],
])("undo %j fails with %i", (args, status, message) => {
  using box = makeWorkspace({ committed: null });
  expect(box.belay("undo", ...args)).toMatchObject({ status, stdout: "", stderr: expect.stringContaining(message) });
});
