import * as z from "zod/mini";
import {
  type Adapter,
  type Envelope,
  isObjection,
  optionalText,
  type Payload,
  printDenial,
  printJson,
  SILENCE,
} from "../adapter.ts";
import { unwrapJson } from "../tool-arguments.ts";
import {
  deletes,
  edits,
  fetches,
  harmless,
  mayRun,
  moves,
  reads,
  runs,
  searches,
  type ToolReader,
  unknownTool,
  writes,
} from "../tools.ts";

/** Inside the 120 s that Belay registers here. */
const DEADLINE_MS = 100_000;

const CHUNK = { path: "TargetFile", find: "TargetContent", replace: "ReplacementContent", all: "AllowMultiple" };
const ANY_PATH = ["Path", "TargetFile", "AbsolutePath"];

/** For tools whose argument names are not documented: other names must not let the call pass unjudged. */
const undocumented = (name: string, reader: ToolReader): Record<string, ToolReader> => ({
  [name](args, shell) {
    try {
      return reader(args, shell);
    } catch {
      return [unknownTool(name, args.value)];
    }
  },
});

/** Older builds do not name the event. */
function eventName(payload: Payload): string {
  if ("toolCall" in payload || "stepIdx" in payload) return "error" in payload ? "PostToolUse" : "PreToolUse";
  if ("invocationNum" in payload) return "PreInvocation";
  if ("executionNum" in payload) return "Stop";
  return "conversationId" in payload ? "SessionStart" : "PreToolUse";
}

/** Builds spell a normal end in several ways, so it is told by what it is not. */
const isFinished = ({ error, fullyIdle, terminationReason }: Payload): boolean =>
  !error && fullyIdle !== false && !/error|cancel|^max_/i.test(optionalText.parse(terminationReason) ?? "");

function eventOf(payload: Payload): Envelope["event"] {
  const event = optionalText.parse(payload.hookEventName) ?? eventName(payload);
  if (event === "Stop") return isFinished(payload) ? "stop" : "other";
  const isDone = event === "PostToolUse" && !payload.error && "toolCall" in payload;
  if (event !== "PreToolUse" && !isDone) return event === "SessionStart" ? "conversation-start" : "other";
  const { toolCall, stepIdx } = z
    .object({
      toolCall: z.object({ id: optionalText, name: z.string(), args: z.optional(z.unknown()) }),
      stepIdx: z.nullish(z.union([z.number(), z.string()])),
    })
    .parse(payload);
  // Its auto-run modes approve an ask unseen, and the payload does not reveal the mode.
  const traits = { hostPrompts: false, deadlineMs: DEADLINE_MS, isDone };
  return { ...traits, id: toolCall.id ?? stepIdx?.toString(), name: toolCall.name, args: toolCall.args };
}

export const antigravity: Adapter = {
  open(payload) {
    const fields = z
      .object({ conversationId: optionalText, cwd: optionalText, workspacePaths: z.nullish(z.array(optionalText)) })
      .parse(payload);
    const roots = fields.workspacePaths ?? [];
    return { conversationId: fields.conversationId, cwd: fields.cwd, roots, event: eventOf(payload) };
  },

  folderKeys: ["Cwd"],
  patienceMs: 110_000,
  isDeafAfterTool: true,

  tools: {
    run_command: runs("CommandLine"),
    manage_task: mayRun("Input"),
    send_command_input: mayRun("Input"),
    write_to_file: writes("TargetFile", "CodeContent"),
    replace_file_content: edits(CHUNK),
    multi_replace_file_content: edits(CHUNK, "ReplacementChunks"),
    view_file: reads("AbsolutePath"),
    write_file: (args, shell) => writes("Path", "Content", args.flag("Append") ? "append" : "whole")(args, shell),
    edit_file: edits({ path: "Path", find: "Target", replace: "Replacement" }),
    read_file: reads("Path"),
    grep_search: searches("SearchPath", "Includes"),
    read_url_content: fetches("Url"),
    call_mcp_tool: (args) => [
      {
        kind: "mcp",
        server: args.text("ServerName"),
        tool: args.required("ToolName"),
        args: unwrapJson(args.get("Arguments")),
      },
    ],
    ...undocumented("delete_file", deletes(ANY_PATH)),
    ...undocumented("move_file", moves(["Source", "SourcePath"], ["Destination", "DestinationPath"])),
    ...undocumented("sed_file", writes(ANY_PATH, [])),
    ...undocumented("notebook_edit", writes(["NotebookPath", ...ANY_PATH], "Content", "sketch")),
    ...harmless("list_dir find_by_name search_web command_status ask_permission invoke_subagent browser_subagent"),
  },

  encodeStop: ({ kind, text }) => printJson(kind === "resume" ? { decision: "continue", reason: text } : {}),

  encode(answer, { event, caller }) {
    if (isObjection(answer)) return printDenial(answer.reason);
    if (answer.kind === "context")
      return printJson({ injectSteps: [{ systemMessage: { systemMessage: answer.text } }] });
    if (event === "other" || event === "stop" || event === "after-edit") return printJson({});
    // Before a tool, `{}` denies. Builds disagree on whether `allow` skips the user's prompt, so silence is the default.
    const spellsOut = event !== "conversation-start" && caller.env.BELAY_ANTIGRAVITY_PASS === "allow";
    return spellsOut ? printJson({ decision: "allow" }) : SILENCE;
  },
};
