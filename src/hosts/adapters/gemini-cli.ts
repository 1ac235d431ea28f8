import * as z from "zod/mini";
import {
  type Adapter,
  isObjection,
  LONG_DEADLINE_MS,
  optionalText,
  printDenial,
  printJson,
  SILENCE,
} from "../adapter.ts";
import { addedContext, openClaudeFormat, stopAnswers } from "../claude-format.ts";
import { edits, harmless, reads, runs, searches, type ToolReader, writes } from "../tools.ts";

const fetchesFromPrompt: ToolReader = (args) =>
  (args.required(["url", "prompt"]).match(/https?:\/\/[^\s"'<>]+/gi) ?? []).map((url) => ({ kind: "fetch", url }));

const search = searches("dir_path", ["include_pattern", "include"]);

export const geminiCli: Adapter = {
  open(payload, { env }) {
    const mcp = z.object({ server_name: z.string(), tool_name: z.string() }).safeParse(payload.mcp_context).data;
    return openClaudeFormat(payload, {
      beforeTool: "BeforeTool",
      // `cwd` stays the folder in which the session began.
      root: env.GEMINI_PROJECT_DIR ?? optionalText.parse(payload.cwd),
      mcp: mcp && { server: mcp.server_name, tool: mcp.tool_name },
      // Its undocumented ask hangs a headless run.
      hostPrompts: false,
      deadlineMs: LONG_DEADLINE_MS,
    });
  },

  folderKeys: ["dir_path"],

  tools: {
    run_shell_command: runs("command"),
    write_file: writes("file_path", "content"),
    replace: edits({ path: "file_path", find: "old_string", replace: "new_string", all: "allow_multiple" }),
    read_file: reads("file_path"),
    read_many_files: searches([], "include"),
    grep_search: search,
    search_file_content: search,
    web_fetch: fetchesFromPrompt,
    ...harmless(`list_directory glob google_web_search write_todos ask_user activate_skill get_internal_docs
      enter_plan_mode exit_plan_mode update_topic invoke_agent list_background_processes read_background_output`),
  },

  encodeStop: stopAnswers((reason) => ({ decision: "deny", reason })),

  encode(answer, { payload }) {
    if (answer.kind === "context") return printJson(addedContext(answer.text, payload));
    return isObjection(answer) ? printDenial(answer.reason) : SILENCE;
  },
};
