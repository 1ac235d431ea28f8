import * as z from "zod/mini";
import {
  type Adapter,
  type Envelope,
  isObjection,
  optionalText,
  type Payload,
  printJson,
  SHORT_DEADLINE_MS,
} from "../adapter.ts";
import { deletes, edits, fetches, harmless, reads, runs, searches, type ToolReader, writes } from "../tools.ts";

const PATH = ["file_path", "path"];

const edit = edits({ path: PATH, find: "old_string", replace: "new_string", all: "replace_all" });

/** Edits arrive under this name too. */
const write: ToolReader = (args, shell) =>
  (args.text("old_string") === undefined ? writes(PATH, ["content", "contents"]) : edit)(args, shell);

function eventOf(payload: Payload): Envelope["event"] {
  const fields = z.object({ hook_event_name: z.string(), tool_use_id: optionalText }).parse(payload);
  // Its ask is ignored before a tool, and reportedly also for a command on the allow list.
  const call = { id: fields.tool_use_id, hostPrompts: false, deadlineMs: SHORT_DEADLINE_MS };
  switch (fields.hook_event_name) {
    case "preToolUse":
    case "beforeMCPExecution": {
      const name = z.object({ tool_name: z.string() }).parse(payload).tool_name;
      const isMcp = fields.hook_event_name === "beforeMCPExecution" || name.startsWith("MCP:");
      return { ...call, name, args: payload.tool_input, mcp: isMcp ? { tool: name.replace(/^MCP:/, "") } : undefined };
    }
    case "beforeShellExecution":
      return { ...call, name: "Shell", args: payload };
    case "beforeReadFile":
      return { ...call, name: "Read", args: payload };
    case "postToolUse":
      return { ...call, name: optionalText.parse(payload.tool_name) ?? "", args: payload.tool_input, isDone: true };
    case "stop":
      return payload.status === "aborted" || payload.status === "error" ? "other" : "stop";
    case "sessionStart":
      return "conversation-start";
    case "sessionEnd":
      return "conversation-end";
    default:
      return "other";
  }
}

export const cursor: Adapter = {
  open(payload, { env }) {
    const fields = z
      .object({ conversation_id: optionalText, cwd: optionalText, workspace_roots: z.nullish(z.array(optionalText)) })
      .parse(payload);
    const roots = fields.workspace_roots?.length ? fields.workspace_roots : [env.CURSOR_PROJECT_DIR];
    return { conversationId: fields.conversation_id, cwd: fields.cwd, roots, event: eventOf(payload) };
  },

  folderKeys: ["working_directory", "cwd"],

  tools: {
    Shell: runs("command"),
    Write: write,
    StrReplace: edit,
    Delete: deletes(PATH),
    Read: reads(PATH),
    Grep: searches(PATH, "glob"),
    WebFetch: fetches("url"),
    ...harmless("Glob List Task TodoWrite WebSearch ReadLints"),
  },

  encodeStop: ({ kind, text }) => printJson(kind === "resume" ? { followup_message: text } : {}),

  encode(answer, { event }) {
    if (answer.kind === "context") return printJson({ additional_context: answer.text });
    // The model was seen to receive `user_message` in place of `agent_message`.
    if (isObjection(answer)) {
      return printJson({ permission: "deny", user_message: answer.reason, agent_message: answer.reason });
    }
    // This allow grants nothing: Cursor's own approval follows.
    return printJson(event === "before-tool" || event === "unreadable" ? { permission: "allow" } : {});
  },
};
