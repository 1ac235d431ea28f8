import { spawnSync } from "node:child_process";
import { chmodSync, existsSync, readdirSync, readFileSync, readlinkSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { listBackups } from "../../src/store/backups.ts";
import { applyChanges, planChange, planRestore } from "../../src/store/changes.ts";
import { makeHome, modeOf } from "./support.js";

const read = (path) => readFileSync(path, "utf8");
const plan = (home, texts) => Object.entries(texts).map(([name, text]) => planChange(home.file(name), () => text));

test("creates, changes and removes, and a restore brings back bytes and modes", async () => {
  const original = "\uFEFFa = 1\r\n";
  using home = makeHome({ "a.toml": original, "old.sh": "exit\n" });
  chmodSync(home.file("a.toml"), 0o666);
  const changes = plan(home, { "a.toml": "a = 2", "old.sh": undefined, "new/b.json": "{}" });
  const backup = await applyChanges(home.caller, "Sync", changes);
  expect([read(home.file("a.toml")), read(home.file("new/b.json"))]).toEqual(["a = 2", "{}"]);
  expect([modeOf(home.file("a.toml")), modeOf(home.file("new/b.json"))]).toEqual([0o666, 0o600]);
  expect(existsSync(home.file("old.sh"))).toBe(false);
  expect(modeOf(join(home.belay, "backups", `${backup.id}.json`))).toBe(0o600);

  writeFileSync(home.file("a.toml"), "a = 3");
  const restore = planRestore(home.caller, backup.id);
  expect(restore.map(({ editedSince }) => editedSince)).toEqual([true, false, false]);
  await applyChanges(home.caller, "Restore", restore);
  expect([read(home.file("a.toml")), read(home.file("old.sh"))]).toEqual([original, "exit\n"]);
  expect([modeOf(home.file("old.sh")), existsSync(home.file("new/b.json"))]).toEqual([0o755, false]);
  expect(listBackups(home.caller).map(({ label, files }) => [label, files[0].text])).toEqual([
    ["Restore", "a = 3"],
    ["Sync", original],
  ]);
});

test("a change that changes nothing is no change", async () => {
  using home = makeHome({ a: "same" });
  expect(planChange(home.file("a"), (text) => text)).toBeUndefined();
  expect(await applyChanges(home.caller, "Nothing", [])).toBeUndefined();
  expect(existsSync(home.belay)).toBe(false);
});

test("writes through links, also one that leads nowhere yet", async () => {
  using home = makeHome({ "dotfiles/a": "1" });
  for (const name of ["a", "b"]) symlinkSync(`dotfiles/${name}`, home.file(name));
  await applyChanges(home.caller, "Sync", plan(home, { a: "2", b: "3" }));
  expect(["a", "b"].map((name) => readlinkSync(home.file(name)))).toEqual(["dotfiles/a", "dotfiles/b"]);
  expect(["a", "b"].map((name) => read(home.file(`dotfiles/${name}`)))).toEqual(["2", "3"]);
  await expect(applyChanges(home.caller, "Sync", plan(home, { a: "4", "dotfiles/a": "5" }))).rejects.toThrow(
    "one file",
  );
});

test("a file that changed after the plan stops everything", async () => {
  using home = makeHome({ a: "1", b: "1" });
  const changes = plan(home, { a: "2", b: "2" });
  writeFileSync(home.file("b"), "theirs");
  await expect(applyChanges(home.caller, "Sync", changes)).rejects.toThrow(`${home.file("b")} has changed`);
  expect([read(home.file("a")), read(home.file("b"))]).toEqual(["1", "theirs"]);
});

test("when one write fails the others are put back", async () => {
  using home = makeHome({ a: "1", gone: "2" });
  const changes = plan(home, { a: "new", gone: undefined, "x/y/made": "new", "a/impossible": "new" });
  await expect(applyChanges(home.caller, "Sync", changes)).rejects.toThrow("No file was changed.");
  expect(readdirSync(home.workspace).map((name) => [name, read(home.file(name))])).toEqual([
    ["a", "1"],
    ["gone", "2"],
  ]);
});

test("a write that the disk cuts short leaves the old file", () => {
  using home = makeHome({ a: "old" });
  const module = JSON.stringify(new URL("../../src/store/private-files.ts", import.meta.url));
  const code = `process.on("SIGXFSZ", () => {}); (await import(${module})).replaceFile("a", "x".repeat(1e5), {})`;
  const args = ["-c", 'ulimit -f 8; exec "$@"', "sh", process.execPath, "--input-type=module", "-e", code];
  expect(spawnSync("sh", args, { cwd: home.workspace, env: home.env, encoding: "utf8" }).stderr).toContain("EFBIG");
  expect(read(home.file("a"))).toBe("old");
});

test("refuses what it could not write back unharmed", async () => {
  using home = makeHome({ utf16: Buffer.from("\uFEFF{}", "utf16le"), "folder/a": "", locked: "1" });
  chmodSync(home.file("locked"), 0o444);
  expect(() => plan(home, { utf16: "" })).toThrow("not UTF-8");
  expect(() => plan(home, { folder: "" })).toThrow("not a regular file");
  await expect(applyChanges(home.caller, "Sync", plan(home, { locked: "2" }))).rejects.toThrow("read-only");
  expect(() => planRestore(home.caller, "../trust")).toThrow("no backup");
});
