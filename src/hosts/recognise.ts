import type { Caller } from "../store/caller.ts";
import type { Payload } from "./adapter.ts";
import type { HostId } from "./protocol.ts";

/** Who really sent the payload. Hosts run each other's hook files, so the registered name only settles ties. */
export function recogniseHost(payload: Payload, registered: HostId, { env }: Caller): HostId {
  const has = (...keys: string[]) => keys.some((key) => key in payload);
  if (has("toolCall", "conversationId")) return "antigravity";
  if (has("cursor_version")) return "cursor";
  if (has("agent_action_name")) return "windsurf";
  if (has("toolName", "sessionId")) return "copilot-cli";
  if (has("turn_id")) return "codex";
  if (payload.hook_event_name === "BeforeTool") return "gemini-cli";
  // Codex's conversation start has a mode but no turn yet.
  if (has("permission_mode")) return registered === "codex" ? "codex" : "claude-code";

  const sharesFiles = registered === "vscode" || registered === "copilot-cli" || registered === "claude-code";
  if (!sharesFiles || typeof payload.timestamp !== "string") return registered;
  if (env.COPILOT_PROJECT_DIR) return "copilot-cli";
  if (has("tool_use_id") || (payload.hook_event_name === "SessionStart" && has("transcript_path"))) return "vscode";
  // Only Copilot CLI gives Claude Code's capitalised tool names beside a timestamp.
  const claudeNames = typeof payload.tool_name === "string" && /^[A-Z]/.test(payload.tool_name);
  return registered === "vscode" && !claudeNames ? "vscode" : "copilot-cli";
}
