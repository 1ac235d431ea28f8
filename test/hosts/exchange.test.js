import * as fc from "fast-check";
import { describe, expect, test } from "vitest";
import { HOST_IDS, PAYLOAD_LIMIT_BYTES } from "../../src/hosts/protocol.ts";
import { readAnswer, shellPayload } from "../../src/hosts/staged.ts";
import { CWD, exchange, PAYLOADS, remove, run } from "./support.js";

const shellCall = (host, command = "ls") => shellPayload(host, { id: "t1", conversation: "s1", cwd: CWD, command });
const printed = (stdout) => ({ stdout, stderr: "", exitCode: 0 });
const flat = (decision, reason = "Why") => `"permissionDecision":"${decision}","permissionDecisionReason":"${reason}"`;
const inner = (...answer) => `"hookSpecificOutput":{"hookEventName":"PreToolUse",${flat(...answer)}}`;
const nested = (...answer) => `{${inner(...answer)}}`;
const both = (decision) => `{${flat(decision)},${inner(decision)}}`;
const DECISION = '{"decision":"deny","reason":"Why"}';
const GRANT = nested("allow", "Approved in Belay.");
const CURSOR = ['{"permission":"allow"}', '{"permission":"deny","user_message":"Why","agent_message":"Why"}'];
const ANSWERS = [
  { kind: "pass" },
  { kind: "approved" },
  { kind: "ask", reason: "Why" },
  { kind: "deny", reason: "Why" },
];

describe("answers", () => {
  test.each([
    ["antigravity", "", "", DECISION, DECISION],
    ["vscode", "", GRANT, nested("ask"), nested("deny")],
    ["copilot-cli", "", "", both("ask"), both("deny")],
    ["claude-code", "", GRANT, nested("ask"), nested("deny")],
    ["cursor", CURSOR[0], CURSOR[0], CURSOR[1], CURSOR[1]],
    ["codex", "", "", nested("deny"), nested("deny")],
    ["gemini-cli", "", "", DECISION, DECISION],
  ])("%s's bytes for pass, approved, ask and deny", (host, ...expected) => {
    expect(ANSWERS.map(exchange(host, shellCall(host)).encode)).toEqual(expected.map(printed));
  });

  test("Windsurf is refused by exit code", () => {
    const refusal = { stdout: "", stderr: "Why", exitCode: 2 };
    expect(ANSWERS.map(exchange("windsurf", shellCall("windsurf")).encode)).toEqual([
      printed(""),
      printed(""),
      refusal,
      refusal,
    ]);
  });

  test("Copilot CLI's own spelling gets only its own form", () => {
    const { encode } = exchange("copilot-cli", PAYLOADS["copilot-cli"]("bash", { command: "ls" }));
    expect(encode(ANSWERS[3])).toEqual(printed(`{${flat("deny")}}`));
  });

  test.each(["bypassPermissions", "auto", "dontAsk", "a new mode"])("an ask is a deny in Claude Code's %s", (mode) => {
    const { encode } = exchange("claude-code", { ...shellCall("claude-code"), permission_mode: mode });
    expect(encode(ANSWERS[2]).stdout).toBe(nested("deny"));
  });

  test.each(["plan", "dontAsk"])("an approval does not override Claude Code's %s", (mode) => {
    expect(exchange("claude-code", { ...shellCall("claude-code"), permission_mode: mode }).encode(ANSWERS[1])).toEqual(
      printed(""),
    );
  });

  test("a refusal always has a reason, without which Codex runs the call", () => {
    expect(exchange("codex", shellCall("codex")).encode({ kind: "deny", reason: " " }).stdout).toBe(
      nested("deny", "Stopped by Belay."),
    );
  });

  test("Antigravity's pass can be spelled out", () => {
    const { encode } = exchange("antigravity", shellCall("antigravity"), { env: { BELAY_ANTIGRAVITY_PASS: "allow" } });
    expect(encode(ANSWERS[0]).stdout).toBe('{"decision":"allow"}');
  });

  test.each(HOST_IDS)("%s reads any reason as a refusal, in ASCII", (host) => {
    const { encode } = exchange(host, shellCall(host));
    const property = fc.property(fc.string({ unit: "binary" }), (reason) => {
      const output = encode({ kind: "deny", reason });
      expect([readAnswer(host, output), output.stdout]).toEqual(["deny", expect.stringMatching(/^[ -~]*$/)]);
    });
    return fc.assert(property, { seed: 1, numRuns: 100 });
  });
});

