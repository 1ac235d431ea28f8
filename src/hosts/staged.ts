// The host's side of an exchange, for calls that Belay stages itself: the doctor's probe and the demo.
import * as z from "zod/mini";
import type { Payload } from "./adapter.ts";
import type { Answer, HookOutput, HostId } from "./protocol.ts";
import { unwrapJson } from "./tool-arguments.ts";

export interface ShellCall {
  readonly id: string;
  readonly conversation: string;
  readonly cwd: string;
  readonly command: string;
  /** What the agent would say that it is for. */
  readonly reason?: string;
}

export type StagedAnswer = Answer["kind"] | "invalid";

export function shellPayload(host: HostId, { id, conversation, cwd, command, reason }: ShellCall): Payload {
  const timestamp = new Date().toISOString();
  const tool_input = { command, description: reason };
  const common = { hook_event_name: "PreToolUse", session_id: conversation, cwd, tool_name: "Bash", tool_input };
  switch (host) {
    case "antigravity": {
      const toolCall = { id, name: "run_command", args: { CommandLine: command, Cwd: cwd, toolSummary: reason } };
      return { conversationId: conversation, workspacePaths: [cwd], stepIdx: 0, toolCall };
    }
    case "vscode":
      return { ...common, timestamp, tool_name: "run_in_terminal", tool_use_id: id };
    case "copilot-cli":
      return { ...common, timestamp };
    case "claude-code":
      return { ...common, permission_mode: "default", tool_use_id: id };
    case "cursor": {
      const envelope = { conversation_id: conversation, cursor_version: "3", workspace_roots: [cwd] };
      return { ...common, ...envelope, hook_event_name: "preToolUse", tool_name: "Shell", tool_use_id: id };
    }
    case "codex":
      return { ...common, permission_mode: "default", turn_id: id, tool_use_id: id };
    case "gemini-cli":
      return { ...common, timestamp, hook_event_name: "BeforeTool", tool_name: "run_shell_command" };
    case "windsurf": {
      const tool_info = { command_line: command, cwd };
      return { agent_action_name: "pre_run_command", trajectory_id: conversation, timestamp, tool_info };
    }
  }
}

const DECISION_PATHS: Readonly<Record<Exclude<HostId, "windsurf">, readonly string[]>> = {
  antigravity: ["decision"],
  vscode: ["hookSpecificOutput", "permissionDecision"],
  "copilot-cli": ["permissionDecision"],
  "claude-code": ["hookSpecificOutput", "permissionDecision"],
  cursor: ["permission"],
  codex: ["hookSpecificOutput", "permissionDecision"],
  "gemini-cli": ["decision"],
};

/** What the host would make of the hook's output. */
export function readAnswer(host: HostId, { stdout, exitCode }: HookOutput): StagedAnswer {
  if (host === "windsurf" && exitCode === 2) return "deny";
  if (exitCode !== 0) return "invalid";
  if (host === "windsurf" || stdout.trim() === "") return "pass";
  const decision = DECISION_PATHS[host].reduce(
    (value, key) => z.record(z.string(), z.unknown()).safeParse(value).data?.[key],
    unwrapJson(stdout),
  );
  if (decision === "allow") return host === "cursor" || host === "antigravity" ? "pass" : "approved";
  return decision === "deny" || decision === "ask" ? decision : "invalid";
}
