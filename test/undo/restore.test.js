import { execFileSync } from "node:child_process";
import { hash } from "node:crypto";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { readLog } from "../../src/store/audit/read.ts";
import { isUndone, planNewestLoss, planRestore, restore, textsOfStep } from "../../src/undo/index.ts";
import { writeFiles } from "../support/sandbox.js";
import { buildDriver, makeWorkspace, treeOf } from "./support.js";

const withFiles = (unsaved) => makeWorkspace({ committed: null, unsaved });

test("a plan shows what would happen, with both texts, and changes nothing", async () => {
  using box = withFiles({ gone: "g", edited: "old", same: "s", "run.sh": "r", binary: "\0" });
  const id = await box.save(["gone", "edited", "same", "run.sh", "binary", "made"]);
  box.sh("rm gone binary; printf new > edited; chmod 600 run.sh; printf m > made");
  const before = box.tree();
  const plan = await planRestore(box.scope, id);
  const steps = await Promise.all(
    plan.files.map(async (step) => [step.action, await textsOfStep(box.scope, plan, step)]),
  );
  expect(steps).toEqual([
    ["create", "It is not text."],
    ["replace", { path: box.at("edited"), before: "new", after: "old" }],
    ["create", { path: box.at("gone"), after: "g" }],
    ["remove", { path: box.at("made"), before: "m", after: "" }],
    ["mode", "Its content stays as it is."],
  ]);
  expect(box.tree()).toEqual(before);
});

test("chosen files come back alone, and the rest stays on offer", async () => {
  using box = withFiles({ "d/e/a": "a", "d/e/b": "b", "d/c": "c" });
  const before = box.tree();
  const id = await box.save(["d"]);
  box.sh("rm -rf d");
  await box.undo(id, ["d/e/a"]);
  expect([Object.keys(box.tree()), isUndone(box.caller, id)]).toEqual([["d", "d/e", "d/e/a"], false]);
  await box.undo();
  expect([box.tree(), isUndone(box.caller, id)]).toEqual([before, true]);
});

describe("newer work", () => {
  test("stays beside what comes back", async () => {
    using box = withFiles({ "d/a": "a" });
    await box.save(["d"]);
    box.sh("rm -rf d; mkdir d; echo n > d/new");
    await box.undo();
    expect(Object.keys(box.tree())).toEqual(["d", "d/a", "d/new"]);
  });

  test.each([
    "echo newer > a",
    "rm a; mkdir -p a/b; echo newer > a/b/c",
    "rm -r d; echo newer > d",
    "rm -r a d; ln -s x a; ln -s y d",
    "mkdir -p made/deep; echo newer > made/deep/f",
  ])("in the way is saved first, so that the undo can be undone: %s", async (script) => {
    using box = withFiles({ a: "a", "d/f": "f" });
    const before = box.tree();
    const id = await box.save(["a", "d", "made"]);
    box.sh(script);
    const newer = box.tree();
    const undo = await box.undo();
    expect(box.tree()).toEqual(before);
    await box.undo(undo);
    expect([box.tree(), isUndone(box.caller, id)]).toEqual([newer, false]);
  });

  test("that arises after the preview is not removed", async () => {
    using box = withFiles({ a: "a" });
    const id = await box.save(["a", "made"]);
    box.sh("mkdir made; mv a made");
    const plan = await planRestore(box.scope, id);
    box.sh("echo late > made/late");
    await restore(box.scope, plan);
    expect(Object.keys(box.tree())).toEqual(["a", "made", "made/late"]);
  });

  test("that cannot be saved stops the restore", async () => {
    using box = withFiles({ a: "a" });
    const id = await box.save(["a"]);
    box.sh(`echo newer > a; rmdir "${box.store}/writing"; touch "${box.store}/writing"`);
    await expect(box.undo(id)).rejects.toThrow("Nothing was restored");
    expect(box.read("a")).toBe("newer\n");
  });
});

