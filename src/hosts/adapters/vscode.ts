import { type Adapter, isObjection, LONG_DEADLINE_MS, printJson, SILENCE } from "../adapter.ts";
import {
  addedContext,
  GRANT,
  nested,
  nestedBlockStop,
  openClaudeFormat,
  permission,
  stopAnswers,
} from "../claude-format.ts";
import { ToolArguments } from "../tool-arguments.ts";
import { edits, fetches, harmless, mayRun, patches, reads, runs, searches, type ToolReader, writes } from "../tools.ts";

const EDIT = { path: "filePath", find: "oldString", replace: "newString" };

/** The editor quotes only those arguments of a task that hold a space. */
const runsTask: ToolReader = (args, shell) => {
  const task = new ToolArguments(args.get("task"));
  const words = task.texts("args").map((word) => (/^[^"']*$/.test(word) && word.includes(" ") ? `'${word}'` : word));
  return [{ kind: "run", command: [task.required("command"), ...words].join(" "), shell }];
};

export const vscode: Adapter = {
  open: (payload) => openClaudeFormat(payload, { hostPrompts: true, deadlineMs: LONG_DEADLINE_MS }),

  tools: {
    run_in_terminal: runs("command"),
    send_to_terminal: mayRun("command"),
    create_and_run_task: runsTask,
    create_file: writes("filePath", "content"),
    replace_string_in_file: edits(EDIT),
    multi_replace_string_in_file: edits(EDIT, "replacements"),
    insert_edit_into_file: writes("filePath", "code", "sketch"),
    edit_notebook_file: writes("filePath", "newCode", "sketch"),
    apply_patch: patches("input"),
    read_file: reads("filePath"),
    grep_search: searches([], "includePattern"),
    fetch_webpage: fetches("urls"),
    // `memory` keeps notes in the editor's own storage, and its `command` is no shell text.
    ...harmless(`create_directory list_dir file_search semantic_search get_errors get_terminal_output kill_terminal
      manage_todo_list runSubagent memory`),
  },

  encodeStop: stopAnswers(nestedBlockStop),

  encode(answer, { payload }) {
    if (answer.kind === "context") return printJson(addedContext(answer.text, payload));
    if (isObjection(answer)) return printJson(nested(permission(answer.kind, answer.reason)));
    // The editor's own rules only choose between running and prompting, and a person has just been prompted.
    return answer.kind === "approved" ? printJson(GRANT) : SILENCE;
  },
};
