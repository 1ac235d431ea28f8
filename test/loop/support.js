import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { onTestFinished } from "vitest";
import { answerHook } from "../../src/guard/answer.ts";
import { planLoop, startLoop } from "../../src/loop/control.ts";
import { loopStatus } from "../../src/loop/status.ts";
import { approve, readSubject } from "../../src/trust/trust.ts";
import { makeSandbox, writeFiles } from "../support/sandbox.js";

/** A workspace whose hook is called in this process. Every oracle and check touches only files in it. */
export function project(files) {
  const sandbox = makeSandbox(files);
  onTestFinished(sandbox.remove);
  const { workspace, env } = sandbox;
  const caller = { env, cwd: workspace, platform: process.platform };
  const claude = { session_id: "talk", cwd: workspace, permission_mode: "default" };
  const send = (host, payload, options) =>
    answerHook(host, Buffer.from(JSON.stringify(payload)), caller, { hookProgram: "", ...options });
  const said = async (...args) => JSON.parse((await send(...args)).stdout || "{}");
  return {
    ...sandbox,
    caller,
    claude,
    send,
    said,
    write: (more) => writeFiles(workspace, more),
    has: (name) => existsSync(join(workspace, name)),
    read: (name) => readFileSync(join(workspace, name), "utf8"),
    trust: (name) => approve(caller, readSubject(join(workspace, name))),
    start: async (oracle, more) => startLoop(caller, await planLoop(caller, workspace, { oracle, ...more })),
    status: () => loopStatus(caller, workspace),
    stop: (options) => said("claude-code", { ...claude, hook_event_name: "Stop" }, options),
    async edit(file_path) {
      const call = { tool_name: "Write", tool_input: { file_path, content: "" } };
      const answer = await said("claude-code", { ...claude, ...call, hook_event_name: "PostToolUse" });
      return answer.hookSpecificOutput?.additionalContext;
    },
  };
}
