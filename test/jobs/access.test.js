// Hosts under a manifest, and protected folders, through the hook. No call's command is run.
import { join } from "node:path";
import { expect, test } from "vitest";
import { answerHook } from "../../src/guard/answer.ts";
import { decide } from "../../src/guard/decide.ts";
import { pause } from "../../src/guard/mode.ts";
import { listRequests } from "../../src/guard/queue.ts";
import { setAccess } from "../../src/manifest/access.ts";
import { loadPolicy } from "../../src/policy/load.ts";
import { CLI, HOOK, launch } from "../guard/support.js";
import { writeFiles } from "../support/sandbox.js";
import { jobSandbox } from "./support.js";

function hooked(files) {
  const sandbox = jobSandbox(files);
  const { caller, workspace, env } = sandbox;
  let calls = 0;
  async function call(tool_name, tool_input) {
    const envelope = {
      hook_event_name: "PreToolUse",
      permission_mode: "default",
      cwd: workspace,
      tool_use_id: `call${calls++}`,
    };
    const payload = Buffer.from(JSON.stringify({ ...envelope, session_id: "talk", tool_name, tool_input }));
    const { stdout } = await answerHook("claude-code", payload, caller, { hookProgram: HOOK });
    return stdout;
  }
  const write = (name, content = "x\n") => call("Write", { file_path: join(workspace, name), content });
  const belay = (...args) => launch(process.execPath, [CLI, ...args], { cwd: workspace, env });
  return { ...sandbox, call, write, belay };
}

test("the switch holds on every call, also while paused, until the person ends it", async () => {
  const { caller, home, call, write, belay } = hooked();
  expect((await belay("check", "--safe", "touch a")).exitCode).toBe(4);
  expect(await write("a")).toBe("");
  await belay("--read-only");
  expect((await belay("--safe")).stdout).toContain("read-only");
  await pause(caller, 5);
  expect(await write("a")).toContain("manifest.tool");
  expect(await call("Glob", { pattern: `${home}/*` })).toContain("manifest.read");
  expect(await call("Grep", { pattern: "x", path: home })).toContain("manifest.read");
  expect(await call("Glob", { pattern: "src/**" })).toBe("");
  expect(await call("mcp__tracker__list", {})).toContain("manifest.tool");
  await setAccess(caller, { all: "safe" });
  expect(await call("mcp__tracker__list", {})).toBe("");
  expect(await write("a")).toContain("manifest.write");
  await belay("access", "full");
  expect(await write("a")).toBe("");
  writeFiles(home, { ".belay/access.json": "{" });
  expect(await write("a")).toContain("read-only");
});

test("a host's manifest counts as approved, and is read-only once it changes", async () => {
  const manifest = (folder) =>
    JSON.stringify({ capabilities: { tools: ["write_file"] }, permissions: { filesystem: { write: [folder] } } });
  const { workspace, call, write, belay } = hooked({ unsaved: { ".manifest.json": manifest("docs") } });
  expect((await belay("access", ".manifest.json", "--host", "claude-code")).exitCode).toBe(1);
  await belay("access", ".manifest.json", "--host", "claude-code", "--yes");
  expect(await write("docs/a.md")).toBe("");
  expect(await write("src/a.ts")).toContain("manifest.write");
  expect(await call("WebSearch", { query: "x" })).toContain("manifest.tool");
  expect((await belay("check", "--host=codex", "touch a")).exitCode).toBe(0);
  writeFiles(workspace, { ".manifest.json": manifest("*") });
  expect(await write("docs/a.md")).toContain("read-only");
});

test("a protected folder needs a justification and two confirmations, whatever is paused", async () => {
  const { caller, call, write } = hooked({ committed: { "Personality/Identity.md": "Kind\n" } });
  await pause(caller, 5);
  const change = () => write("Personality/Identity.md", "Curt\n");
  expect(await change()).toContain("Identity.md.reason");
  expect(await write("Personality/Identity.md.reason", " ")).toContain("needs a justification");
  expect(await call("Bash", { command: "rm Personality/Identity.md" })).toContain("# reason:");
  expect(listRequests(caller, "all")).toEqual([]);

  expect(await write("Personality/Identity.md.reason", "You asked for short answers")).toContain("noted");
  expect(await change()).toContain("queued");
  const [request] = listRequests(caller, "all");
  expect(request).toMatchObject({
    reason: "You asked for short answers",
    grants: [],
    findings: [{ diff: { added: 1 } }],
  });
  await expect(decide(caller, request.id, { kind: "approve" })).rejects.toThrow("second time");
  await decide(caller, request.id, { kind: "approve", confirmed: true });
  expect(await change()).toContain('"allow"');
});

test("a repository can add a protected folder, and drops one only once approved", async () => {
  const { caller, workspace } = hooked({ unsaved: { ".belay/policy.json": '{ "protectedFolders": ["prompts/"] }' } });
  const { policy, problems } = await loadPolicy(caller, [workspace]);
  expect(policy.protectedFolders).toEqual(["prompts", "Plugins", "Memory", "Personality", "Skills"]);
  expect(problems).toMatchObject([{ kind: "unapproved" }]);
});
