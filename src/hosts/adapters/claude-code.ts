import { type Adapter, isObjection, LONG_DEADLINE_MS, printJson, SHORT_DEADLINE_MS, SILENCE } from "../adapter.ts";
import { addedContext, blockStop, GRANT, nested, openClaudeFormat, permission, stopAnswers } from "../claude-format.ts";
import { edits, fetches, grep, harmless, mayRun, reads, runs, writes } from "../tools.ts";

// Some builds approve a hook's ask unseen in `auto` and `bypassPermissions`.
const PROMPTING_MODES: readonly unknown[] = ["default", "acceptEdits", "plan"];

// In these modes the host refuses instead of prompting, and a grant would override that refusal.
const REFUSING_MODES: readonly unknown[] = ["plan", "dontAsk"];

const EDIT = { path: "file_path", find: "old_string", replace: "new_string", all: "replace_all" };

export const claudeCode: Adapter = {
  open: (payload, { env }) =>
    openClaudeFormat(payload, {
      root: env.CLAUDE_PROJECT_DIR,
      hostPrompts: PROMPTING_MODES.includes(payload.permission_mode),
      // With no mode, this is some other program that runs Claude Code's hook files.
      deadlineMs: payload.permission_mode === undefined ? SHORT_DEADLINE_MS : LONG_DEADLINE_MS,
    }),

  tools: {
    // Git Bash on Windows.
    Bash: runs("command", "bash"),
    PowerShell: runs("command", "powershell"),
    Monitor: mayRun("command", "bash"),
    Write: writes("file_path", "content"),
    Edit: edits(EDIT),
    MultiEdit: edits(EDIT, "edits"),
    NotebookEdit: writes("notebook_path", "new_source", "sketch"),
    Read: reads("file_path"),
    Grep: grep,
    WebFetch: fetches("url"),
    ...harmless(`Glob LS WebSearch ToolSearch Agent Task Skill SendMessage AskUserQuestion EnterPlanMode ExitPlanMode
      TodoWrite TaskCreate TaskGet TaskList TaskUpdate TaskOutput TaskStop BashOutput KillShell CronList CronDelete
      ListAgents ReportFindings ScheduleWakeup`),
  },

  encodeStop: stopAnswers(blockStop),

  encode(answer, { payload }) {
    if (answer.kind === "context") return printJson(addedContext(answer.text, payload));
    if (isObjection(answer)) return printJson(nested(permission(answer.kind, answer.reason)));
    // The user's own deny and ask rules still apply after a hook's allow.
    const grants = answer.kind === "approved" && !REFUSING_MODES.includes(payload.permission_mode);
    return grants ? printJson(GRANT) : SILENCE;
  },
};
