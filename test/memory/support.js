import { randomUUID } from "node:crypto";
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { onTestFinished, vi } from "vitest";
import { answerHook } from "../../src/guard/answer.ts";
import { acceptPending, listPending } from "../../src/memory/index.ts";
import { loadRedactor } from "../../src/store/redact/redactor.ts";
import { approve, readSubject } from "../../src/trust/trust.ts";
import { makeSandbox } from "../support/sandbox.js";

export const AGENT = { source: "Codex" };
export const TOKEN = `ghp_${"a1B2c3D4e5".repeat(3)}f6G7h8`;

export const today = () => new Date().toISOString().slice(0, 10);

/** A record file as MaaawKit writes it. */
export function record(id, title, { body = `About ${title}.`, ...fields } = {}) {
  const all = { id, type: "lesson", title, created: `'${today()}'`, lastConfirmed: `'${today()}'`, hits: 0, ...fields };
  const head = Object.entries(all).map(([key, value]) => `${key}: ${value}\n`);
  return { [`.agent/memory/records/${id}.md`]: `---\n${head.join("")}---\n\n${body}\n` };
}

/** The files below the folders that hold the text, in their name or their bytes. */
export const holders = (text, ...folders) =>
  folders
    .filter((folder) => existsSync(folder))
    .flatMap((folder) => readdirSync(folder, { recursive: true, withFileTypes: true }))
    .filter((entry) => entry.isFile())
    .map((entry) => join(entry.parentPath, entry.name))
    .filter((path) => path.includes(text) || readFileSync(path).includes(text));

export function remembering(files) {
  const sandbox = makeSandbox(files);
  onTestFinished(() => vi.waitFor(sandbox.remove, { timeout: 20_000 }));
  const { env, workspace } = sandbox;
  const caller = { env, cwd: workspace, platform: process.platform };
  const scope = { caller, root: workspace };
  const pending = async () => listPending(scope, await loadRedactor(caller, [workspace]));

  /** Sends one event of Claude Code's, unless `host` says otherwise, and gives the parsed answer. */
  async function hook(event, fields, { host = "claude-code", doNotWait } = {}) {
    const base = {
      session_id: "talk",
      cwd: workspace,
      permission_mode: "bypassPermissions",
      tool_use_id: randomUUID(),
    };
    const payload = Buffer.from(JSON.stringify({ ...base, hook_event_name: event, ...fields }));
    const output = await answerHook(host, payload, caller, { hookProgram: resolve("dist/hook.js"), doNotWait });
    return output && (output.stdout ? JSON.parse(output.stdout) : {});
  }
  const tool = async (tool_name, tool_input, fields) =>
    (await hook("PreToolUse", { tool_name, tool_input, ...fields })).hookSpecificOutput;

  return {
    ...sandbox,
    caller,
    scope,
    state: join(sandbox.home, ".belay"),
    pending,
    hook,
    tool,
    write: (path, content, fields) => tool("Write", { file_path: resolve(workspace, path), content }, fields),
    shell: (command) => tool("Bash", { command }),
    start: async (session_id = "next") =>
      (await hook("SessionStart", { session_id })).hookSpecificOutput?.additionalContext,
    read: (name) => readFileSync(resolve(workspace, name), "utf8"),
    trust: (name) => approve(caller, readSubject(resolve(workspace, name))),
    async acceptAll() {
      for (let next; (next = (await pending()).find(({ problem }) => !problem));) await acceptPending(next);
    },
  };
}
