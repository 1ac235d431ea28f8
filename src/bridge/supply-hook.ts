// Hands Belay's hook to one worker for one job, without changing the person's own settings.
import { join } from "node:path";
import type { HostId } from "../hosts/protocol.ts";
import { jobFile } from "../manifest/job-terms.ts";
import { codexTrustHash } from "../setup/codex-approval.ts";
import { inAnyWindowsShell, quoteForSh } from "../setup/commands.ts";
import { belayHome, type Caller } from "../store/caller.ts";
import type { HookWay } from "./adapters.ts";

export interface Supply {
  readonly args?: readonly string[];
  readonly env?: Readonly<Record<string, string>>;
  /** Texts by absolute path. */
  readonly files?: Readonly<Record<string, string>>;
  /** Texts by path in the worktree, for a worker that takes a hook in no other way. They stay out of the patch. */
  readonly planted?: Readonly<Record<string, string>>;
}

const TIMEOUT_S = 900;

const HOSTS: Readonly<Record<HookWay, HostId>> = {
  claude: "claude-code",
  codex: "codex",
  gemini: "gemini-cli",
  copilot: "copilot-cli",
  cursor: "cursor",
  opencode: "claude-code",
  command: "claude-code",
};

export const launcherOf = (caller: Caller, id: string): string =>
  jobFile(caller, id, caller.platform === "win32" ? "hook.cmd" : "hook.sh");

/** Exit code 2 with a message blocks the call on every host, so a hook that cannot start lets nothing through. */
export function launcherText(caller: Caller, id: string, hookProgram: string): string {
  const variables = Object.entries({
    BELAY_HOME: belayHome(caller),
    BELAY_JOB: id,
    ELECTRON_RUN_AS_NODE: "1",
    NODE_OPTIONS: "",
  });
  if (caller.platform === "win32") {
    const literal = (text: string): string => `"${text.replaceAll("%", "%%")}"`;
    const lines = variables.map(([name, value]) => `set ${literal(`${name}=${value}`)}`);
    const run = `${literal(process.execPath)} ${literal(hookProgram)} %1 || (echo Belay could not check this step. 1>&2 & exit /b 2)`;
    return ["@echo off", "chcp 65001 >nul", ...lines, run, ""].join("\r\n");
  }
  const exported = variables.map(([name, value]) => `${name}=${quoteForSh(value)}`).join(" ");
  const run = `${quoteForSh(process.execPath)} ${quoteForSh(hookProgram)} "$1"`;
  return `#!/bin/sh\n${exported} ${run} || { echo "Belay could not check this step." >&2; exit 2; }\n`;
}

/** OpenCode has plugins in place of hooks. This one speaks to Belay as Claude Code does. */
const openCodePlugin = (command: string): string => `import { execSync } from "node:child_process";
const NAMES = { bash: "Bash", write: "Write", edit: "Edit", read: "Read", grep: "Grep", glob: "Glob", list: "LS",
  webfetch: "WebFetch", websearch: "WebSearch", todowrite: "TodoWrite", todoread: "TaskList" };
const snake = (key) => key.replace(/[A-Z]/g, (letter) => "_" + letter.toLowerCase());
const send = (payload) => execSync(${JSON.stringify(command)}, { input: JSON.stringify(payload), encoding: "utf8" });
export const Belay = async ({ directory }) => {
  send({ hook_event_name: "SessionStart", session_id: "opencode", cwd: directory });
  return { "tool.execute.before": async ({ tool, sessionID }, { args }) => {
    const answer = send({ hook_event_name: "PreToolUse", session_id: sessionID, cwd: args.workdir ?? directory,
      tool_name: NAMES[tool] ?? tool, tool_input: Object.fromEntries(Object.entries(args).map(([key, value]) => [snake(key), value])) });
    if (answer) throw new Error(JSON.parse(answer).hookSpecificOutput.permissionDecisionReason);
  } };
};
`;

/** Codex runs only hooks that it trusts. Vouching for these two leaves a repository's own hooks untrusted. */
function forCodex(command: string): Supply {
  const handler = { type: "command", command, timeout: TIMEOUT_S };
  const table = `[{hooks=[{type="command",command=${JSON.stringify(command)},timeout=${TIMEOUT_S}}]}]`;
  const source = process.platform === "win32" ? "C:\\<session-flags>\\config.toml" : "/<session-flags>/config.toml";
  const trusted = ["pre_tool_use", "session_start"].map(
    (event) => `${JSON.stringify(`${source}:${event}:0:0`)}={trusted_hash="${codexTrustHash(event, handler)}"}`,
  );
  return { args: ["-c", `hooks={PreToolUse=${table},SessionStart=${table},state={${trusted.join(",")}}}`] };
}

/** The hook also hears the worker's start, which shows that it fires. */
export function supplyHook(caller: Caller, id: string, way: HookWay): Supply {
  const launcher = launcherOf(caller, id);
  const onWindows = caller.platform === "win32";
  const command = onWindows
    ? inAnyWindowsShell(launcher, HOSTS[way], "before-tool")
    : `/bin/sh ${quoteForSh(launcher)} ${HOSTS[way]}`;
  const folder = jobFile(caller, id, "supply");
  const settings = join(folder, "settings.json");
  const on = (before: string, start: string, entry: object): object => ({ [before]: [entry], [start]: [entry] });
  switch (way) {
    case "claude": {
      const hooks = on("PreToolUse", "SessionStart", {
        hooks: [{ type: "command", command, timeout: TIMEOUT_S, onFailure: "block" }],
      });
      return {
        args: ["--settings", settings],
        files: { [settings]: JSON.stringify({ disableAllHooks: false, hooks }) },
      };
    }
    case "codex":
      return forCodex(command);
    case "gemini": {
      const hooks = on("BeforeTool", "SessionStart", {
        hooks: [{ name: id, type: "command", command, timeout: TIMEOUT_S * 1000 }],
      });
      return { planted: { ".gemini/settings.json": JSON.stringify({ hooks }) } };
    }
    case "copilot": {
      const hooks = on("preToolUse", "sessionStart", {
        type: "command",
        [onWindows ? "powershell" : "bash"]: command,
        timeoutSec: TIMEOUT_S,
      });
      const files = {
        [join(folder, "plugin.json")]: JSON.stringify({ name: "belay-job", hooks: "hooks.json" }),
        [join(folder, "hooks.json")]: JSON.stringify({ version: 1, hooks }),
      };
      return { args: ["--plugin-dir", folder], files };
    }
    case "cursor": {
      const hooks = on("preToolUse", "sessionStart", { command, timeout: TIMEOUT_S, failClosed: true });
      return { planted: { ".cursor/hooks.json": JSON.stringify({ version: 1, hooks }) } };
    }
    case "opencode":
      return {
        env: { OPENCODE_CONFIG_DIR: folder },
        files: { [join(folder, "plugin", "belay.js")]: openCodePlugin(command) },
      };
    case "command":
      return { env: { BELAY_HOOK: command } };
  }
}
