import { symlinkSync } from "node:fs";
import { join } from "node:path";
import * as fc from "fast-check";
import { describe, expect, test } from "vitest";
import { READ_ONLY, SAFE, workerManifest } from "../../src/engine/manifest/manifest.ts";
import { parseManifest } from "../../src/manifest/parse.ts";
import { writeFiles } from "../support/sandbox.js";
import { busySandbox, commands, testVerdicts, verdictIn } from "../support/verdicts.js";

const DOCS = {
  capabilities: { tools: ["read_file", "write_file", "run_command", "mcp__tracker__list_*"] },
  permissions: {
    filesystem: { read: ["*"], write: ["docs/"] },
    commands: { allow: ["git", "cat", "cp", "env", "npm test"] },
  },
};
const parsed = (value) => parseManifest(JSON.stringify(value), "acme.manifest.json");
const write = (path) => ({ kind: "write", path, content: { kind: "whole", text: "x" } });

describe("a manifest without a shell", () => {
  const sandbox = busySandbox({ committed: { "package.json": '{"scripts":{"test":"vitest run | cat"}}' } });
  const manifests = [parsed(DOCS).manifest];
  symlinkSync(join(sandbox.workspace, "src"), join(sandbox.workspace, "docs/code"));
  writeFiles(sandbox.home, { "work/shop-old/a.txt": "a" });
  testVerdicts(
    sandbox,
    {
      allow: commands`
        git status
        /usr/bin/git log --format='%h | %s > x'
        cat docs/*.md
        cp README.md docs/copy.md
        npm test`,
      deny: commands`
        git log | cat
        git log > docs/log.txt
        git status && git log
        git status⏎git log
        cat ＄(git ls-files)
        cat "＄HOME"
        GIT_PAGER=x git log
        sh -c 'git status'
        env bash -c 'git status'
        command eval 'git status'
        env touch docs/a
        ./git status
        npm install
        cat ../shop-old/a.txt
        cat papers/thesis.txt
        git -C ../shop-old status
        cp README.md docs/../src/a.md
        cp README.md docs/code/a.md
        git checkout -- src/cart.ts`,
    },
    { manifests },
  );

  test.each([
    [write("docs/new/a.md"), undefined],
    [write("docs-old/a.md"), "manifest.write"],
    [write("docs/code/a.ts"), "manifest.write"],
    [write("Memory/../../x"), "manifest.write"],
    [{ kind: "delete", path: "docs/guide.md" }, "manifest.tool"],
    [{ kind: "move", from: "README.md", to: "docs/a.md" }, "manifest.write"],
    [{ kind: "read", path: "papers/thesis.txt" }, "manifest.read"],
    [{ kind: "fetch", url: "https://example.com" }, "manifest.tool"],
    [{ kind: "mcp", server: "tracker", tool: "list_issues", args: {} }, undefined],
    [{ kind: "mcp", server: "tracker", tool: "close_issue", args: {} }, "manifest.tool"],
    [{ kind: "run", shell: "powershell", command: "git log --format='a|b'" }, undefined],
    [{ kind: "run", shell: "powershell", command: "git log | cat" }, "manifest.shell"],
    [{ kind: "run", shell: "cmd", command: "git log & git log" }, "manifest.shell"],
    [{ kind: "run", shell: "bash", command: `git log ${"x".repeat(2 ** 20)}` }, "manifest.program"],
  ])("call %#", async (action, rule) => {
    expect((await verdictIn(sandbox, [action], { manifests })).findings[0]?.rule).toBe(rule);
  });
});

describe("a manifest that reads one folder", () => {
  const manifest = { ...READ_ONLY, read: ["docs"] };
  const cases = {
    allow: ["rg Guide docs", "cat docs/guide.md"],
    deny: ["rg cart", "grep -rn cart", "cat README.md", "ls ."],
  };
  testVerdicts(busySandbox(), cases, { manifests: [manifest] });
});

describe.each([READ_ONLY, SAFE])("$name", (manifest) => {
  const allow = commands`
    ls
    rg -n cart src
    sed -n 1,20p src/cart.ts
    find src -name '*.ts'
    git diff --stat HEAD`;
  const deny = commands`
    touch a
    echo a > a
    rm -r dist
    node -e 1
    ls ~
    grep -r x /etc
    rg --pre ./x cart
    sed -n '1w a' README.md
    sed -i s/a/b/ README.md
    find . -fprint a
    git -c core.pager=x log
    git grep -Ox cart
    git commit -am x`;
  testVerdicts(busySandbox(), { allow, deny }, { manifests: [manifest] });
});

describe("a write job's worker", () => {
  const sandbox = busySandbox({
    committed: { "package.json": '{"scripts":{"ship":"git push","test":"tsc && vitest"}}' },
  });
  const allow = commands`
    npm test 2>&1 | tail -20
    mkdir -p a/b && echo x > a/b/c && git add -A && git diff --cached
    cd src && ls -la > /dev/null
    f=＄(mktemp) && echo x > "＄f"
    git branch --show-current`;
  const deny = commands`
    git push origin HEAD:refs/heads/x
    git -c alias.p=push p
    npm run ship
    python3 -c "import os; os.system('git commit -m x')"
    git stash
    git branch x
    git config user.name x
    echo x > .git
    echo x > papers/new.txt
    cd .. && touch x
    ln -s ~ h && touch h/x
    node -e "require('fs').writeFileSync('../x', '')"
    touch "＄(cat /dev/urandom)"`;
  testVerdicts(sandbox, { allow, deny }, { manifests: [workerManifest(true, sandbox.temp)] });
});

describe("reading a manifest", () => {
  test("what is not named is denied", () => {
    expect(parsed({ name: "Acme" }).manifest).toMatchObject({
      tools: [],
      read: [],
      write: [],
      programs: [],
      shell: false,
    });
  });

  test("comments, a byte order mark and CRLF change nothing", () => {
    const text = `\uFEFF// Ours\r\n${JSON.stringify(DOCS, undefined, 2).replaceAll("\n", "\r\n")}`;
    expect(parseManifest(text, "acme.manifest.json")).toEqual(parsed(DOCS));
  });

  test.each([
    ["", "is empty"],
    ["{", "not valid JSON"],
    ['{"permissions":{"shell":"yes"}}', "must be true or false"],
    ...["../x", "a/../../x", "/etc", "C:\\x", "~/x"].map((path) => [
      JSON.stringify({ permissions: { filesystem: { write: [path] } } }),
      "inside the project",
    ]),
    ['{"permissions":{"filesystem":{"read":["*.md"]}}}', "not a pattern"],
  ])("%s is read-only", (text, cause) => {
    expect(parseManifest(text, "m")).toEqual({ manifest: READ_ONLY, problem: expect.stringContaining(cause) });
  });

  test("no other JSON grants anything", async () => {
    const grantsNothing = async (value) => {
      expect(parsed(value).manifest).toMatchObject({ write: [], shell: false });
    };
    await fc.assert(fc.asyncProperty(fc.jsonValue(), grantsNothing), { seed: 8, numRuns: 100 });
  });
});
