import * as z from "zod/mini";
import { type Adapter, isObjection, optionalText, SHORT_DEADLINE_MS, SILENCE } from "../adapter.ts";
import { edits, harmless, reads, runs } from "../tools.ts";

export const windsurf: Adapter = {
  open(payload, caller) {
    const fields = z
      .object({
        agent_action_name: z.string(),
        trajectory_id: optionalText,
      })
      .parse(payload);
    const name = fields.agent_action_name;
    // There is no call id: `execution_id` names a whole turn.
    const call = { name, args: payload.tool_info, hostPrompts: false, deadlineMs: SHORT_DEADLINE_MS };
    const done = name === "post_write_code" ? { ...call, name: "pre_write_code", isDone: true } : "other";
    // The payload names no workspace, but the hook is started in it.
    return {
      conversationId: fields.trajectory_id,
      cwd: caller.cwd,
      roots: [],
      event: name.startsWith("pre_") ? call : done,
    };
  },

  folderKeys: ["cwd"],
  patienceMs: SHORT_DEADLINE_MS,

  tools: {
    pre_run_command: runs("command_line"),
    pre_write_code: edits({ path: "file_path", find: "old_string", replace: "new_string" }, "edits"),
    pre_read_code: reads("file_path"),
    pre_mcp_tool_use: (args) => [
      {
        kind: "mcp",
        server: args.text("mcp_server_name"),
        tool: args.required("mcp_tool_name"),
        args: args.get("mcp_tool_arguments"),
      },
    ],
    ...harmless("pre_user_prompt"),
  },

  encode(answer) {
    // Exit 2 is its only way to tell the model anything. After a tool it takes nothing back.
    const said = answer.kind === "context" ? answer.text : isObjection(answer) ? answer.reason : undefined;
    return said === undefined ? SILENCE : { stdout: "", stderr: said, exitCode: 2 };
  },
};
