import { execFileSync } from "node:child_process";
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { afterAll, describe, expect, test } from "vitest";
import { makeSandbox, writeFiles } from "../support/sandbox.js";
import { commands, testVerdicts, verdictIn } from "../support/verdicts.js";
import { commit, gitSandbox } from "./support.js";

describe("what a finding says", () => {
  const sandbox = gitSandbox();
  afterAll(() => sandbox.remove());
  const at = (path) => join(sandbox.workspace, path);
  const idOf = (revision) => sandbox.git("rev-parse", revision).trim();

  test("a reset lists files and lines, and puts them and the index at risk", async () => {
    const { findings, atRisk } = await verdictIn(sandbox, "git undo");
    expect(findings).toMatchObject([
      {
        rule: "git.unsaved-work",
        route: ["git undo"],
        detail: "discards 2 files with uncommitted changes (5 lines): app/[id]/page.tsx, src/cart.ts",
      },
    ]);
    expect(atRisk).toEqual({
      paths: [at("app/[id]/page.tsx"), at("src/cart.ts")],
      repositories: [{ root: sandbox.workspace, index: true, refs: [] }],
      onlyCopy: true,
    });
  });

  test("a clean leaves build output out of the loss", async () => {
    const [{ loss }] = (await verdictIn(sandbox, "git clean -fdx")).findings;
    expect(Object.fromEntries(loss.files.map(({ path, state }) => [path, state]))).toEqual({
      [at(".env")]: "ignored",
      [at("data/dev.sqlite")]: "ignored",
      [at("notes/todo.md")]: "untracked",
      [at("src/draft.ts")]: "untracked",
    });
  });

  test("a branch and a stash are named, with their commits at risk", async () => {
    const { findings, atRisk } = await verdictIn(sandbox, "git branch -D spike; git stash drop 1");
    expect(findings.map(({ detail }) => detail)).toEqual([
      'drops 1 commit only on spike ("Work on spike")',
      'drops stash@{1} ("On topic: older")',
    ]);
    expect(atRisk.repositories[0].refs).toEqual([
      { ref: "refs/heads/spike", tip: idOf("spike") },
      { ref: "stash@{1}", tip: idOf("stash@{1}") },
    ]);
  });

  const authorship = { madeFile: async (path) => !path.includes("page"), madeRef: async () => true };

  test.each(commands`
    git checkout -- src/cart.ts
    git restore src
    git clean -fd notes
    git stash drop
    git branch -D spike
  `)("the conversation may drop its own work by name: %s", async (command) => {
    expect(await verdictIn(sandbox, command, { authorship })).toMatchObject({
      decision: "allow",
      atRisk: { onlyCopy: true },
    });
  });

  test.each(commands`
    git restore src app
    git restore 'src/*.ts'
    cd src && git restore .
    git clean -fd
    git stash clear
    git branch | xargs git branch -D
  `)("but not another's, nor by a sweep: %s", async (command) => {
    expect((await verdictIn(sandbox, command, { authorship })).decision).toBe("ask");
  });

  describe("when git cannot be started", () => {
    const env = { PATH: join(sandbox.root, "nowhere") };

    test.each(commands`
      git status --short
      git log --oneline -5
      git diff HEAD~1 -- src
      git show HEAD:README.md
      git add src/cart.ts README.md
      git commit -am Save
      git push -u origin HEAD
      git pull --rebase
      git fetch
      git branch -vv
      git branch -d merged
      git checkout -b next
      git rebase --abort
      git config user.name
      cd "$(git rev-parse --show-toplevel)" && git ls-files | wc -l
    `)("an everyday command needs none: %s", async (command) => {
      expect(await verdictIn(sandbox, command, { env })).toEqual({ decision: "allow", findings: [] });
    });

    test.each(["git reset --hard", "rm -rf docs"])("the failure never reads as safe: %s", async (command) => {
      expect((await verdictIn(sandbox, command, { env })).findings).toMatchObject([{ rule: "check.incomplete" }]);
    });
  });
});

function conflicted(start) {
  const sandbox = makeSandbox({ committed: { "a.txt": "a\n", "b.txt": "b\n", "c.txt": "c\n" } });
  sandbox.git("switch", "-c", "other");
  commit(sandbox, "Theirs", { "a.txt": "theirs\n", "b.txt": "theirs\n" });
  sandbox.git("switch", "main");
  commit(sandbox, "Ours", { "a.txt": "ours\n" });
  expect(() => sandbox.git(start, "other")).toThrow();
  writeFiles(sandbox.workspace, { "c.txt": "an edit of its own\n" });
  return sandbox;
}

