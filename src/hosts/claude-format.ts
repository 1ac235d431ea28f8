// The payload and answer that Claude Code introduced, and that Codex, Gemini CLI, VS Code and Copilot CLI follow.
import * as z from "zod/mini";
import { type Envelope, optionalText, type Payload, printJson, type RawCall } from "./adapter.ts";
import type { HookOutput, StopAnswer } from "./protocol.ts";

interface HostTraits extends Pick<RawCall, "hostPrompts" | "deadlineMs" | "mcp"> {
  readonly beforeTool?: string;
  readonly root?: string;
}

export function openClaudeFormat(payload: Payload, traits: HostTraits): Envelope {
  const { beforeTool = "PreToolUse", root, ...call } = traits;
  const fields = z
    .object({ hook_event_name: optionalText, session_id: optionalText, cwd: optionalText, tool_use_id: optionalText })
    .parse(payload);
  const envelope = { conversationId: fields.session_id, cwd: fields.cwd, roots: [root] };
  const event = fields.hook_event_name ?? beforeTool;
  if (event === "SessionEnd") return { ...envelope, event: "conversation-end" };
  if (event === "Stop" || event === "AfterAgent") return { ...envelope, event: "stop" };
  if ((event === "PostToolUse" || event === "AfterTool") && typeof payload.tool_name === "string") {
    return { ...envelope, event: { ...call, name: payload.tool_name, args: payload.tool_input, isDone: true } };
  }
  if (event !== beforeTool) return { ...envelope, event: event === "SessionStart" ? "conversation-start" : "other" };
  const name = z.object({ tool_name: z.string() }).parse(payload).tool_name;
  return { ...envelope, event: { ...call, id: fields.tool_use_id, name, args: payload.tool_input } };
}

export const permission = (decision: "allow" | "ask" | "deny", reason: string): object => ({
  permissionDecision: decision,
  permissionDecisionReason: reason,
});

export const nested = (fields: object): object => ({ hookSpecificOutput: { hookEventName: "PreToolUse", ...fields } });

/** It counts only under the name of the event that it answers. */
export const addedContext = (text: string, payload: Payload): object =>
  nested({ hookEventName: payload.hook_event_name, additionalContext: text });

export const blockStop = (reason: string): object => ({ decision: "block", reason });

/** VS Code reads a stop's decision only in this form. */
export const nestedBlockStop = (reason: string): object => nested({ hookEventName: "Stop", ...blockStop(reason) });

/** `resume` gives the host's way of saying that the agent is to go on. */
export const stopAnswers =
  (resume: (reason: string) => object) =>
  ({ kind, text }: StopAnswer): HookOutput =>
    printJson(kind === "resume" ? resume(text) : { systemMessage: text });

export const GRANT = nested(permission("allow", "Approved in Belay."));
