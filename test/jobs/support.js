import { execFileSync } from "node:child_process";
import { join, resolve } from "node:path";
import { onTestFinished } from "vitest";
import { cancelJob, listJobs, prepareJob, startJob, waitForJob } from "../../src/bridge/index.ts";
import { makeSandbox, writeFiles } from "../support/sandbox.js";

export const HOOK = resolve("dist/hook.js");
export const WRITE = "implementation-worktree";

/** A checkout with unsaved work and a remote. The agent `script` is a Node program that `script()` writes. */
export function jobSandbox(files) {
  const sandbox = makeSandbox({
    committed: { "README.md": "# Shop\n", "old.txt": "old\n", ".gitignore": ".env\n*.log\n" },
    unsaved: { "README.md": "# Shop\n\nDraft\n", ".env": "SHOP_TOKEN=not-a-real-token-0123456789\n" },
    ...files,
  });
  const { root, home, workspace, env, git } = sandbox;
  const caller = { env, cwd: workspace, platform: process.platform };
  const remote = join(root, "remote.git");
  git("init", "--bare", remote);
  git("remote", "add", "origin", remote);
  onTestFinished(async () => {
    for (const { id, status } of listJobs(caller, "all")) if (status === "running") await cancelJob(caller, id);
    sandbox.remove();
  });

  const start = async (request) => {
    const { id } = await prepareJob(caller, { agent: "script", mode: WRITE, task: "Add a greeting", ...request });
    return startJob(caller, id, HOOK);
  };
  return {
    ...sandbox,
    caller,
    start,
    run: async (request) => waitForJob(caller, (await start(request)).id),
    script(code, adapter) {
      const script = { bin: process.execPath, baseArgs: [join(root, "worker.cjs")], hook: "command", ...adapter };
      writeFiles(root, {
        "worker.cjs": `const fs = require("fs"), { execSync, spawn } = require("child_process");\n${code}`,
      });
      writeFiles(home, { ".belay/adapters.json": JSON.stringify({ script }) });
    },
    /** All that a job must leave as it is. */
    checkout: () => [git("status", "--porcelain"), git("diff"), git("for-each-ref"), git("stash", "list")],
    pushed: () => execFileSync("git", ["for-each-ref"], { cwd: remote, env, encoding: "utf8" }),
  };
}
