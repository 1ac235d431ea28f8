import { describe, expect, test } from "vitest";
import { CWD, edit, exchange, fetchUrl, mcp, move, patch, PAYLOADS, read, remove, run, write } from "./support.js";

const URL = "https://example.com/a";
const AB = { find: "a", replace: "b" };
const CD = { find: "c", replace: "d" };
const CHUNKS = [
  { TargetContent: "a", ReplacementContent: "b" },
  { TargetContent: "c", ReplacementContent: "d" },
];
const STRINGS = [
  { old_string: "a", new_string: "b" },
  { old_string: "c", new_string: "d" },
];
const DELETION = patch("*** Delete File: f");

/** Tool, arguments, and the actions that they stand for. */
const TOOLS = {
  antigravity: [
    ["run_command", { CommandLine: "ls", Cwd: CWD }, run("ls")],
    ["manage_task", { Action: "send_input", TaskId: "1", Input: "ls\n" }, run("ls\n")],
    ["manage_task", { Action: "status", TaskId: "1" }],
    ["send_command_input", { Input: "ls" }, run("ls")],
    ["write_to_file", { TargetFile: "f", CodeContent: "x" }, write("f", "x")],
    ["write_to_file", { TargetFile: "f", CodeContent: "" }, write("f", "")],
    ["replace_file_content", { TargetFile: "f", ...CHUNKS[0], AllowMultiple: true }, edit("f", { ...AB, all: true })],
    ["multi_replace_file_content", { TargetFile: "f", ReplacementChunks: CHUNKS }, edit("f", AB, CD)],
    ["multi_replace_file_content", { TargetFile: "f", ReplacementChunks: JSON.stringify(CHUNKS) }, edit("f", AB, CD)],
    ["view_file", { AbsolutePath: "/f" }, read("/f")],
    ["write_file", { Path: "f", Content: "x" }, write("f", "x")],
    ["write_file", { Path: "f", Content: "x", Append: true }, write("f", "x", "append")],
    ["edit_file", { Path: "f", Target: "a", Replacement: "b" }, edit("f", AB)],
    ["read_file", { Path: "f" }, read("f")],
    ["grep_search", { SearchPath: "d", Query: "k", Includes: ["**/.env", "*.ts"] }, read("d"), read("d/.env")],
    ["read_url_content", { Url: URL }, fetchUrl(URL)],
    ["call_mcp_tool", { ServerName: "s", ToolName: "t", Arguments: { a: 1 } }, mcp("s", "t", { a: 1 })],
    ["delete_file", { Path: "f" }, remove("f")],
    ["delete_file", { Victim: "f" }, mcp(undefined, "delete_file", { Victim: "f" })],
    ["move_file", { Source: "f", Destination: "g" }, move("f", "g")],
    ["sed_file", { TargetFile: "f" }, write("f", "", "sketch")],
    ["notebook_edit", { NotebookPath: "f", Content: "x" }, write("f", "x", "sketch")],
    ["list_dir", { DirectoryPath: "d" }],
  ],
  vscode: [
    ["run_in_terminal", { command: "ls" }, run("ls")],
    ["send_to_terminal", { command: "ls" }, run("ls")],
    ["create_and_run_task", { task: { command: "ls", args: ["-l", "my dir"] } }, run("ls -l 'my dir'")],
    ["create_file", { filePath: "f", content: "x" }, write("f", "x")],
    ["replace_string_in_file", { filePath: "f", oldString: "a", newString: "b" }, edit("f", AB)],
    [
      "multi_replace_string_in_file",
      { replacements: ["f", "g", "f"].map((filePath) => ({ filePath, oldString: "a", newString: "b" })) },
      edit("f", AB, AB),
      edit("g", AB),
    ],
    ["insert_edit_into_file", { filePath: "f", code: "x" }, write("f", "x", "sketch")],
    ["edit_notebook_file", { filePath: "f", newCode: "x" }, write("f", "x", "sketch")],
    ["apply_patch", { input: DELETION }, remove("f")],
    ["read_file", { filePath: "file:///my%20dir/f" }, read("/my dir/f")],
    ["grep_search", { query: "k", includePattern: "**/.env" }, read(".env")],
    ["fetch_webpage", { urls: [URL, `${URL}b`] }, fetchUrl(URL), fetchUrl(`${URL}b`)],
    ["mcp_s_make_t", { a: 1 }, mcp("s", "make_t", { a: 1 })],
    ["memory", { command: "view", path: "/memories" }],
  ],
  "copilot-cli": [
    ["bash", { command: "ls" }, run("ls")],
    ["bash", '{"command":"ls"}', run("ls")],
    ["powershell", { command: "ls" }, run("ls", "powershell")],
    ["write_bash", { shellId: "1", input: "ls{enter}" }, run("ls\n")],
    ["write_powershell", { shellId: "1", input: "ls" }, run("ls", "powershell")],
    ["create", { path: "f", file_text: "x" }, write("f", "x")],
    ["edit", { path: "f", old_str: "a", new_str: "b" }, edit("f", AB)],
    ["str_replace_editor", { command: "create", path: "f", file_text: "x" }, write("f", "x")],
    ["str_replace_editor", { command: "view", path: "f" }, read("f")],
    ["str_replace_editor", { command: "insert", path: "f", new_str: "x" }, write("f", "x", "sketch")],
    ["apply_patch", DELETION, remove("f")],
    ["view", { path: "f" }, read("f")],
    ["web_fetch", { url: URL }, fetchUrl(URL)],
    ["Bash", { command: "ls" }, run("ls")],
    ["Write", { path: "f", file_text: "x" }, write("f", "x")],
    ["Write", { file_path: "f", content: "x" }, write("f", "x")],
    ["Edit", { path: "f", old_str: "a", new_str: "b" }, edit("f", AB)],
    ["Edit", DELETION, remove("f")],
    ["Edit", { input: DELETION }, remove("f")],
    ["Read", { path: "f" }, read("f")],
    ["WebFetch", { url: URL }, fetchUrl(URL)],
  ],
  "claude-code": [
    ["Bash", { command: "ls" }, run("ls")],
    ["PowerShell", { command: "ls" }, run("ls", "powershell")],
    ["Monitor", { command: "ls" }, run("ls")],
    ["Write", { file_path: "~/f", content: "x" }, write("/home/me/f", "x")],
    ["Edit", { file_path: "f", ...STRINGS[0], replace_all: true }, edit("f", { ...AB, all: true })],
    ["Edit", { file_path: "f", old_string: "", new_string: "x" }, write("f", "x")],
    ["MultiEdit", { file_path: "f", edits: STRINGS }, edit("f", AB, CD)],
    ["NotebookEdit", { notebook_path: "f", new_source: "x" }, write("f", "x", "sketch")],
    ["Read", { file_path: "f" }, read("f")],
    ["Grep", { pattern: "k", path: ".env", output_mode: "content" }, read(".env")],
    ["Grep", { pattern: "k", path: ".env" }],
    ["WebFetch", { url: URL }, fetchUrl(URL)],
    ["mcp__my_s__t", { command: "ls" }, mcp("my_s", "t", { command: "ls" })],
    ["TodoWrite", { todos: [{ content: "rm -rf the old build" }] }],
  ],
  cursor: [
    ["Shell", { command: "ls", cwd: "" }, run("ls")],
    ["Write", { file_path: "f", content: "x" }, write("f", "x")],
    ["Write", { path: "f", contents: "x" }, write("f", "x")],
    ["Write", { file_path: "f", ...STRINGS[0] }, edit("f", AB)],
    ["StrReplace", { path: "f", ...STRINGS[0] }, edit("f", AB)],
    ["Delete", { file_path: "f" }, remove("f")],
    ["Read", { file_path: "f" }, read("f")],
    ["MCP:Shell", { command: "ls" }, mcp(undefined, "Shell", { command: "ls" })],
  ],
  codex: [
    ["Bash", { command: "ls" }, run("ls")],
    ["apply_patch", { command: DELETION }, remove("f")],
    ["write_stdin", { chars: "ls\n" }, run("ls\n")],
    ["view_image", { path: "f" }, read("f")],
    ["mcp__s__t", {}, mcp("s", "t", {})],
  ],
  "gemini-cli": [
    ["run_shell_command", { command: "ls" }, run("ls")],
    ["write_file", { file_path: "f", content: "x" }, write("f", "x")],
    ["replace", { file_path: "f", ...STRINGS[0], allow_multiple: true }, edit("f", { ...AB, all: true })],
    ["read_file", { file_path: "f" }, read("f")],
    ["read_many_files", { include: ["f", "/g"] }, read("f"), read("/g")],
    ["web_fetch", { prompt: `Compare ${URL} with "${URL}b"` }, fetchUrl(URL), fetchUrl(`${URL}b`)],
  ],
  windsurf: [
    ["pre_run_command", { command_line: "ls", cwd: null }, run("ls")],
    ["pre_write_code", { file_path: "f", edits: STRINGS }, edit("f", AB, CD)],
    ["pre_write_code", { file_path: "f", edits: [{ old_string: "", new_string: "x" }] }, write("f", "x")],
    ["pre_read_code", { file_path: "f" }, read("f")],
    ["pre_mcp_tool_use", { mcp_server_name: "s", mcp_tool_name: "t", mcp_tool_arguments: {} }, mcp("s", "t", {})],
  ],
};

