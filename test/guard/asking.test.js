import { existsSync, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { decide } from "../../src/guard/decide.ts";
import { readHealth } from "../../src/guard/health.ts";
import { readMode } from "../../src/guard/mode.ts";
import { DEMO_CONVERSATION, PROBE_CONVERSATION } from "../../src/guard/staged.ts";
import { HOST_IDS } from "../../src/hosts/protocol.ts";
import { readAllowCounts } from "../../src/store/audit/allows.ts";
import { writeFiles } from "../support/sandbox.js";
import { eventually, guarded, HOOK, launch, writeTool } from "./support.js";

const APPROVE = { kind: "approve" };

test("an everyday call gets no opinion, is counted, and shows the host as calling", async () => {
  const box = guarded();
  expect(await box.call("git status && ls")).toEqual({ kind: "pass", stdout: "", stderr: "", exitCode: 0 });
  expect(readAllowCounts(box.caller)).toMatchObject([{ agent: "claude-code", count: 1 }]);
  expect(Object.keys(readHealth(box.caller).lastCalls)).toEqual(["claude-code"]);
  expect(await box.story()).toEqual([]);
});

test("a deny is never held, and says why, what to do instead and not to go round", async () => {
  const box = guarded();
  box.openWindow();
  const answers = await Promise.all(HOST_IDS.map((host) => box.call("rm -rf ~", { host })));
  for (const { kind, stdout, stderr } of answers) {
    expect(kind).toBe("deny");
    expect(stdout + stderr).toMatch(/home folder.*Instead: .*Do not try/s);
  }
  expect(box.requests()).toEqual([]);
});

describe("with a window open", () => {
  test("the call is held, and approval lets it run behind a snapshot", async () => {
    const box = guarded();
    box.openWindow();
    const answer = box.call("ls && rm -rf notes", { reason: "Tidy up" });
    const request = await box.held();
    const [{ span, loss }] = request.findings;
    expect(request).toMatchObject({ reason: "Tidy up", undo: { possible: true } });
    expect(request.command.slice(span.start, span.end)).toBe("rm -rf notes");
    expect(loss.files.map(({ path }) => path.split("/").at(-1)).sort()).toEqual(["ideas.md", "todo.md"]);
    await decide(box.caller, request.id, APPROVE);
    expect((await answer).kind).toBe("approved");
    expect(await box.story()).toEqual(["ask pending", "decision approved", "loss approved"]);

    rmSync(join(box.workspace, "notes"), { recursive: true });
    await box.belay(["undo", "--yes"]);
    expect(readFileSync(join(box.workspace, "notes/todo.md"), "utf8")).toBe("- pay\n");
  });

  test("a write shows its diff without secrets, and a denial's note reaches the agent", async () => {
    const box = guarded();
    const secret = "s3cr3t-value-for-the-test";
    box.openWindow();
    const write = writeTool("AGENTS.md", `Be brief.\nUse ${secret}\n`);
    const answer = box.call("", { ...write, env: { SHOP_TOKEN: secret } });
    const request = await box.held();
    expect(request).toMatchObject({ title: "Write AGENTS.md", undo: { possible: true } });
    expect(request.findings[0].diff.hunks[0].lines.at(-1)).toMatchObject({ kind: "added", text: "Use [REDACTED]" });
    expect(JSON.stringify(request)).not.toContain(secret);
    await decide(box.caller, request.id, { kind: "deny", note: "Leave the rules alone" });
    expect(await answer).toMatchObject({ kind: "deny", stdout: expect.stringContaining("Leave the rules alone") });
    expect(box.requests()).toEqual([]);
  });

  test("an approval does not cover files that came after it was shown", async () => {
    const box = guarded();
    box.openWindow();
    const answer = box.call("rm -rf notes");
    const first = await box.held();
    writeFiles(box.workspace, { "notes/new.md": "- more\n" });
    await decide(box.caller, first.id, APPROVE);
    const second = await box.held(({ id }) => id !== first.id);
    expect(second).toMatchObject({ changed: true, findings: [{ loss: { fileCount: 3 } }] });
    await decide(box.caller, second.id, { kind: "deny" });
    expect((await answer).kind).toBe("deny");
  });

  test("an unanswered ask is refused and queued, begins away mode, and does not pass on a retry", async () => {
    const box = guarded();
    box.openWindow();
    const answer = await box.call("rm -rf notes", { mode: "default", env: { BELAY_HOLD_SECONDS: "1" } });
    expect(answer).toMatchObject({ kind: "deny", stdout: expect.stringContaining("Go on with other work") });
    expect(readMode(box.caller).away.cause).toBe("unanswered");
    expect((await box.call("rm -rf notes")).kind).toBe("deny");
    expect(box.requests()).toEqual([expect.objectContaining({ hold: undefined, unanswered: true })]);
  });

  test("closing the window refuses and queues the call", async () => {
    const box = guarded();
    const close = box.openWindow();
    const answer = box.call("rm -rf notes", { mode: "default" });
    const { id } = await box.held();
    close();
    expect((await answer).kind).toBe("deny");
    expect(box.requests()).toEqual([expect.objectContaining({ id, hold: undefined })]);
    expect(readMode(box.caller).away).toBeUndefined();
  });

  test("a hook that its host kills has answered nothing, and leaves its request queued", async () => {
    const box = guarded();
    box.openWindow();
    const answer = box.call("rm -rf notes");
    const { id } = await box.held();
    answer.child.kill("SIGKILL");
    expect(await answer).toMatchObject({ stdout: "", exitCode: null });
    expect(box.requests()).toEqual([expect.objectContaining({ id, hold: undefined })]);
  });

  test("a hook whose shell the host kills stops waiting, so that no approval is spent on it", async () => {
    const box = guarded();
    box.openWindow();
    const args = ["-c", '"$0" "$1" claude-code; true', process.execPath, HOOK];
    const shell = launch("sh", args, { input: box.payload("rm -rf notes"), env: box.env });
    const { id } = await box.held();
    shell.child.kill("SIGKILL");
    await shell;
    await decide(box.caller, id, APPROVE);
    expect((await box.call("rm -rf notes")).kind).toBe("approved");
  });

  test("several agents and windows each get their own request and answer", async () => {
    const box = guarded();
    const [tree, other, unwatched] = ["tree", "other", "unwatched"].map((name) => join(box.home, "work", name));
    box.git("worktree", "add", tree);
    for (const folder of [tree, other, unwatched]) writeFiles(folder, { "notes/a.md": "a\n" });
    box.openWindow();
    box.openWindow(other);
    const answers = [
      box.call("rm -rf notes", { conversation: "one" }),
      box.call("rm -rf notes", { conversation: "two" }),
      box.call("rm -rf notes", { conversation: "three", host: "codex", cwd: tree }),
      box.call("rm -rf notes", { conversation: "four", host: "gemini-cli", cwd: other }),
    ];
    await eventually(() => expect(box.requests()).toHaveLength(4));
    const seenIn = (folder) => box.requests([folder]).map(({ conversation }) => conversation);
    expect(new Set(seenIn(box.workspace))).toEqual(new Set(["one", "two", "three"]));
    expect(seenIn(other)).toEqual(["four"]);
    for (const { id, conversation } of box.requests()) {
      await decide(box.caller, id, ["one", "four"].includes(conversation) ? APPROVE : { kind: "deny" });
    }
    expect((await Promise.all(answers)).map(({ kind }) => kind)).toEqual(["approved", "deny", "deny", "pass"]);
    expect((await box.call("rm -rf notes", { conversation: "five", cwd: unwatched })).kind).toBe("deny");
  });

  test("a call that fires twice, at once or in turn, is asked and logged once", async () => {
    const box = guarded();
    box.openWindow();
    const payload = box.payload("rm -rf notes");
    const answers = [box.send(payload), box.send(payload, { host: "vscode" })];
    await decide(box.caller, (await box.held()).id, APPROVE);
    await Promise.all(answers);
    answers.push(box.send(payload));
    expect((await Promise.all(answers)).map(({ kind }) => kind)).toEqual(["approved", "approved", "approved"]);
    expect(await box.story()).toEqual(["ask pending", "decision approved", "loss approved"]);
  });

  test("the demo is held even in a pause, and leaves nothing behind", async () => {
    const box = guarded({ policy: { level: "relaxed" } });
    await box.belay(["pause", "5"]);
    box.openWindow();
    const answer = box.call("rm -rf notes", { conversation: DEMO_CONVERSATION });
    const request = await box.held();
    expect(request).toMatchObject({ demo: true, grants: [] });
    await decide(box.caller, request.id, APPROVE);
    expect((await answer).kind).toBe("approved");
    expect(await box.story()).toEqual(["mode done"]);
    expect(readHealth(box.caller).lastCalls).toEqual({});
    expect(existsSync(join(box.home, ".belay/undo"))).toBe(false);
  });

  test("the doctor's probe is judged, but neither held nor stored", async () => {
    const box = guarded();
    box.openWindow();
    expect((await box.call("rm -rf notes", { conversation: PROBE_CONVERSATION })).kind).toBe("deny");
    expect([box.requests(), await box.story(), readHealth(box.caller).lastCalls]).toEqual([[], [], {}]);
  });
});

describe("with no window", () => {
  test("a host that prompts gets an ask, after the snapshot", async () => {
    const box = guarded();
    const { kind, stdout } = await box.call("rm -rf notes", { mode: "default" });
    const [entry] = await box.entries();
    expect([kind, entry.outcome, box.requests()]).toEqual(["ask", "delegated", []]);
    expect(stdout).toContain(`belay undo ${entry.snapshot}`);
  });

  test("a queued request lets the identical action through, once", async () => {
    const box = guarded();
    await box.call("rm -rf notes");
    expect((await box.call("rm -rf notes")).kind).toBe("deny");
    const [request, ...others] = box.requests();
    expect(others).toEqual([]);
    await decide(box.caller, request.id, APPROVE);
    await expect(decide(box.caller, request.id, { kind: "deny" })).rejects.toThrow("not pending");
    expect((await box.call("rm -fr notes")).kind).toBe("deny");
    expect((await box.call("rm -rf notes")).kind).toBe("approved");
    expect((await box.call("rm -rf notes")).kind).toBe("deny");
  });

  test("a host that retries under one id also gets through only once", async () => {
    const box = guarded();
    const payload = box.payload("rm -rf notes");
    await box.send(payload);
    await decide(box.caller, box.requests()[0].id, APPROVE);
    expect([(await box.send(payload)).kind, (await box.send(payload)).kind]).toEqual(["approved", "deny"]);
  });

  test("a file that changed between two calls of one id is saved again", async () => {
    const box = guarded();
    const payload = box.payload("rm notes/todo.md");
    await box.send(payload);
    await box.send(payload);
    writeFiles(box.workspace, { "notes/todo.md": "- pay twice\n" });
    await box.send(payload);
    expect(await box.story()).toEqual(["loss allowed", "loss allowed"]);
  });

  test("a queued approval is void once more would be lost", async () => {
    const box = guarded();
    await box.call("rm -rf notes");
    await decide(box.caller, box.requests()[0].id, APPROVE);
    writeFiles(box.workspace, { "notes/new.md": "- more\n" });
    expect(await box.call("rm -rf notes")).toMatchObject({ kind: "deny", stdout: expect.stringContaining("changed") });
    expect(box.requests()).toMatchObject([{ changed: true }]);
  });
});

describe("the workspace", () => {
  const homeFiles = { "Documents/thesis.txt": "Chapter one\n" };

  test("stays where the conversation began", async () => {
    const box = guarded({ homeFiles });
    const documents = join(box.home, "Documents");
    await box.call("ls");
    expect((await box.call("rm thesis.txt", { cwd: documents })).stdout).toContain("fs.outside-workspace");
    expect((await box.call("rm thesis.txt", { cwd: documents, conversation: "there" })).kind).toBe("pass");
  });

  test("is never the home folder, from which only a repository can become one", async () => {
    const box = guarded({ homeFiles });
    const env = { CLAUDE_PROJECT_DIR: box.home };
    expect((await box.call("rm Documents/thesis.txt", { cwd: box.home, env })).kind).toBe("deny");
    expect((await box.call("rm thesis.txt", { cwd: join(box.home, "Documents"), env })).kind).toBe("deny");
    expect((await box.call("rm notes/todo.md", { env })).kind).toBe("pass");
  });

  test("is not taken from the hook's own folder when the host names none", async () => {
    const box = guarded();
    expect((await box.call("ls", { cwd: undefined })).kind).toBe("pass");
    expect((await box.call("rm -rf docs", { cwd: undefined })).stdout).toContain("fs.unknown-target");
  });

  test("gets its checkpoint at the start, so that the conversation may drop what it made itself", async () => {
    const box = guarded();
    await box.call("", { tool: { hook_event_name: "SessionStart" } });
    writeFiles(box.workspace, { "scratch/try.js": "1\n" });
    expect((await box.call("rm -rf scratch")).kind).toBe("pass");
    expect((await box.call("rm -rf notes")).kind).toBe("deny");
  });
});
