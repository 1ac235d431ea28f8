import { spawn } from "node:child_process";
import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { resolve } from "node:path";
import { text } from "node:stream/consumers";
import { onTestFinished, vi } from "vitest";
import { listRequests } from "../../src/guard/queue.ts";
import { announceWindow } from "../../src/guard/windows.ts";
import { readAnswer, shellPayload } from "../../src/hosts/staged.ts";
import { readLog } from "../../src/store/audit/read.ts";
import { makeSandbox, writeFiles } from "../support/sandbox.js";

export const HOOK = resolve("dist/hook.js");
export const CLI = resolve("dist/cli.js");

export const eventually = (check) => vi.waitFor(check, { timeout: 40_000, interval: 25 });

/** Starts a program, and gives it with the promise of its result. */
export function launch(program, args, { input = "", ...options }) {
  const child = spawn(program, args, options);
  child.stdin.end(input);
  const result = Promise.all([text(child.stdout), text(child.stderr), once(child, "close")]);
  return Object.assign(
    result.then(([stdout, stderr, [exitCode]]) => ({ stdout, stderr, exitCode })),
    { child },
  );
}

/**
 * A workspace whose `notes/` was never committed, with real hook processes to call. No call's command is run.
 * A call is Claude Code's in a mode where it would not prompt, unless `host` or `mode` says otherwise.
 */
export function guarded({ policy, unsaved, ...files } = {}) {
  const sandbox = makeSandbox({
    committed: { "README.md": "# Shop\n", "AGENTS.md": "Be brief.\n", "docs/guide.md": "# Guide\n" },
    unsaved: { "notes/todo.md": "- pay\n", "notes/ideas.md": "- sell\n", ...unsaved },
    ...files,
  });
  // A checkpoint's process can still be writing.
  onTestFinished(() => eventually(sandbox.remove));
  const { env, workspace, home } = sandbox;
  const caller = { env, cwd: workspace, platform: process.platform };
  if (policy) writeFiles(home, { ".belay/policy.json": JSON.stringify(policy) });

  function payload(command, { host = "claude-code", mode = "bypassPermissions", tool, ...call } = {}) {
    const base = shellPayload(host, { id: randomUUID(), conversation: "talk", cwd: workspace, command, ...call });
    const fields = { ...(host === "claude-code" && { permission_mode: mode }), ...tool };
    return JSON.stringify({ ...base, ...fields });
  }

  function send(input, { host = "claude-code", env: more, hook = HOOK } = {}) {
    const started = launch(process.execPath, [hook, host], { input, cwd: workspace, env: { ...env, ...more } });
    onTestFinished(() => void started.child.kill());
    const answer = started.then((output) => ({ ...output, kind: readAnswer(host, output) }));
    return Object.assign(answer, { child: started.child });
  }

  return {
    ...sandbox,
    caller,
    payload,
    send,
    call: (command, options) => send(payload(command, options), options),
    belay: (args, options) => launch(process.execPath, [CLI, ...args], { cwd: workspace, env, ...options }),
    requests: (folders) => listRequests(caller, folders),
    /** The log's entries, oldest first. */
    entries: async () => (await readLog(caller, { limit: Infinity })).entries.toReversed(),
    async story() {
      return (await this.entries()).map(({ kind, outcome }) => `${kind} ${outcome}`);
    },
    openWindow(folder = workspace) {
      const close = announceWindow(caller, [folder]);
      onTestFinished(close);
      return close;
    },
    /** The first request that a hook waits on, once there is one. */
    held: (accept = () => true) =>
      eventually(() => {
        const request = listRequests(caller).find((candidate) => candidate.hold && accept(candidate));
        if (!request) throw new Error("No request is held.");
        return request;
      }),
  };
}

export const writeTool = (path, content) => ({
  tool: { tool_name: "Write", tool_input: { file_path: path, content } },
});
