import { describe, expect, test } from "vitest";
import { planRestore, restore } from "../../src/undo/index.ts";
import { makeWorkspace, treeOf } from "./support.js";

const GC = "git reflog expire --expire=now --all; git gc --quiet --prune=now";
const committed = { "a.txt": "a\n", "lib/b.txt": "b\n", "run.sh": "echo\n", ".gitignore": "dist\n.env\n" };
const commit = (name) => `echo ${name} > ${name}; git add ${name}; git commit -qm ${name}`;

/** Saves, runs the script, undoes it, and then undoes and redoes the undo. */
async function expectRoundTrip(box, script, names, repository) {
  const state = () => [box.tree("dist"), box.gitState()];
  const before = state();
  const id = await box.save(names, repository);
  box.sh(`${script}\n${GC}`);
  const after = state();
  expect(after).not.toEqual(before);
  const undo = await box.undo(id);
  expect(state()).toEqual(before);
  box.git("fsck", "--no-dangling");
  const redo = await box.undo(undo);
  expect(state()).toEqual(after);
  box.sh(GC);
  await box.undo(redo);
  expect(state()).toEqual(before);
  box.git("fsck", "--no-dangling");
}

describe("even after gc, undo brings back", () => {
  test.each(["true", "git update-index --split-index"])(
    "files and the index after reset and clean (%s)",
    async (setup) => {
      using box = makeWorkspace({
        committed,
        unsaved: { ".env": "A=1", "notes/n.md": "n", "dist/x.js": "x", new: "n" },
      });
      box.sh(`echo staged > a.txt; git add a.txt new; echo later >> a.txt; git rm -q lib/b.txt; chmod 700 run.sh
      echo i > intent; git add -N intent; mkdir hollow; ${setup}`);
      const names = ["a.txt", "lib/b.txt", "run.sh", "new", "intent", ".env", "notes", "dist", "hollow"];
      await expectRoundTrip(box, "git reset --hard && git clean -fdx", names, { index: true });
      expect(box.git("show", ":a.txt")).toBe("staged\n");
      expect(box.tree()).not.toHaveProperty("dist");
    },
  );

  test.each([
    ["git stash drop", [0]],
    ["git stash drop stash@{1}", [1]],
    ["git stash clear", [0, 1, 2]],
  ])("the stashes in their order after %s", async (script, places) => {
    using box = makeWorkspace({ committed });
    box.sh("for n in 1 2 3; do echo $n > a.txt; echo $n > new; git stash -u -m work$n; done");
    const refs = places.map((place) => ({ ref: `stash@{${place}}`, tip: box.tip(`stash@{${place}}`) }));
    const list = box.git("stash", "list");
    await box.save([], { refs });
    box.sh(`${script}; git gc --quiet --prune=now`);
    const dropped = box.git("stash", "list");
    const undo = await box.undo();
    expect(box.git("stash", "list")).toBe(list);
    expect(box.git("show", `stash@{${places[0]}}^3:new`)).toBe(`${3 - places[0]}\n`);
    await box.undo(undo);
    expect(box.git("stash", "list")).toBe(dropped);
  });

  test("a deleted branch and an annotated tag", async () => {
    using box = makeWorkspace({ committed });
    box.sh(`git switch -qc spike; ${commit("one")}; ${commit("two")}; git tag -am v v1; git switch -q main`);
    const refs = ["refs/heads/spike", "refs/tags/v1"].map((ref) => ({ ref, tip: box.tip(ref) }));
    await expectRoundTrip(box, "git branch -D spike; git tag -d v1", [], { refs });
  });

  test.each([
    ["refs/heads/main", "true"],
    ["HEAD", "true"],
    ["HEAD", "git switch -q --detach"],
  ])("commits that a reset took from %s (%s)", async (ref, setup) => {
    using box = makeWorkspace({ committed });
    box.sh(`${setup}; ${commit("one")}; ${commit("two")}; echo edit > one`);
    const refs = [{ ref, tip: box.tip("HEAD"), to: box.tip("HEAD~2") }];
    await expectRoundTrip(box, "git reset --hard HEAD~2", ["one", "two"], { index: true, refs });
  });

  test("a merge with its conflicts", async () => {
    using box = makeWorkspace({ committed });
    box.sh(`git switch -qc other; echo o > a.txt; git commit -qam o; git switch -q main; echo m > a.txt
      git commit -qam m; git merge other || echo half solved > a.txt`);
    await expectRoundTrip(box, "git merge --abort", ["a.txt"], { index: true });
    expect(box.tip("MERGE_HEAD")).toBe(box.tip("other"));
  });

  test("staged content in a repository without a commit", async () => {
    using box = makeWorkspace({ committed: null, unsaved: { a: "a" } });
    box.sh("git init -q; git add a; echo b > a");
    await expectRoundTrip(box, "git rm -qf a", ["a"], { index: true });
  });
});