describe.each(Object.entries(TOOLS))("%s", (host, tools) => {
  test.each(tools.map(([name, args, ...actions]) => [name, args, actions]))("%s %j", (name, args, actions) => {
    const { event } = exchange(host, PAYLOADS[host](name, args));
    expect(event).toMatchObject({ kind: "before-tool", conversation: { host, id: "s1", cwd: CWD } });
    expect(event.call.actions).toEqual(actions);
  });

  test("an unknown tool is judged by its arguments", () => {
    const name = host === "windsurf" ? "pre_new_tool" : "constructor";
    const { event } = exchange(host, PAYLOADS[host](name, { script: "ls" }));
    expect(event.call.actions).toEqual([mcp(undefined, name, { script: "ls" })]);
  });
});

test("Cursor's older events carry the same actions", () => {
  const actionsOf = (fields) => exchange("cursor", { cursor_version: "3.9", ...fields }).event.call.actions;
  expect(actionsOf({ hook_event_name: "beforeShellExecution", command: "ls" })).toEqual([run("ls")]);
  expect(actionsOf({ hook_event_name: "beforeReadFile", file_path: "f" })).toEqual([read("f")]);
  // Here `command` starts the server.
  const call = { hook_event_name: "beforeMCPExecution", tool_name: "t", tool_input: '{"a":1}', command: "npx s" };
  expect(actionsOf(call)).toEqual([mcp(undefined, "t", { a: 1 })]);
});

test("Gemini CLI's MCP context names the server", () => {
  const payload = { ...PAYLOADS["gemini-cli"]("mcp_my_s_t", {}), mcp_context: { server_name: "my_s", tool_name: "t" } };
  expect(exchange("gemini-cli", payload).event.call.actions).toEqual([mcp("my_s", "t", {})]);
});
