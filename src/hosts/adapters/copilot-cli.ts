import * as z from "zod/mini";
import type { Dialect } from "../../engine/action.ts";
import {
  type Adapter,
  type Envelope,
  isObjection,
  LONG_DEADLINE_MS,
  optionalText,
  type Payload,
  printJson,
  SILENCE,
} from "../adapter.ts";
import {
  addedContext,
  blockStop,
  nested,
  nestedBlockStop,
  openClaudeFormat,
  permission,
  stopAnswers,
} from "../claude-format.ts";
import { isPatch } from "../patch.ts";
import { edits, fetches, grep, harmless, patches, reads, runs, type ToolReader, writes } from "../tools.ts";

// Its ask prompts even with every tool allowed, and refuses where nobody can be prompted.
const TRAITS = { hostPrompts: true, deadlineMs: LONG_DEADLINE_MS };

const PATH = ["path", "file_path"];
const PATCH = ["input", "patch"];

const create = writes(PATH, ["file_text", "content"]);
const view = reads(PATH);

/** Three tools share the name `Edit`, and one of them has subcommands, so the arguments must tell. */
const edit: ToolReader = (args, shell) => {
  if (typeof args.value === "string" || (!args.text(PATH) && isPatch(args.text(PATCH)))) {
    return patches(PATCH)(args, shell);
  }
  const command = args.text("command");
  if (command === "view") return view(args, shell);
  if (command === "create") return create(args, shell);
  return edits({ path: PATH, find: ["old_str", "old_string"], replace: ["new_str", "new_string"] })(args, shell);
};

const types =
  (shell: Dialect): ToolReader =>
  (args) => [{ kind: "run", command: (args.text("input") ?? "").replaceAll("{enter}", "\n"), shell }];

/** Its own payloads do not name their event. */
function nativeEvent(payload: Payload): Envelope["event"] {
  if ("source" in payload) return "conversation-start";
  if ("toolResult" in payload && typeof payload.toolName === "string") {
    return { ...TRAITS, name: payload.toolName, args: payload.toolArgs, isDone: true };
  }
  if (["toolResult", "error"].some((key) => key in payload)) return "other";
  if (!("toolName" in payload) && "reason" in payload) return "conversation-end";
  if (!("toolName" in payload) && "stopReason" in payload) return "stop";
  if (!("toolName" in payload) && "prompt" in payload) return "other";
  return { ...TRAITS, name: z.object({ toolName: z.string() }).parse(payload).toolName, args: payload.toolArgs };
}

export const copilotCli: Adapter = {
  open(payload, { env }) {
    const root = env.COPILOT_PROJECT_DIR;
    if ("hook_event_name" in payload) return openClaudeFormat(payload, { ...TRAITS, root });
    const { sessionId, cwd } = z.object({ sessionId: optionalText, cwd: optionalText }).parse(payload);
    return { conversationId: sessionId, cwd, roots: [root], event: nativeEvent(payload) };
  },

  tools: {
    bash: runs("command", "bash"),
    powershell: runs("command", "powershell"),
    write_bash: types("bash"),
    write_powershell: types("powershell"),
    create,
    edit,
    str_replace_editor: edit,
    apply_patch: patches(PATCH),
    view,
    grep,
    rg: grep,
    web_fetch: fetches("url"),
    // Under a PascalCase event the tools take Claude Code's names. `Bash` is then PowerShell on Windows.
    Bash: runs("command"),
    Write: create,
    Edit: edit,
    Read: view,
    Grep: grep,
    WebFetch: fetches("url"),
    // `sql` is the session's own scratch database.
    ...harmless(`glob Glob task Agent skill ask_user report_intent update_todo web_search sql session_store_sql
      read_agent write_agent list_agents fetch_copilot_cli_documentation
      read_bash list_bash stop_bash read_powershell list_powershell stop_powershell`),
  },

  encodeStop: (answer, payload) =>
    stopAnswers((reason) => ({ ...blockStop(reason), ...("hook_event_name" in payload && nestedBlockStop(reason)) }))(
      answer,
    ),

  encode(answer, { payload }) {
    if (answer.kind === "context") {
      const forEditor = "hook_event_name" in payload && addedContext(answer.text, payload);
      return printJson({ additionalContext: answer.text, ...forEditor });
    }
    // Never a grant: here an allow overrides the user's `--deny-tool`.
    if (!isObjection(answer)) return SILENCE;
    const flat = permission(answer.kind, answer.reason);
    // VS Code sends much the same PascalCase payload, and reads only the nested form.
    return printJson("hook_event_name" in payload ? { ...flat, ...nested(flat) } : flat);
  },
};