describe("who called", () => {
  test.each(HOST_IDS)("%s is known by its payload, also through Claude Code's file", (host) => {
    for (const registered of [host, "claude-code"]) {
      expect(exchange(registered, shellCall(host)).event.conversation.host).toBe(host);
    }
  });

  test("VS Code is known through the file that it shares with Copilot CLI", () => {
    expect(exchange("copilot-cli", shellCall("vscode")).event.conversation.host).toBe("vscode");
  });

  test.each([
    ["antigravity", { conversationId: "s1" }, "conversation-start", ""],
    ["antigravity", { conversationId: "s1", executionNum: 0, error: "" }, "stop", "{}"],
    ["antigravity", { ...shellCall("antigravity"), error: "" }, "other", "{}"],
    ["copilot-cli", { sessionId: "s1", source: "new" }, "conversation-start", ""],
    ["copilot-cli", { sessionId: "s1", toolName: "bash", toolResult: {} }, "other", ""],
    ["codex", { hook_event_name: "SessionStart", permission_mode: "default" }, "conversation-start", ""],
    ["cursor", { cursor_version: "3", hook_event_name: "stop" }, "stop", "{}"],
    ["gemini-cli", { ...shellCall("gemini-cli"), hook_event_name: "AfterTool" }, "other", ""],
    ["windsurf", { agent_action_name: "post_write_code" }, "other", ""],
  ])("%s's %j is no call", (host, payload, kind, stdout) => {
    const { event, encode } = exchange(host, payload);
    expect([event.kind, event.conversation.host, encode(ANSWERS[0]).stdout]).toEqual([kind, host, stdout]);
  });
});

describe("folders", () => {
  test("Antigravity's workspace is never the hook's own folder", () => {
    const payload = { ...PAYLOADS.antigravity("run_command", { CommandLine: "ls" }), workspacePaths: [] };
    expect(exchange("antigravity", payload).event.conversation).toMatchObject({ cwd: undefined, roots: [] });
  });

  test("a shell tool's folder moves the call, not the workspace", () => {
    const payload = PAYLOADS["gemini-cli"]("run_shell_command", { command: "ls", dir_path: "src/../lib" });
    expect(exchange("gemini-cli", payload).event.conversation).toMatchObject({ cwd: `${CWD}/lib`, roots: [CWD] });
  });

  test("Cursor on Windows sends a byte order mark and roots such as /c:/", () => {
    const payload = { ...PAYLOADS.cursor("Delete", { file_path: "c:\\shop\\f" }), workspace_roots: ["/c:/shop"] };
    expect(exchange("cursor", `\uFEFF${JSON.stringify(payload)}\r\n`, { platform: "win32" }).event).toMatchObject({
      conversation: { cwd: "C:/shop", roots: ["C:/shop"] },
      call: { actions: [remove("C:/shop/f")] },
    });
  });

  test.each(HOST_IDS)("on Windows, %s's shell has the right dialect", (host) => {
    const { event } = exchange(host, shellCall(host), { platform: "win32" });
    expect(event.call.actions).toEqual([run("ls", host === "claude-code" ? "bash" : "powershell")]);
  });
});

describe.each(HOST_IDS)("bad input from %s", (host) => {
  test.each(["", "not json", "[]", "null", "{}", '{"token": "s3cret'])("%j is unreadable and passes", (text) => {
    const { event, encode } = exchange(host, text);
    expect(event).toEqual({ kind: "unreadable", problem: expect.not.stringContaining("s3cret") });
    expect(readAnswer(host, encode(ANSWERS[0]))).toBe("pass");
  });

  test("a payload past the limit is a call that names the limit", () => {
    const { event } = exchange(host, shellCall(host, "x".repeat(PAYLOAD_LIMIT_BYTES)));
    expect(event).toMatchObject({
      kind: "before-tool",
      conversation: { host },
      call: { pastLimit: expect.stringContaining("16 MiB") },
    });
  });

  test("no value in any one field makes it throw", () => {
    const pathsIn = (value) =>
      typeof value === "object"
        ? Object.keys(value).flatMap((key) => [[key], ...pathsIn(value[key]).map((rest) => [key, ...rest])])
        : [];
    const odd = fc.oneof(
      fc.jsonValue({ maxDepth: 2 }),
      fc.constantFrom(undefined, "file://a/%", "file:///%2F", "~", "\0", "C:"),
    );
    const property = fc.property(fc.tuple(fc.constantFrom(...pathsIn(shellCall(host))), odd), ([path, value]) => {
      const payload = shellCall(host);
      path.slice(0, -1).reduce((parent, key) => parent[key], payload)[path.at(-1)] = value;
      expect(() => ANSWERS.map(exchange(host, payload).encode)).not.toThrow();
    });
    return fc.assert(property, { seed: 1, numRuns: 400 });
  });

  test("an odd folder does not hide the command", () => {
    for (const cwd of ["file://a/%", "file:///%2F", "\0", "..", 7, null]) {
      const payload = shellPayload(host, { id: "t1", conversation: "s1", cwd, command: "ls" });
      expect(exchange(host, payload).event.call?.actions).toEqual([run("ls")]);
    }
  });

  test("an oversized payload with an odd folder does not throw", () => {
    const payload = shellPayload(host, {
      id: "t1",
      conversation: "s1",
      cwd: "file://a/%",
      command: "x".repeat(PAYLOAD_LIMIT_BYTES),
    });
    expect(exchange(host, payload).event.kind).toBe("before-tool");
  });

  test("any command arrives unchanged", () => {
    const property = fc.property(fc.oneof(fc.string({ unit: "binary" }), fc.json()), (command) => {
      expect(exchange(host, shellCall(host, command)).event.call.actions).toEqual([run(command)]);
    });
    return fc.assert(property, { seed: 1, numRuns: 200 });
  });
});
