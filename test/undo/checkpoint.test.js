import { randomBytes } from "node:crypto";
import { utimesSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { takeCheckpoint } from "../../src/undo/checkpoint.ts";
import {
  isUndone,
  listSnapshots,
  planConversationUndo,
  planNewestLoss,
  restore,
  takeSnapshot,
} from "../../src/undo/index.ts";
import { authorshipOf, checkpointDue, conversationPath, keepCheckpoints } from "../../src/undo/schedule.ts";
import { writeFiles } from "../support/sandbox.js";
import { buildDriver, makeWorkspace, soon } from "./support.js";

const conversation = "talk";
const committed = { "a.txt": "a\n", "lib/b.txt": "b\n", "lib/c.txt": "c\n", ".gitignore": "dist\n.env\n" };
const call = (box, hookProgram = "") => keepCheckpoints(box.scope, { conversation, deadline: soon(), hookProgram });
const checkpoint = (box, previous) =>
  takeCheckpoint(box.scope, { title: "", conversation, deadline: soon(), previous });
const undoConversation = async (box) => restore(box.scope, await planConversationUndo(box.scope, conversation));

describe("files that an opaque program removed", () => {
  test.each([committed, null])("come back from the first checkpoint", async (files) => {
    using box = makeWorkspace({ committed: files, unsaved: { "notes/n.md": "n", ".env": "A=1", "run.sh": "r" } });
    box.sh("mkdir inner; cd inner; git init -q; echo x > x");
    const before = box.tree("inner/.git");
    await call(box);
    box.sh("rm -r notes .env run.sh inner/x; echo mine > newer");
    await box.undo();
    expect(box.tree("inner/.git", "newer")).toEqual(before);
    expect([box.read("newer"), await planNewestLoss(box.scope)]).toEqual(["mine\n", undefined]);
  });

  test("come back from a later one, which another process takes", async () => {
    using box = makeWorkspace({ committed });
    await call(box);
    expect(checkpointDue(box.caller, conversation)).toBeUndefined();
    box.sh("echo draft > draft");
    utimesSync(conversationPath(box.caller, conversation), 0, Date.now() / 1000 - 1);
    await call(box, buildDriver(box.temp));
    expect(checkpointDue(box.caller, conversation)).toBeUndefined();
    const counts = () => [...listSnapshots(box.caller)].map(({ files }) => files);
    await expect.poll(counts, { timeout: 20_000 }).toEqual([1, 0]);
    // No call follows this file, and it is saved all the same.
    box.sh("echo last > last");
    await expect.poll(counts, { timeout: 50_000 }).toEqual([2, 1, 0]);
    box.sh("rm draft last");
    await checkpoint(box);
    await box.undo();
    expect(box.read("draft") + box.read("last")).toBe("draft\nlast\n");
  }, 90_000);

  test("do not include one that was renamed", async () => {
    using box = makeWorkspace({ committed, unsaved: { old: "x" } });
    await call(box);
    box.sh("mv old new");
    await checkpoint(box);
    expect(await planNewestLoss(box.scope)).toBeUndefined();
  });
});

test("a checkpoint restored by its id gives back edits and committed files, and removes nothing", async () => {
  using box = makeWorkspace({ committed, unsaved: { "a.txt": "edit" } });
  const before = box.tree();
  const { id } = await checkpoint(box);
  box.sh("echo ruined > a.txt; rm -r lib; echo mine > newer");
  await box.undo(id);
  expect([box.tree("newer"), box.read("newer")]).toEqual([before, "mine\n"]);
});

test("calls that arrive together share one first checkpoint, and an unchanged workspace adds none", async () => {
  using box = makeWorkspace({ committed });
  await Promise.all([call(box), call(box), call(box)]);
  const [first] = listSnapshots(box.caller);
  await checkpoint(box, first);
  expect([...listSnapshots(box.caller)]).toEqual([first]);
});

describe("undoing a conversation", () => {
  test.each([
    "echo x >> a.txt; echo y > lib/b.txt; rm notes/n.md; mkdir -p new/deep; echo z > new/deep/z; chmod +x lib/c.txt",
    "mkdir new; echo z > new/z; git rm -q lib/b.txt; git add -A; git commit -qm agent; echo more > new/z",
    "git switch -qc feature; git add -A; git commit -qm agent; git branch -qD side",
    "git stash clear; git reset -q --hard; git clean -qfdx",
    "rm -r lib; ln -s notes lib; mv notes/n.md moved.md; echo back > gone.txt",
    "git checkout -qf --detach side",
    "mkdir hollow/full; echo x > hollow/full/x; echo y > empty/y",
  ])("puts files, index and branches back after: %s", async (script) => {
    const unsaved = { "notes/n.md": "n", ".env": "A=1" };
    using box = makeWorkspace({ committed: { ...committed, "gone.txt": "g" }, unsaved });
    box.sh(`git branch side; echo s > a.txt; git stash -q; echo staged > a.txt; git add a.txt; echo edit >> a.txt
      rm gone.txt; mkdir hollow empty`);
    const state = () => [box.tree(), box.gitState().replace(/.*feature\n/, "")];
    const before = state();
    await call(box);
    box.sh(script);
    const after = state();
    const { failures, undo } = await undoConversation(box);
    expect([failures, state()]).toEqual([[], before]);
    expect(await planNewestLoss(box.scope)).toBeUndefined();
    await box.undo(undo);
    expect(state()).toEqual(after);
  });

  test("works without git, and counts the conversation's losses as undone", async () => {
    using box = makeWorkspace({ committed: null, unsaved: { a: "a", "d/b": "b" } });
    const before = box.tree();
    await call(box);
    const { id } = await takeSnapshot(box.scope, box.atRisk(["a"]), { title: "", conversation, deadline: soon() });
    box.sh("rm a; echo x > d/b; echo y > new; git init -q; git add .; git commit -qm all");
    await undoConversation(box);
    expect([box.tree(), isUndone(box.caller, id)]).toEqual([before, true]);
  });

  test("leaves build output and what was too large to hold", async () => {
    using box = makeWorkspace({ committed, unsaved: { "data/big": randomBytes(300_000), "dist/x.js": "x" } });
    writeFiles(box.home, { ".belay/undo.json": '{ "checkpointMegabytes": 1 }' });
    await call(box);
    box.sh("echo y > dist/y.js; echo more >> data/big");
    const expected = box.tree();
    box.sh("echo n > data/new");
    await undoConversation(box);
    expect(box.tree()).toEqual(expected);
  });

  test("converts line endings as git does, and names a file that needs a filter", async () => {
    const attributes = "*.bat text eol=crlf\n*.bin filter=lfs\n";
    using box = makeWorkspace({ committed: { ".gitattributes": attributes, "a.bat": "a\r\n", "b.bin": "b" } });
    await call(box);
    box.sh("echo x | tee a.bat > b.bin");
    const { failures } = await undoConversation(box);
    expect(failures).toEqual([{ path: box.at("b.bin"), reason: expect.stringContaining("lfs filter") }]);
    expect([box.read("a.bat"), box.read("b.bin")]).toEqual(["a\r\n", "x\n"]);
  });

  test("removes no committed file when the history is gone", async () => {
    using box = makeWorkspace({ committed, unsaved: { draft: "d" } });
    const before = box.tree();
    await call(box);
    box.sh("rm -rf .git draft");
    expect((await undoConversation(box)).failures).toMatchObject([
      { reason: expect.stringContaining("history is gone") },
    ]);
    expect(box.tree()).toEqual(before);
  });
});

describe("what the conversation made", () => {
  test("files", async () => {
    using box = makeWorkspace({ committed, unsaved: { "notes/n.md": "n", "a.txt": "edit", moved: "m" } });
    writeFiles(box.home, { "papers/thesis": "t" });
    await call(box);
    box.sh(`mkdir scratch swept taken; echo s > scratch/s; echo e > lib/b.txt; echo e >> a.txt; echo n > notes/new
      mv moved swept; mv ~/papers taken`);
    const authorship = authorshipOf(box.scope, conversation);
    const own = ["scratch", "lib/b.txt", "notes/new"];
    const others = ["a.txt", "notes", "swept", "taken", ".git", ".", "../other"];
    const answers = await Promise.all([...own, ...others].map((name) => authorship.madeFile(box.at(name))));
    expect([...own, ...others].filter((_name, at) => answers[at])).toEqual(own);
    expect(await authorshipOf(box.scope, "unknown").madeFile(box.at("scratch"))).toBe(false);
  });

  test("branches and stashes", async () => {
    using box = makeWorkspace({ committed });
    box.sh("git switch -qc old; git commit -q --allow-empty -m old; git switch -q main; echo 1 > a.txt; git stash -q");
    box.sh("echo person > a.txt");
    await call(box);
    box.sh(`echo own > lib/b.txt; git stash -q -- lib; git stash -q; git branch -m old renamed
      git switch -qc own; echo x > x; git add x; git commit -qm x`);
    const authorship = authorshipOf(box.scope, conversation);
    const refs = ["refs/heads/own", "stash@{1}", "stash@{0}", "stash@{2}", "refs/heads/renamed", "refs/heads/main"];
    const answers = await Promise.all(refs.map((ref) => authorship.madeRef(box.workspace, ref, box.tip(ref))));
    expect(refs.filter((_ref, at) => answers[at])).toEqual(["refs/heads/own", "stash@{1}"]);
  });
});
