// Where each host keeps its user-level hooks, and what Belay's entries there look like.
import { dirname, join, resolve, win32 } from "node:path";
import type { HostId } from "../hosts/protocol.ts";
import { type Caller, userHome } from "../store/caller.ts";
import {
  type CommandForm,
  executed,
  inAnyWindowsShell,
  inCmdWithoutQuotes,
  inPowerShell,
  launcherPath,
  type Moment,
  MOMENTS,
  sourced,
} from "./commands.ts";

type Handler = Readonly<Record<string, string | number>>;

export interface Entry {
  readonly event: string;
  readonly moment: Moment;
  /** The handler sits in a `{ matcher, hooks }` group. */
  readonly grouped: boolean;
}

export interface Registration {
  readonly path: string;
  /** The top-level key that holds the events. */
  readonly section: string;
  /** The file needs `"version": 1`. */
  readonly versioned?: boolean;
  readonly entries: readonly Entry[];
  /** Throws when the launcher's path cannot be written for this host. */
  readonly handler: (moment: Moment) => Handler;
}

/** Most hosts run the call when a hook times out, so this leaves room for a held approval. */
const TIMEOUT_S = 900;
/** The longest that is reported to work there. */
const ANTIGRAVITY_TIMEOUT_S = 120;

const COMMON_EVENTS = { "before-tool": "PreToolUse", "after-tool": "PostToolUse", start: "SessionStart", stop: "Stop" };
const CLAUDE_EVENTS = { ...COMMON_EVENTS, stop: "Stop SessionEnd" };

export const isAboutTool = (moment: Moment): boolean => moment.endsWith("-tool");

const entries = (events: Record<Moment, string>, grouped: (moment: Moment) => boolean): Entry[] =>
  MOMENTS.flatMap((moment) =>
    (events[moment].match(/\S+/g) ?? []).map((event) => ({ event, moment, grouped: grouped(moment) })),
  );

const always = (): boolean => true;
const never = (): boolean => false;

export function registrationOf(host: HostId, caller: Caller): Registration {
  const onWindows = caller.platform === "win32";
  const launcher = launcherPath(caller);
  const folder = (name: string, moved?: string): string =>
    moved ? resolve(caller.cwd, moved) : join(userHome(caller), name);
  const command = (moment: Moment, posix: CommandForm, windows = inPowerShell): string =>
    (onWindows ? windows : posix)(launcher, host, moment);

  switch (host) {
    case "antigravity": {
      const path = join(folder(".gemini"), "config", "hooks.json");
      const relative: CommandForm = (target, ...rest) =>
        inCmdWithoutQuotes(win32.relative(dirname(path), target), ...rest);
      return {
        path,
        section: "belay",
        entries: entries(COMMON_EVENTS, isAboutTool),
        handler: (at) => ({ type: "command", command: command(at, sourced, relative), timeout: ANTIGRAVITY_TIMEOUT_S }),
      };
    }
    // Both read one folder, so they share one file. The hook tells them apart by their payloads.
    case "vscode":
    case "copilot-cli":
      return {
        path: join(folder(".copilot", host === "vscode" ? undefined : caller.env.COPILOT_HOME), "hooks", "belay.json"),
        section: "hooks",
        versioned: true,
        entries: entries(CLAUDE_EVENTS, never),
        handler: (at) => ({
          type: "command",
          [onWindows ? "powershell" : "bash"]: (onWindows ? inPowerShell : sourced)(launcher, "copilot-cli", at),
          timeoutSec: TIMEOUT_S,
        }),
      };
    case "claude-code":
      return {
        path: join(folder(".claude", caller.env.CLAUDE_CONFIG_DIR), "settings.json"),
        section: "hooks",
        entries: entries(CLAUDE_EVENTS, always),
        handler: (at) => ({
          type: "command",
          command: command(at, sourced),
          ...(onWindows && { shell: "powershell" }),
          timeout: TIMEOUT_S,
        }),
      };
    case "cursor":
      return {
        path: join(folder(".cursor"), "hooks.json"),
        section: "hooks",
        versioned: true,
        entries: entries(
          { "before-tool": "preToolUse", "after-tool": "postToolUse", start: "sessionStart", stop: "stop sessionEnd" },
          never,
        ),
        // By itself it sends an agent back only five times.
        handler: (at) => ({
          command: command(at, executed, inAnyWindowsShell),
          timeout: TIMEOUT_S,
          ...(at === "stop" && { loop_limit: 100 }),
        }),
      };
    case "codex":
      return {
        path: join(folder(".codex", caller.env.CODEX_HOME), "hooks.json"),
        section: "hooks",
        entries: entries(CLAUDE_EVENTS, always),
        handler: (at) => ({ type: "command", command: command(at, executed), timeout: TIMEOUT_S }),
      };
    case "gemini-cli":
      return {
        path: join(folder(".", caller.env.GEMINI_CLI_HOME), ".gemini", "settings.json"),
        section: "hooks",
        entries: entries(
          {
            "before-tool": "BeforeTool",
            "after-tool": "AfterTool",
            start: "SessionStart",
            stop: "AfterAgent SessionEnd",
          },
          always,
        ),
        // Milliseconds here.
        handler: (at) => ({ name: "belay", type: "command", command: command(at, sourced), timeout: TIMEOUT_S * 1000 }),
      };
    case "windsurf": {
      const before = "pre_run_command pre_write_code pre_read_code pre_mcp_tool_use";
      return {
        path: join(folder(".codeium"), "windsurf", "hooks.json"),
        section: "hooks",
        // It has no event for the start or end of a conversation that a hook can answer.
        entries: entries({ "before-tool": before, "after-tool": "post_write_code", start: "", stop: "" }, never),
        handler: (at) => ({ [onWindows ? "powershell" : "command"]: command(at, executed) }),
      };
    }
  }
}
