import { openExchange } from "../../src/hosts/exchange.ts";

export const CWD = "/home/me/shop";

const claudeLike = (name, args) => ({
  session_id: "s1",
  cwd: CWD,
  hook_event_name: "PreToolUse",
  tool_name: name,
  tool_input: args,
});
const timestamp = "2027-01-01T00:00:00.000Z";

/** Each host's before-tool payload for one tool. */
export const PAYLOADS = {
  antigravity: (name, args) => ({ conversationId: "s1", workspacePaths: [CWD], stepIdx: 4, toolCall: { name, args } }),
  vscode: (...tool) => ({ ...claudeLike(...tool), timestamp, tool_use_id: "t1" }),
  "copilot-cli": (name, args) =>
    /^[A-Z]/.test(name)
      ? { ...claudeLike(name, args), timestamp }
      : { sessionId: "s1", timestamp: 1, cwd: CWD, toolName: name, toolArgs: args },
  "claude-code": (...tool) => ({ ...claudeLike(...tool), permission_mode: "default", tool_use_id: "t1" }),
  cursor: (...tool) => ({
    ...claudeLike(...tool),
    hook_event_name: "preToolUse",
    conversation_id: "s1",
    cursor_version: "3.9",
    workspace_roots: [CWD],
    cwd: "",
    tool_use_id: "t1",
  }),
  codex: (...tool) => ({ ...claudeLike(...tool), permission_mode: "default", turn_id: "u1", tool_use_id: "t1" }),
  "gemini-cli": (...tool) => ({ ...claudeLike(...tool), hook_event_name: "BeforeTool", timestamp }),
  windsurf: (name, args) => ({ agent_action_name: name, trajectory_id: "s1", timestamp, tool_info: args }),
};

/** `payload` is an object, or the very text or bytes. */
export function exchange(registered, payload, { env, cwd = CWD, platform = "linux" } = {}) {
  const bytes = Buffer.from(
    typeof payload === "string" || payload instanceof Uint8Array ? payload : JSON.stringify(payload),
  );
  return openExchange(registered, bytes, { env: { HOME: "/home/me", ...env }, cwd, platform });
}

export const run = (command, shell = "bash") => ({ kind: "run", command, shell });
export const write = (path, text, kind = "whole") => ({ kind: "write", path, content: { kind, text } });
export const edit = (path, ...edits) => ({ kind: "write", path, content: { kind: "edits", edits } });
export const read = (path) => ({ kind: "read", path });
export const remove = (path) => ({ kind: "delete", path });
export const move = (from, to) => ({ kind: "move", from, to });
export const fetchUrl = (url) => ({ kind: "fetch", url });
export const mcp = (server, tool, args) => ({ kind: "mcp", server, tool, args });
export const patch = (...lines) => ["*** Begin Patch", ...lines, "*** End Patch", ""].join("\n");