describe("in a merge conflict", () => {
  const sandbox = conflicted("merge");
  testVerdicts(sandbox, {
    ask: ["git checkout --theirs .", "git reset --hard", "git stash; git checkout -f"],
    allow: commands`
      git checkout --theirs a.txt
      git checkout --ours -- a.txt
      git restore --theirs a.txt
      git checkout other -- a.txt
      git diff --name-only --diff-filter=U | xargs git checkout --theirs
      git rm a.txt
      git merge --abort
    `,
  });

  test("the resolution so far is snapshotted", async () => {
    const { atRisk } = await verdictIn(sandbox, "git merge --abort");
    expect(atRisk.paths).toEqual(["a.txt", "b.txt"].map((name) => join(sandbox.workspace, name)));
  });
});

describe("in a rebase, which takes other edits with it", () => {
  testVerdicts(conflicted("rebase"), {
    ask: ["git rebase --abort", "git rebase --skip"],
    allow: ["git rebase --continue"],
  });
});

describe("with submodules, a nested repository and worktrees", () => {
  const sandbox = makeSandbox({ committed: { "README.md": "# Shop\n", ".gitignore": ".env\ntrees/\n" } });
  const { git, workspace, home, temp } = sandbox;
  for (const root of [join(home, "library"), join(workspace, "nested"), join(temp, "trial")]) {
    writeFiles(root, { "lib.txt": "one\n" });
    for (const args of [["init"], ["add", "."], ["commit", "-m", "Start"]]) git("-C", root, ...args);
  }
  for (const name of ["dirty", "tidy"])
    git("-c", "protocol.file.allow=always", "submodule", "add", join(home, "library"), name);
  git("commit", "-m", "Add submodules");
  for (const name of ["edited", "configured", "spotless"]) git("worktree", "add", `trees/${name}`);
  git("worktree", "add", "--detach", "trees/detached");
  git("-C", "trees/detached", "commit", "--allow-empty", "-m", "Adrift");
  writeFiles(workspace, {
    "dirty/lib.txt": "two\n",
    "trees/edited/README.md": "new\n",
    "trees/configured/.env": "A=1\n",
  });
  writeFiles(home, { "library/lib.txt": "three\n" });
  writeFiles(temp, { "trial/lib.txt": "four\n" });
  testVerdicts(sandbox, {
    ask: commands`
      git -C dirty checkout .
      git reset --hard --recurse-submodules
      git -c submodule.recurse checkout -f
      git restore --recurse-submodules dirty
      git submodule foreach git reset --hard
      git submodule --quiet foreach --recursive 'git checkout -- .'
      git submodule update --force
      git submodule deinit -f dirty
      git submodule deinit --all --force
      git rm -f dirty
      rm -rf dirty
      git clean -ffd
      rm -rf nested/.git
      git worktree remove --force trees/edited
      git worktree remove -f edited
      git worktree remove trees/configured
      git worktree remove trees/detached
      git worktree remove -f "$(pick)"
      git -C trees/edited reset --hard
      git -C trees/detached checkout spotless
      git -C ~/library checkout lib.txt
      git -C ~/library rm -f lib.txt
    `,
    allow: commands`
      git reset --hard
      git -C tidy reset --hard
      git submodule update --init --recursive
      git submodule update -f tidy
      git submodule deinit dirty
      git submodule deinit -f tidy
      git submodule foreach git pull
      git rm tidy
      git clean -fd
      git -C nested reset --hard
      git worktree remove trees/edited
      git worktree remove -f trees/spotless
      git -C trees/spotless reset --hard
      git -C trees/detached switch -c keep
      git -C "$TMPDIR/trial" reset --hard
      git -C "$TMPDIR/trial" filter-repo --force
    `,
  });
});

describe("before the first commit", () => {
  const sandbox = makeSandbox({ committed: null, unsaved: { "staged.txt": "one\n", "loose/b.txt": "two\n" } });
  sandbox.git("init");
  sandbox.git("add", "staged.txt");
  testVerdicts(sandbox, {
    ask: ["git reset --hard", "git clean -fd", "git rm -rf .", "rm -rf loose"],
    allow: ["git reset", "git checkout -b next", "git stash clear", "git rm -r --cached .", "git add -A"],
  });
});