test.each(["true", `git init -q; ${commit("anew")}`])("a deleted .git comes back whole (then: %s)", async (then) => {
  using box = makeWorkspace({ committed });
  box.sh(`git branch side; echo s > a.txt; git stash -q; git gc --quiet; echo t > a.txt; git add a.txt`);
  const before = treeOf(box.at(".git"));
  await box.save([".git"], { index: true });
  box.sh(`rm -rf .git; ${then}`);
  const undo = await box.undo();
  expect(treeOf(box.at(".git"))).toEqual(before);
  await box.undo(undo);
  expect(box.sh("test -e .git && git log --format=%s || true")).toBe(then === "true" ? "" : "anew\n");
});

test("commits made since stay, and only what was staged is staged again", async () => {
  using box = makeWorkspace({ committed });
  box.sh("echo staged > a.txt; git add a.txt; git rm -q lib/b.txt");
  await box.save(["a.txt", "lib/b.txt"], { index: true });
  box.sh(`git reset --hard; ${commit("later")}; ${GC}`);
  await box.undo();
  expect(box.git("status", "--porcelain")).toBe("M  a.txt\nD  lib/b.txt\n");
  expect(box.git("log", "-1", "--format=%s")).toBe("later\n");
});

test("a linked worktree gets its own index back", async () => {
  using box = makeWorkspace({ committed });
  box.sh("git worktree add -q side; cd side; echo staged > a.txt; git add a.txt");
  await box.save(["side/a.txt"], { root: box.at("side"), index: true });
  box.sh(`git -C side reset --hard; ${GC}`);
  await box.undo();
  expect(box.git("-C", "side", "show", ":a.txt") + box.git("show", ":a.txt")).toBe("staged\na\n");
});

test("a branch that moves after the preview is left alone", async () => {
  using box = makeWorkspace({ committed });
  box.sh(commit("one"));
  const id = await box.save([], { refs: [{ ref: "refs/heads/main", tip: box.tip("HEAD") }] });
  box.sh("git reset --hard HEAD~");
  const plan = await planRestore(box.scope, id);
  box.sh(commit("newer"));
  expect((await restore(box.scope, plan)).failures).toMatchObject([{ reason: expect.stringContaining("has moved") }]);
  expect(box.git("log", "-1", "--format=%s")).toBe("newer\n");
});

test("git's lock on the index is respected, and the undo can be repeated", async () => {
  using box = makeWorkspace({ committed });
  box.sh("echo staged > a.txt; git add a.txt");
  const id = await box.save(["a.txt"], { index: true });
  box.sh("git reset --hard; touch .git/index.lock");
  const { failures } = await restore(box.scope, await planRestore(box.scope, id));
  expect(failures).toMatchObject([{ reason: expect.stringContaining("index.lock") }]);
  box.sh("rm .git/index.lock");
  await box.undo();
  expect(box.git("status", "--porcelain")).toBe("M  a.txt\n");
});

test("no program that the repository names is run", async () => {
  using box = makeWorkspace({ committed: { ...committed, ".gitattributes": "* filter=f\n" } });
  box.sh(`git branch side; echo s > a.txt; git stash -q; echo t > a.txt; git add a.txt`);
  const refs = ["refs/heads/side", "stash@{0}"].map((ref) => ({ ref, tip: box.tip(ref) }));
  const id = await box.save(["a.txt"], { index: true, refs });
  box.sh(`git reset --hard; git branch -D side; git stash drop; cd .git/hooks
    printf '#!/bin/sh\ntouch ran' | tee reference-transaction > post-index-change; chmod +x *
    for key in core.fsmonitor filter.f.clean filter.f.smudge; do git config $key 'touch ran'; done`);
  await box.undo(await box.undo(id));
  expect(box.tree()).not.toHaveProperty("ran");
});
