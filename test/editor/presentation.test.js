import * as fc from "fast-check";
import { describe, expect, test } from "vitest";
import { commandLines } from "../../src/extension/panel/command-lines.ts";
import { diffRows, maskedSides } from "../../src/extension/panel/comparison.ts";
import { messageSchema } from "../../src/extension/panel/messages.ts";
import { requestReview } from "../../src/extension/request-review.ts";
import { describeStatus, hostLines } from "../../src/extension/status.ts";
import { mergeEntries, readEntries } from "../../src/extension/views/events.ts";
import { inert, visible } from "../../src/extension/visible-text.ts";
import { appendEntry } from "../../src/store/audit/append.ts";
import { loadRedactor } from "../../src/store/redact/redactor.ts";
import { makeSandbox } from "../support/sandbox.js";

const callerOf = ({ env, workspace }) => ({ env, cwd: workspace, platform: process.platform });

describe("the status", () => {
  const codex = (state) => [{ host: "codex", state }];
  const protectedState = { requests: [], mode: {}, warnings: [], hooks: codex("installed"), lastCalls: { codex: 1 } };

  test.each([
    ["Protected", {}],
    ["Not set up", { hooks: codex("absent") }],
    ["No call yet", { lastCalls: { cursor: 1 } }],
    ["Switched off", { hooks: codex("disabled") }],
    ["Warning", { hooks: codex("broken") }],
    ["Warning", { warnings: ["A payload could not be read."] }],
    ["Paused", { mode: { pausedUntil: 1 } }],
    ["2 waiting", { requests: [{}, {}], warnings: ["A payload could not be read."] }],
    ["Away, 1 waiting", { mode: { away: {} }, requests: [{}] }],
    ["1 waiting", { mode: { away: {} }, requests: [{ hold: {} }] }],
  ])("is %s for %j", (label, change) => {
    expect(describeStatus({ ...protectedState, ...change }).label).toBe(label);
  });

  test("names each host with its last call", () => {
    const hooks = [...codex("installed"), { host: "cursor", state: "installed" }];
    expect(hostLines({ ...protectedState, hooks })).toMatchObject([
      { name: "Codex", text: expect.stringMatching(/^last call /) },
      { name: "Cursor", text: "set up, never called" },
    ]);
  });
});

describe("text from an agent", () => {
  test("a command keeps every character, and exactly its span is marked", () => {
    const command = fc.string({ unit: fc.constantFrom("a", " ", "\n", "\r", "é", "x".repeat(900)) });
    return fc.assert(
      fc.property(command, fc.nat(40), fc.nat(3000), (text, start, length) => {
        const segments = commandLines(text, [{ start, end: start + length }]).flat();
        const joined = (parts) => parts.map((part) => part.text).join("");
        expect(joined(segments)).toBe(text.replaceAll("\n", ""));
        expect(joined(segments.filter(({ marked }) => marked))).toBe(
          text.slice(start, start + length).replaceAll("\n", ""),
        );
      }),
      { seed: 1 },
    );
  });

  test.each([
    ["rm \u202Egpj.sh", "rm ⟨U+202E⟩gpj.sh"],
    ["ok\u{E0041}\r", "ok⟨U+E0041⟩⟨U+000D⟩"],
    ["a\tb\n👩‍💻 é 日本", "a\tb\n👩‍💻 é 日本"],
  ])("%j is shown as %j", (text, shown) => {
    expect(visible(text)).toBe(shown);
  });

  test("makes no link and no icon in a notification", () => {
    expect(inert("[go](command:belay.pause) $(check)")).not.toMatch(/\]\(|\$\(/);
  });
});

describe("a request's sheet", () => {
  const request = {
    host: "codex",
    title: "git push --force",
    command: "git push --force",
    cwd: "/shop/api",
    roots: ["/shop"],
    hold: { until: 1 },
    findings: [{ rule: "git.force-push", reason: "", detail: "rewrites main", route: [], undo: "none" }],
    undo: { possible: false, why: "There is no undo." },
    grants: [],
  };
  const grants = [{ rule: "git.force-push", label: "origin/main" }];
  const sheet = (change) => requestReview(undefined, { ...request, ...change }).content();

  test("says where the step runs, and that there is no undo", () => {
    expect(sheet()).toMatchObject({
      subtitle: expect.stringMatching(/^In shop\/api · waits until /),
      assurance: { tone: "danger", text: "There is no undo." },
    });
  });

  test("offers only the scopes that the request has", () => {
    expect([{}, { grants }, { grants, conversation: "c" }].map((change) => sheet(change).accept.length)).toEqual([
      1, 2, 3,
    ]);
  });

  test("an answer that the panel could not have sent is refused", () => {
    const accepts = (option) => messageSchema.safeParse({ type: "accept", key: "k", option, leftOut: [] }).success;
    expect([0, -1, 0.5, "0"].map(accepts)).toEqual([true, false, false, false]);
  });
});

describe("a diff", () => {
  test("masks secrets, in the panel and in the editor's own view", async () => {
    using sandbox = makeSandbox({ committed: null });
    const redactor = () => loadRedactor(callerOf(sandbox));
    const file = { load: () => ({ path: "/shop/.env", before: "DB=first-value\n", after: "DB=second-value\n" }) };
    const rows = await diffRows(file, redactor);
    expect(rows).toMatchObject({ added: 1, removed: 1 });
    expect(JSON.stringify([rows, await maskedSides(file, redactor)])).not.toMatch(/first-value|second-value/);
  });

  test("gives the reason when the file cannot be read", async () => {
    const file = { load: () => Promise.reject(new Error("It is locked.")) };
    expect(await diffRows(file)).toMatchObject({ rows: [], remark: "It is locked." });
  });
});

test("activity reads past a busier workspace, and makes one event of a request", async () => {
  using sandbox = makeSandbox({ committed: null });
  const caller = callerOf(sandbox);
  const own = { summary: "rm -rf drafts", workspace: sandbox.workspace, request: "r" };
  await appendEntry(caller, { ...own, kind: "ask", outcome: "pending", rule: "files.x" });
  await appendEntry(caller, { ...own, kind: "loss", outcome: "approved", snapshot: "s" });
  for (let count = 0; count < 8; count++) {
    await appendEntry(caller, { kind: "deny", outcome: "denied", summary: "other", workspace: "/elsewhere" });
  }
  const { entries, hasOlder } = await readEntries(caller, [sandbox.workspace], { limit: 3 });
  expect(hasOlder).toBe(false);
  expect(mergeEntries(entries)).toMatchObject([{ outcome: "approved", rule: "files.x", snapshot: "s" }]);
});
