import { spawn } from "node:child_process";
import { once } from "node:events";
import { chmodSync, cpSync, existsSync, mkdirSync, readdirSync, readFileSync, rmSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import * as fc from "fast-check";
import { expect, test } from "vitest";
import {
  listBackups,
  listConflicts,
  planRollback,
  planSettling,
  planUpdate,
  recover,
} from "../../src/plugins/index.ts";
import { readRecord } from "../../src/plugins/records.ts";
import { mergeTexts } from "../../src/plugins/update/merge.ts";
import { flaggedFiles } from "../../src/scan/model.ts";
import { scanFolder } from "../../src/scan/scan.ts";
import { sha256 } from "../../src/store/hash.ts";
import { CLI, INSTALLED, OUTPUT, project, STYLE, treeOf, under } from "./support.js";

const crlf = (text) => text.replaceAll("\n", "\r\n");
const plan = (box, files) => planUpdate(box.site, { source: box.source(under(".agents", files)) });
const rollBack = async (box, options = {}) => (await planRollback(box.site, options)).apply();
async function update(box, files) {
  const { steps, apply } = await plan(box, files);
  await apply();
  return Object.fromEntries(steps.map(({ file, type }) => [file, type]));
}
const agKitManifest = (files) =>
  JSON.stringify({
    schemaVersion: 1,
    toolkitVersion: "2026.3.4",
    lastRunId: "20260304-050607-089",
    files: Object.fromEntries(Object.entries(files).map(([path, text]) => [path, sha256(text)])),
  });

test("from the CLI: build, verify, install, edit, update with a conflict, and roll back to the same bytes", () => {
  const box = project();
  const original = treeOf(box.at(".agents"));
  const belay = (...args) => box.belay("plugin", ...args);
  for (const args of [["build"], ["verify"], ["install", OUTPUT, "--yes"]])
    expect(belay(...args)).toMatchObject({ status: 0, stderr: "" });
  box.write({ [`${INSTALLED}/rules/style.md`]: STYLE.replace("tabs", "two spaces") });
  const edited = treeOf(box.at(INSTALLED));
  box.write({
    ".agents/rules/style.md": STYLE.replace("tabs", "four spaces"),
    ".agents/agent/tester.md": "Test more.\n",
  });
  expect(belay("verify")).toMatchObject({ status: 1, stdout: expect.stringContaining("is stale") });
  belay("build");

  expect(belay("update")).toMatchObject({ status: 1, stdout: expect.stringContaining("+Test more.") });
  expect(treeOf(box.at(INSTALLED))).toEqual(edited);
  const updated = belay("update", "--yes", "--json");
  const { conflicts, report } = JSON.parse(updated.stdout);
  expect(updated.status).toBe(1);
  expect(readFileSync(conflicts[0].incoming, "utf8")).toContain("four spaces");
  expect(JSON.parse(readFileSync(report, "utf8"))).toMatchObject({
    summary: { actions: 2, conflicts: 1 },
    conflicts: [{ file: "rules/style.md" }],
  });
  expect([box.read(`${INSTALLED}/rules/style.md`), box.read(`${INSTALLED}/agents/tester.md`)]).toEqual([
    STYLE.replace("tabs", "two spaces"),
    "Test more.\n",
  ]);
  expect(belay("update", "--yes")).toMatchObject({ status: 1, stdout: expect.stringContaining("1 conflict") });

  expect(belay("rollback", "--yes")).toMatchObject({
    status: 0,
    stdout: expect.stringContaining("MCP backups are separate"),
  });
  expect(treeOf(box.at(INSTALLED))).toEqual(edited);
  expect(belay("rollback", "--yes").status).toBe(0);
  box.git("restore", ".agents");
  expect(treeOf(box.at(".agents"))).toEqual({ ...original, plugins: {} });
  expect(box.git("status", "--short")).toBe("");
});

test("decides each file by AG Kit's manifest, and finds a base in git", async () => {
  const base = {
    same: "1\n",
    plain: "1\n",
    "old/gone": "1\n",
    edited: "1\n",
    clash: "1\n",
    dropped: "1\n",
    deleted: "1\n",
    missed: "1\n",
    windows: "1\n2\n",
    merged: STYLE,
  };
  const box = project(under(".agents", { ...base, ".ag-kit/manifest.json": `\uFEFF${agKitManifest(base)}` }));
  const mine = { edited: "mine\n", clash: "mine\n", dropped: "mine\n", own: "mine\n", both: "mine\n" };
  box.write(
    under(".agents", {
      ...mine,
      windows: "1\r\n2\r\n",
      same: "\uFEFF1\r\n",
      merged: crlf(STYLE.replace("tabs", "spaces")),
    }),
  );
  for (const name of ["deleted", "missed"]) box.erase(`.agents/${name}`);
  const changed = {
    plain: "2\n",
    clash: "2\n",
    missed: "2\n",
    both: "2\n",
    added: "2\n",
    windows: "1\n3\n",
    merged: `${STYLE}More.\n`,
  };
  expect(await update(box, { same: "1\n", edited: "1\n", deleted: "1\n", ...changed })).toEqual({
    added: "add",
    plain: "update",
    windows: "update",
    merged: "merge",
    "old/gone": "delete",
    ...Object.fromEntries(["edited", "deleted", "own"].map((name) => [name, "preserved"])),
    ...Object.fromEntries(["clash", "dropped", "missed", "both"].map((name) => [name, "conflict"])),
  });
  const expected = {
    ...mine,
    plain: "2\n",
    windows: "1\r\n3\r\n",
    merged: crlf(`${STYLE.replace("tabs", "spaces")}More.\n`),
  };
  for (const [name, text] of Object.entries(expected)) expect(box.read(`.agents/${name}`)).toBe(text);
  expect(["old", "deleted", "missed"].filter((name) => existsSync(box.at(`.agents/${name}`)))).toEqual([]);
});

test("a conflict stays one until it is settled", async () => {
  const box = project({});
  await update(box, { a: STYLE, b: "1\n" });
  box.write(under(".agents", { a: STYLE.replace("tabs", "mine"), b: "mine\n" }));
  const next = { a: STYLE.replace("tabs", "theirs"), b: "2\n" };
  await update(box, next);
  expect(await update(box, { ...next, c: "" })).toEqual({ a: "conflict", b: "conflict", c: "add" });
  const [a, b] = await listConflicts(box.site);
  await (await planSettling(box.site, a, "keep")).apply();
  await (await planSettling(box.site, b, "take")).apply();
  expect([await listConflicts(box.site), box.read(".agents/b")]).toEqual([[], "2\n"]);
  expect(await update(box, { ...next, a: `${next.a}More.\n` })).toEqual({ a: "merge", c: "delete" });
  expect(box.read(".agents/a")).toBe(`${STYLE.replace("tabs", "mine")}More.\n`);
});

test("a conflict that AG Kit reported once and then hid is still open", async () => {
  const conflicts = [
    { file: "a", reason: "", currentHash: sha256("mine"), incomingHash: sha256("fix"), oldHash: sha256("old") },
  ];
  const report = { ".ag-kit/reports/update-20260304-050607-089.json": JSON.stringify({ conflicts }) };
  const box = project(under(".agents", { a: "mine", ".ag-kit/manifest.json": agKitManifest({ a: "fix" }), ...report }));
  expect(await update(box, { a: "fix" })).toEqual({ a: "conflict" });
});

test("with a manifest that is not valid, nothing is replaced", async () => {
  const box = project(under(".agents", { a: "1", ".ag-kit/manifest.json": agKitManifest({ a: "1", "../x": "1" }) }));
  expect(await update(box, { a: "2" })).toEqual({ a: "conflict" });
});

test("never writes through a link, over a folder or beside a name in another case", async () => {
  const box = project(under(".agents", { "folder/own": "1", Case: "1" }));
  const outside = box.source({ file: "outside" });
  symlinkSync(join(outside, "file"), box.at(".agents/file"));
  symlinkSync(outside, box.at(".agents/rules"));
  const steps = await update(box, { file: "2", "rules/new": "2", folder: "2", case: "2" });
  expect(steps).toMatchObject({ file: "conflict", "rules/new": "conflict", folder: "conflict", case: "conflict" });
  box.erase(".agents/.ag-kit");
  symlinkSync(outside, box.at(".agents/.ag-kit"));
  await expect(update(box, { other: "2" })).rejects.toThrow(/is a link/);
  expect(treeOf(outside)).toEqual({ file: [expect.any(Number), "outside"] });
});

test("the scan raises nothing about what an update has shown", async () => {
  const hooks = (command) => JSON.stringify({ g: { Stop: [{ command }] } });
  const box = project({});
  const flagged = async () => flaggedFiles(await scanFolder(box.caller, box.workspace)).map(({ name }) => name);
  await update(box, { "hooks.json": hooks("echo one"), "memory/MEMORY.md": "A fact.\n" });
  expect(await flagged()).toEqual([".agents/memory/MEMORY.md"]);
  box.write({ ".agents/hooks.json": hooks("echo two") });
  expect(await flagged()).toContain(".agents/hooks.json");
});

test("an edit after the plan stops the update", async () => {
  const box = project({});
  await update(box, { a: "1" });
  const { apply } = await plan(box, { a: "2" });
  box.write({ ".agents/a": "mine" });
  await expect(apply()).rejects.toThrow(/changed since this was planned/);
  expect([box.read(".agents/a"), listBackups(box.site).length]).toEqual(["mine", 1]);
});

test("rollback is exact, goes further back each time, can be taken back, and refuses a damaged backup", async () => {
  const box = project(under(".agents", { own: "mine" }));
  chmodSync(box.at(".agents/own"), 0o600);
  mkdirSync(box.at(".agents/empty"));
  symlinkSync("nowhere", box.at(".agents/link"));
  const states = [];
  for (const text of ["1", "2", "3"]) {
    states.push(treeOf(box.at(".agents")));
    await update(box, { a: text });
  }
  const latest = treeOf(box.at(".agents"));
  const taken = [];
  for (const state of states.reverse()) {
    taken.push(await rollBack(box));
    expect(treeOf(box.at(".agents"))).toEqual(state);
  }
  await expect(rollBack(box)).rejects.toThrow(/nothing to roll back/);
  await rollBack(box, { id: taken[0].backup });
  expect(treeOf(box.at(".agents"))).toEqual(latest);
  box.write({ [`.ag-kit-backups/${taken[0].restored}/.agents/a`]: "planted" });
  await expect(rollBack(box)).rejects.toThrow(/is damaged:\n {2}a is changed/);
});

test("restores AG Kit's own backup, and prunes only Belay's", async () => {
  const theirs = under(".ag-kit-backups/20260304-050607-089", {
    ".agents/a": "old",
    "backup.json": '{"schemaVersion":1,"createdAt":"2026-03-04"}',
  });
  const box = project({ ...theirs, ".agents/a": "new" });
  await rollBack(box);
  expect(box.read(".agents/a")).toBe("old");
  for (let at = 0; at < 21; at++) await update(box, { b: `${at}` });
  const labels = listBackups(box.site).map(({ belay }) => belay?.label.split(" ")[0]);
  expect(labels).toEqual([...Array(20).fill("Update"), "Roll", undefined]);
});

test("edits on lines far apart always merge, whatever the line endings", async () => {
  const place = fc.integer({ min: 0, max: 8 });
  const property = fc.property(place, place, fc.string(), fc.boolean(), (first, second, text, onWindows) => {
    const base = Array.from({ length: 20 }, (_, at) => `line ${at}\n`);
    const [ours, theirs] = [base.with(first, `${text}\n`), base.with(second + 11, "")];
    const saved = (lines) => (onWindows ? crlf(lines.join("")) : lines.join(""));
    expect(mergeTexts(saved(ours), base.join(""), theirs.join(""))).toEqual({
      text: saved(ours.with(second + 11, "")),
    });
  });
  await fc.assert(property, { seed: 9, numRuns: 100 });
});

test("an update killed at each of its writes leaves the old tree or the new one", { timeout: 300_000 }, async () => {
  const box = project({});
  await update(box, { a: "1", gone: "1" });
  const source = box.source(under(".agents", { a: "2", added: "2" }));
  const saved = join(box.root, "saved");
  cpSync(box.home, saved, { recursive: true });
  const old = treeOf(box.at(".agents"));
  const outcomes = [];
  for (let at = 1; outcomes.at(-1) !== "finished"; at++) {
    rmSync(box.home, { recursive: true });
    cpSync(saved, box.home, { recursive: true });
    const args = ["--require", join(import.meta.dirname, "kill-at.cjs"), CLI, "plugin", "update", source, "--yes"];
    const child = spawn(process.execPath, args, {
      cwd: box.workspace,
      env: { ...box.env, KILL_AT: at },
      stdio: "ignore",
    });
    const [code] = await once(child, "exit");
    const wasGone = !existsSync(box.at(".agents"));
    if (wasGone) expect(box.belay("plugin", "list").stderr).toContain("was cut off");
    // This spares each round the second that a dead holder's lock is honoured for.
    rmSync(join(box.home, ".belay/plugins/journal.json.lock"), { recursive: true, force: true });
    await recover(box.caller);
    const isNew = box.read(".agents/a") === "2";
    const [newest, ...earlier] = listBackups(box.site);
    expect(treeOf(isNew ? join(newest.path, ".agents") : box.at(".agents"))).toEqual(old);
    expect(readdirSync(box.at(".agents")).sort()).toEqual([".ag-kit", "a", isNew ? "added" : "gone"]);
    expect([earlier.length, readRecord(box.site).files.a]).toEqual(isNew ? [1, sha256("2")] : [0, sha256("1")]);
    outcomes.push(code === 0 ? "finished" : wasGone ? "between" : isNew ? "new" : "old");
  }
  expect([...new Set(outcomes)]).toEqual(["old", "between", "new", "finished"]);
});
