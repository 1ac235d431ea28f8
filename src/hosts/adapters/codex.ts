import { type Adapter, isObjection, LONG_DEADLINE_MS, printJson, SILENCE } from "../adapter.ts";
import { addedContext, blockStop, nested, openClaudeFormat, permission, stopAnswers } from "../claude-format.ts";
import { harmless, mayRun, patches, reads, runs } from "../tools.ts";

export const codex: Adapter = {
  open: (payload) => openClaudeFormat(payload, { hostPrompts: false, deadlineMs: LONG_DEADLINE_MS }),

  tools: {
    Bash: runs("command"),
    write_stdin: mayRun("chars"),
    apply_patch: patches("command"),
    view_image: reads("path"),
    ...harmless(`update_plan request_user_input tool_search list_agent_models
      spawn_agent send_input wait_agent close_agent`),
  },

  encodeStop: stopAnswers(blockStop),

  encode(answer, { payload }) {
    if (answer.kind === "context") return printJson(addedContext(answer.text, payload));
    // Codex counts an ask, an allow or any extra key as a failed hook, and runs the call.
    return isObjection(answer) ? printJson(nested(permission("deny", answer.reason))) : SILENCE;
  },
};
