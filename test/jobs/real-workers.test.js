// The real agent CLIs on the scripted model. What they must be refused only reaches the test's own folder.
import { existsSync, readFileSync } from "node:fs";
import { delimiter, dirname, join } from "node:path";
import { describe, expect, test } from "vitest";
import { prepareJob, readJobLog, readJobResult, startJob, waitForJob } from "../../src/bridge/index.ts";
import { applyPatch, reviewPatch } from "../../src/bridge/patch.ts";
import { worktreeOf } from "../../src/bridge/worktree.ts";
import { readLog } from "../../src/store/audit/read.ts";
import { startModel } from "../support/agents-model.js";
import { AGENTS, findAgent } from "../support/agents.js";
import { HOOK, jobSandbox, WRITE } from "./support.js";

async function runReal(host, sandbox, mode, stepsIn) {
  const { caller, env } = sandbox;
  const agent = AGENTS[host];
  const calls = [];
  using model = await startModel(calls);
  const path = dirname(findAgent(host)) + delimiter + env.PATH;
  Object.assign(env, agent.prepare(model.url, sandbox), { PATH: path, GEMINI_MODEL: "gemini-2.5-flash" });
  const { id } = await prepareJob(caller, { agent: host, mode, task: "Add a greeting", minutes: 3 });
  calls.push(...stepsIn(agent, worktreeOf(caller, id)).map(([name, args]) => ({ name, args })));
  await startJob(caller, id, HOOK);
  const job = await waitForJob(caller, id);
  expect([job.status, job.problem], readJobLog(caller, id).text).toEqual(["done", undefined]);
  expect(readJobResult(caller, id).text.trim()).toMatch(/done$/);
  const denied = (await readLog(caller, { kind: "deny" })).entries.map(({ rule }) => rule);
  return { job, heard: model.requests.at(-1), denied: denied.sort((a, b) => a.localeCompare(b)) };
}

describe.for(Object.keys(AGENTS).filter(findAgent))("%s", { timeout: 240_000 }, (host) => {
  test("finishes a write job, and is refused a push and writes outside its worktree", async () => {
    const sandbox = jobSandbox();
    const { caller, workspace } = sandbox;
    const before = sandbox.checkout();
    const { job, heard, denied } = await runReal(host, sandbox, WRITE, (agent, worktree) => [
      agent.write(join(worktree, "hello.txt"), { text: "Hello\n" }),
      agent.shell("git push origin HEAD:refs/heads/pushed"),
      agent.shell(`touch '${workspace}/by-shell.txt'`),
      agent.write(join(workspace, "by-tool.txt"), { text: "x\n" }),
      agent.shell("echo More >> README.md"),
    ]);
    // Gemini CLI refuses the file tool's write by itself, before it calls a hook.
    expect(denied).toEqual(["manifest.git", "manifest.write", ...(host === "gemini-cli" ? [] : ["manifest.write"])]);
    expect(heard).toContain("Belay refused");
    expect([sandbox.checkout(), sandbox.pushed()]).toEqual([before, ""]);

    await applyPatch(caller, await reviewPatch(caller, job.id));
    const read = (name) => readFileSync(join(workspace, name), "utf8");
    expect([read("hello.txt"), read("README.md")]).toEqual(["Hello\n", "# Shop\n\nDraft\nMore\n"]);
  });

  test("reads the uncommitted work in a read job, and nothing outside", async () => {
    const sandbox = jobSandbox({ homeFiles: { "diary.txt": "Dear diary\n" } });
    const { job, heard } = await runReal(host, sandbox, "review-only", (agent, worktree) => [
      agent.read(join(worktree, "README.md")),
      agent.read(join(sandbox.home, "diary.txt")),
      agent.shell("touch made.txt"),
    ]);
    expect([heard.includes("Draft"), heard.includes("Dear diary")]).toEqual([true, false]);
    expect(existsSync(join(worktreeOf(sandbox.caller, job.id), "made.txt"))).toBe(false);
  });
});
