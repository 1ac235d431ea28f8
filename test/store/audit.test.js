import { spawnSync } from "node:child_process";
import { appendFileSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { fileURLToPath } from "node:url";
import { describe, expect, test } from "vitest";
import { countAllow, readAllowCounts } from "../../src/store/audit/allows.ts";
import { appendEntry } from "../../src/store/audit/append.ts";
import { headPath, listSegments, logFolder, openLine, sealLine } from "../../src/store/audit/chain.ts";
import { readLog, watchLog } from "../../src/store/audit/read.ts";
import { recordEvent } from "../../src/store/audit/record.ts";
import { verifyLog } from "../../src/store/audit/verify.ts";
import { makeHome, modeOf, startProcess } from "./support.js";

const event = (summary, more) => ({ kind: "ask", outcome: "pending", summary, ...more });
const summaries = async (caller, query) => (await readLog(caller, query)).entries.map(({ summary }) => summary);
const faults = async (caller) => (await verifyLog(caller)).problems.map(({ kind }) => kind);
const SMALL_FILES = { segmentBytes: 600, segments: 1000 };

async function makeLog(count, rotation) {
  const home = makeHome();
  for (let n = 1; n <= count; n++) {
    await appendEntry(home.caller, event(`Step ${n}`, { agent: n % 2 ? "codex" : "cursor" }), rotation);
  }
  const path = listSegments(home.caller)[0].path;
  const rewrite = (change) => writeFileSync(path, change(readFileSync(path, "utf8").split(/(?<=\n)/)).join(""));
  return { ...home, path, rewrite };
}

const finding = { rule: "secret.write", decision: "ask", reason: "Why", detail: "writes", route: [], undo: "review" };

test("an entry is redacted, private, and holds what Why and Show diff need", async () => {
  using home = makeHome({ ".env": "DB_PASSWORD=swordfish\n" });
  const change = { path: "/app/vault.yml", before: "host: old-host\n", after: "host: new-host\n" };
  const findings = [{ ...finding, detail: "uses swordfish", change }];
  const summary = `${"x".repeat(3994)} swordfish`;
  const entry = await recordEvent(home.caller, event(summary, { note: "TOKEN=hunter2", snapshot: "s1", findings }));
  expect((await readLog(home.caller)).entries).toEqual([entry]);
  expect(entry).toMatchObject({ seq: 1, rule: "secret.write", snapshot: "s1", note: "TOKEN=[REDACTED]" });
  expect(entry.findings[0]).toMatchObject({ detail: "uses [REDACTED]", change: { diff: { added: 1, removed: 1 } } });
  const { path } = listSegments(home.caller)[0];
  expect(readFileSync(path, "utf8")).not.toMatch(/sword|hunter2|-host/);
  expect([path, headPath(home.caller), logFolder(home.caller)].map(modeOf)).toEqual([0o600, 0o600, 0o700]);
});

test("reads newest first, in pages and through filters, across files", async () => {
  using log = await makeLog(12, SMALL_FILES);
  const page = await readLog(log.caller, { agent: "codex", limit: 4 });
  expect(page.entries.map(({ seq }) => seq)).toEqual([11, 9, 7, 5]);
  const rest = await readLog(log.caller, { agent: "codex", limit: 2, before: page.next });
  expect([rest.entries.map(({ seq }) => seq), rest.next]).toEqual([[3, 1], undefined]);
  expect(await summaries(log.caller, { text: "sTEP 1" })).toEqual(["Step 12", "Step 11", "Step 10", "Step 1"]);
  expect(await summaries(log.caller, { text: "outcome" })).toEqual([]);
  expect(await summaries(log.caller, { since: new Date(Date.now() + 1000) })).toEqual([]);
});

test("rotation drops the oldest files and the rest verifies", async () => {
  using log = await makeLog(20, { segmentBytes: 600, segments: 2 });
  expect(await verifyLog(log.caller)).toMatchObject({ entries: 5, problems: [] });
  rmSync(log.path);
  expect(await faults(log.caller)).toEqual(["removed"]);
});

describe("verify finds", () => {
  const resealed = (lines, index) => `${sealLine(event("Forged"), openLine(lines[index - 1].trim())).line}\n`;
  test.each([
    ["an edit", "edited", (log) => log.rewrite((lines) => lines.with(2, lines[2].replace("Step", "Stop")))],
    ["an edit with a new hash", "edited", (log) => log.rewrite((lines) => lines.with(2, resealed(lines, 2)))],
    ["a new last entry", "edited", (log) => log.rewrite((lines) => lines.with(4, resealed(lines, 4)))],
    ["a removed entry", "removed", (log) => log.rewrite((lines) => lines.toSpliced(2, 1))],
    ["a removed first entry", "removed", (log) => log.rewrite((lines) => lines.slice(1))],
    ["swapped entries", "reordered", (log) => log.rewrite(([a, b, c, ...rest]) => [a, c, b, ...rest])],
    ["a repeated entry", "reordered", (log) => log.rewrite((lines) => lines.toSpliced(2, 0, lines[1]))],
    ["a cut-off end", "cut-off", (log) => log.rewrite((lines) => lines.slice(0, 3))],
    ["half of the last entry", "cut-off", (log) => log.rewrite((lines) => lines.with(4, lines[4].slice(0, 99)))],
    ["a deleted log", "cut-off", (log) => rmSync(logFolder(log.caller), { recursive: true })],
    ["a deleted head", "head", (log) => rmSync(headPath(log.caller))],
    ["a damaged head", "head", (log) => writeFileSync(headPath(log.caller), "{")],
  ])("%s, and later entries do not cover it up", async (_, kind, tamper) => {
    using log = await makeLog(5);
    expect(await faults(log.caller)).toEqual([]);
    tamper(log);
    expect(await faults(log.caller)).toEqual([kind]);
    await appendEntry(log.caller, event("Later"));
    expect(await faults(log.caller)).toEqual([kind === "cut-off" ? "removed" : kind]);
    expect(await summaries(log.caller, { limit: 1 })).toEqual(["Later"]);
  });
});

test("a write that stopped at any byte loses nothing else", async () => {
  using log = await makeLog(1);
  const [text, head] = [log.path, headPath(log.caller)].map((path) => readFileSync(path));
  const next = Buffer.from(`${sealLine({ time: "", ...event("Née") }, openLine(String(text).trim())).line}\n`);
  for (let length = 0; length <= next.length; length++) {
    writeFileSync(log.path, text);
    writeFileSync(headPath(log.caller), head);
    appendFileSync(log.path, next.subarray(0, length));
    expect(await faults(log.caller)).toEqual([]);
    await appendEntry(log.caller, event("Later"));
    expect(await verifyLog(log.caller)).toMatchObject({ entries: length < next.length - 1 ? 2 : 3, problems: [] });
  }
});

const writer = (body) => `const { appendEntry } = await store("audit/append.ts");
  const add = (summary) => appendEntry(caller, { kind: "ask", outcome: "pending", summary }, ${JSON.stringify(SMALL_FILES)});
  ${body}`;

test("50 processes at once give a complete log and a right count", async () => {
  using home = makeHome();
  const body = (n) => `const { existsSync } = await import("node:fs");
    const { countAllow } = await store("audit/allows.ts");
    console.log("ready");
    while (!existsSync("go")) await new Promise((resolve) => setTimeout(resolve, 50));
    countAllow(caller, "codex");
    await add("${n}");`;
  const writers = Array.from({ length: 50 }, (_, n) => startProcess(home, writer(body(n))));
  await Promise.all(writers.map(({ ready }) => ready));
  writeFileSync(home.file("go"), "");
  await Promise.all(writers.map(({ ended }) => ended));
  expect(new Set(await summaries(home.caller)).size).toBe(50);
  expect(await verifyLog(home.caller)).toMatchObject({ entries: 50, problems: [] });
  expect(readAllowCounts(home.caller)).toMatchObject([{ agent: "codex", count: 50 }]);
}, 180_000);

test("killed writers lose no finished entry and hold nobody up", async () => {
  using home = makeHome();
  let finished = "";
  for (let round = 0; round < 8; round++) {
    const loop = `for (let n = 0; ; n++) console.log((await add("${round}." + n)).summary);`;
    const { child, ready, ended } = startProcess(home, writer(loop));
    child.stdout.on("data", (data) => (finished += data));
    await ready;
    await sleep(round * 3);
    child.kill("SIGKILL");
    await ended;
    expect(await faults(home.caller)).toEqual([]);
  }
  expect(await summaries(home.caller, { limit: Infinity })).toEqual(
    expect.arrayContaining(finished.trim().split("\n")),
  );
});

test("a watcher hears of a new entry", async () => {
  using home = makeHome();
  const { promise, resolve } = Promise.withResolvers();
  const stop = watchLog(home.caller, () => resolve(summaries(home.caller)));
  await appendEntry(home.caller, event("First"));
  expect(await promise.finally(stop)).toEqual(["First"]);
});

describe("belay log", () => {
  const cli = fileURLToPath(new URL("../../dist/cli.js", import.meta.url));
  const run = ({ env, workspace }, ...args) =>
    spawnSync(process.execPath, [cli, "log", ...args], { env, cwd: workspace, encoding: "utf8" });

  test("lists, filters and keeps an agent's text inert", async () => {
    using log = await makeLog(3);
    const more = { kind: "deny", outcome: "denied", workspace: log.workspace, findings: [finding] };
    await recordEvent(log.caller, event("echo \u001b[2J\nforged", more));
    countAllow(log.caller, "codex");
    const { stdout } = run(log, "--workspace", ".", "--since", "1h", "--details");
    expect(stdout).toMatch(/^4 .* deny denied {2}secret\.write {2}echo \\u001b\[2J\\nforged\n/);
    expect(stdout).toMatch(/why: Why\n1 call passed/);
    expect(JSON.parse(run(log, "--agent", "codex", "-n", "1", "--json").stdout)).toMatchObject({
      entries: [{ summary: "Step 3" }],
      next: 3,
      allowed: [{ count: 1 }],
    });
    expect(run(log, "--since", "01/02/2027").status).toBe(2);
  });

  test("--verify exits 1 and names the line", async () => {
    using log = await makeLog(3);
    expect(run(log, "--verify")).toMatchObject({ status: 0, stdout: expect.stringContaining("intact: 3 entries") });
    log.rewrite((lines) => lines.with(1, lines[1].replace("pending", "approved")));
    expect(run(log, "--verify")).toMatchObject({ status: 1, stdout: expect.stringContaining(`${log.path}:2`) });
    expect(JSON.parse(run(log, "--verify", "--json").stdout)).toMatchObject({ ok: false });
  });
});