test("each plain undo goes further back, past steps that never ran and other workspaces", async () => {
  using box = withFiles({ a: "1", b: "b", kept: "k" });
  for (const text of ["2", "3"]) {
    await box.save(["a"]);
    writeFileSync(box.at("a"), text);
  }
  await box.save(["kept"]);
  expect(await planNewestLoss({ ...box.scope, workspace: [`${box.workspace}-2`] })).toBeUndefined();
  await box.undo();
  expect(box.read("a")).toBe("2");
  await box.undo();
  expect(box.read("a")).toBe("1");
  expect(await planNewestLoss(box.scope)).toBeUndefined();
});

describe("nothing is written through a link that is put", () => {
  test.each([
    ["at the file", "d/a", "rm d/a; ln -s ~/other/a d/a"],
    ["at the file, as a hard link", "d/a", "rm d/a; ln ~/other/a d/a"],
    ["at a saved folder", "d", "rm -r d; ln -s ~/other d"],
    ["at the temporary name", "d/a", "rm d/a; ln -s ~/other/a d/.belay-restoring"],
  ])("%s", async (_where, name, script) => {
    using box = withFiles({ "d/a": "mine" });
    writeFiles(box.home, { "other/a": "theirs" });
    const [before, other] = [box.tree(), treeOf(join(box.home, "other"))];
    await box.save([name]);
    box.sh(script);
    await box.undo();
    expect([box.tree(), treeOf(join(box.home, "other"))]).toEqual([before, other]);
  });

  test.each(["before", "after"])("above the file, %s the preview", async (when) => {
    using box = withFiles({ "d/e/a": "mine", b: "b" });
    writeFiles(box.home, { "other/e/a": "theirs", "other/e/made": "theirs" });
    const other = treeOf(join(box.home, "other"));
    const id = await box.save(["d/e/a", "d/e/made", "b"]);
    box.sh("rm -r d b");
    const early = await planRestore(box.scope, id);
    box.sh("ln -s ~/other d");
    const { failures } = await restore(box.scope, when === "after" ? early : await planRestore(box.scope, id));
    expect(failures).toEqual([{ path: box.at("d/e/a"), reason: expect.stringContaining("is now a link") }]);
    expect([treeOf(join(box.home, "other")), box.read("b"), isUndone(box.caller, id)]).toEqual([other, "b", false]);
  });
});

test("a damaged copy never replaces a file, and the others come back", async () => {
  using box = withFiles({ a: "one", b: "two" });
  const id = await box.save(["a", "b"]);
  box.sh("printf newer > a; rm b");
  writeFileSync(join(box.store, "blobs", hash("sha256", "one")), "eno");
  const { failures } = await restore(box.scope, await planRestore(box.scope, id));
  expect(failures).toEqual([{ path: box.at("a"), reason: "its saved copy is damaged" }]);
  expect([Object.keys(box.tree()), box.read("a"), box.read("b")]).toEqual([["a", "b"], "newer", "two"]);
  expect((await readLog(box.caller, {})).entries).toMatchObject([{ kind: "restore", outcome: "failed" }]);
});

test("read-only folders are filled without root's rights", () => {
  using box = withFiles({ "shut/d/a": "a" });
  const driver = buildDriver(box.temp);
  const options = { cwd: box.workspace, env: { ...box.env, AS_NOBODY: "1" } };
  const run = (task, value) =>
    JSON.parse(execFileSync(process.execPath, [driver, task, JSON.stringify(value)], options));
  box.sh(`chmod 555 shut shut/d; [ "$(id -u)" != 0 ] || chown -R 65534 "${box.root}"`);
  const before = box.tree();
  const { id } = run("snapshot", box.atRisk(["shut/d"]));
  box.sh("chmod -R u+w shut; rm -r shut/d; chmod 555 shut");
  expect([run("restore", id), box.tree()]).toEqual([[], before]);
  box.sh("chmod -R u+w shut");
});

test("a restore is in the audit log, with the snapshot that undoes it", async () => {
  using box = withFiles({ a: "a" });
  await box.save(["a"], undefined, "rm a");
  box.sh("rm a");
  const snapshot = await box.undo();
  expect((await readLog(box.caller, {})).entries).toMatchObject([
    { kind: "restore", outcome: "done", summary: "Undo of rm a", snapshot, workspace: box.workspace },
  ]);
});