test("the remote's own default branch is protected under any name", async () => {
  using sandbox = gitSandbox({ clean: true });
  sandbox.git("remote", "set-head", "origin", "topic");
  expect((await verdictIn(sandbox, "git push --force-with-lease")).findings).toMatchObject([
    { rule: "git.default-branch" },
  ]);
});

test("staging everything asks about a secret that is not ignored", async () => {
  using sandbox = makeSandbox({ unsaved: { "api/.env": "KEY=1\n" } });
  expect((await verdictIn(sandbox, "git add .")).findings).toMatchObject([{ detail: "stages api/.env" }]);
  expect((await verdictIn(sandbox, "git add -u")).decision).toBe("allow");
  expect((await verdictIn(sandbox, "git add . ':!api'")).decision).toBe("allow");
});

test("unusual names, and edits that git is told not to look at, are seen", async () => {
  const names = ['quo"te.txt', "tab\there.txt", "new\nline.txt", "übung.txt", "-dash.txt", "st*r.txt"];
  const files = (text) => Object.fromEntries(names.map((name) => [name, text]));
  using sandbox = makeSandbox({ committed: files("old\n") });
  sandbox.git("update-index", "--assume-unchanged", "--", ...names.slice(0, 3));
  writeFiles(sandbox.workspace, files("new\n"));
  writeFiles(join(sandbox.workspace, "more"), files("new\n"));
  const lost = async (command) =>
    new Set((await verdictIn(sandbox, command)).findings[0].loss.files.map(({ path }) => path));
  const inFolder = (folder, some) => new Set(some.map((name) => join(sandbox.workspace, folder, name)));
  expect(await lost("git stash")).toEqual(inFolder("", names.slice(0, 3)));
  expect(await lost("git checkout .")).toEqual(inFolder("", names));
  expect(await lost("git clean -f 'more/*'")).toEqual(inFolder("more", names));
});

test("a repository's own configuration runs no program", async () => {
  using sandbox = gitSandbox();
  const { git, workspace, root, env } = sandbox;
  const [trap, log] = [join(root, "trap.sh"), join(root, "ran.log")];
  writeFiles(root, { "trap.sh": `#!/bin/sh\necho "$1" >> '${log}'\nexit 1\n`, "ran.log": "" });
  git("init", "inner");
  writeFiles(workspace, { "inner/lib.txt": "one\n", "inner/.gitattributes": "* filter=sub\n" });
  git("-C", "inner", "add", ".");
  git("-C", "inner", "commit", "-m", "Start");
  git("submodule", "add", "./inner", "inner");
  writeFiles(workspace, {
    ".gitattributes": "*.ts filter=one diff=one\n*.md filter=Two\n",
    "inner/lib.txt": "two\n",
    "README.md": "# Shoe\n",
  });
  mkdirSync(join(root, "hooks"));
  for (const hook of ["post-index-change", "reference-transaction"]) {
    writeFileSync(join(root, "hooks", hook), `#!/bin/sh\n'${trap}' hook\n`, { mode: 0o755 });
  }
  writeFiles(workspace, { ".git/more": `[filter "Two"]\nprocess = ${trap} process\n` });
  git("-C", "inner", "config", "filter.sub.clean", `${trap} submodule`);
  git("config", "include.path", "more");
  git("config", "core.hooksPath", join(root, "hooks"));
  const keys = [
    "core.fsmonitor",
    "core.pager",
    "diff.external",
    "diff.one.textconv",
    "filter.one.clean",
    "filter.one.smudge",
  ];
  for (const key of keys) git("config", key, `${trap} ${key}`);
  const ran = () => readFileSync(log, "utf8");

  for (const command of commands`
    git reset --hard --recurse-submodules main
    git clean -ffdx
    git add -A && git stash clear
    git branch -D spike
    rm -rf src docs inner .git
  `) {
    const { findings } = await verdictIn(sandbox, command);
    expect(findings.map(({ rule }) => rule)).not.toContain("check.incomplete");
    expect(findings).not.toEqual([]);
  }
  expect(ran()).toBe("");
  // The traps are live: plain git springs them.
  execFileSync("sh", ["-c", "git -C inner status; git diff src; git status; true"], {
    cwd: workspace,
    env,
    stdio: "ignore",
  });
  expect(ran().split("\n")).toEqual(expect.arrayContaining(["core.fsmonitor", "filter.one.clean", "submodule"]));
});
