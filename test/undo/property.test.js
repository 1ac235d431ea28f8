import { chmodSync, mkdirSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import * as fc from "fast-check";
import { expect, test } from "vitest";
import { planNewestLoss, takeSnapshot } from "../../src/undo/index.ts";
import { verdictIn } from "../support/verdicts.js";
import { makeWorkspace, soon } from "./support.js";

const RUNS = Number(process.env.BELAY_PROPERTY_RUNS ?? (process.env.BELAY_SLOW_TESTS ? 200 : 25));
const SEED = Number(process.env.BELAY_PROPERTY_SEED ?? 4);

// Every path is made of these names, and no link leads out of its folder, so the commands stay inside the sandbox.
const folderName = fc.constantFrom("src", "src/deep", "my docs", "zoë", ".config");
const fileName = fc.constantFrom("a.txt", "b.py", "it's.md", "-x", "two\nlines", "ü.txt", "c.local", "[1].txt");
const quote = (path) => `'./${path.replaceAll("'", String.raw`'\''`)}'`;

const node = fc.record({
  folder: fc.oneof(fc.constant("."), folderName),
  name: fileName,
  type: fc.constantFrom("file", "file", "file", "link", "folder"),
  state: fc.constantFrom("committed", "edited", "staged", "staged and edited", "new and staged", "untracked"),
  mode: fc.constantFrom(0o644, 0o755, 0o600),
  bytes: fc.uint8Array({ maxLength: 40 }),
});

const tree = fc.uniqueArray(node, { minLength: 4, maxLength: 12, selector: ({ folder, name }) => join(folder, name) });

function plant(box, nodes) {
  const write = (item, suffix) => {
    const path = box.at(join(item.folder, item.name));
    mkdirSync(item.type === "folder" ? path : box.at(item.folder), { recursive: true });
    if (item.type === "link" && !suffix) symlinkSync("missing", path);
    if (item.type !== "file") return;
    writeFileSync(path, Buffer.concat([item.bytes, Buffer.from(suffix ?? "")]));
    chmodSync(path, item.mode);
  };
  const each = (states, suffix) =>
    nodes.filter(({ state }) => states.includes(state)).forEach((item) => write(item, suffix));
  each(["committed", "edited", "staged", "staged and edited"]);
  box.sh(`git init -q; echo '*.local' > .gitignore; echo 0 > base; git add .gitignore base; git commit -qm zero
    git switch -qc spike; echo 1 > base; echo 1 > extra; git add base extra; git commit -qm spike; git switch -q main
    git add -A; git commit -qm one --allow-empty; for n in 2 3; do echo $n > base; git stash -q; done`);
  each(["new and staged"]);
  each(["staged", "staged and edited"], "staged");
  box.git("add", "-A");
  each(["untracked"]);
  each(["edited", "staged and edited"], "edited");
}

const FILE_COMMANDS = [
  ({ path }) => `rm -rf ${path}`,
  ({ folder }) => `rm -rf ${folder}`,
  ({ folder }) => `rm -rf ${folder}/*`,
  ({ folder, file }) => `rm -f ${file}; cd ${folder} && rm -f ./*.txt`,
  () => "rm -rf ./*",
  () => "rm -rf .git",
  ({ folder }) => `find ${folder} -type f -delete`,
  () => "find . -name '*.txt' -exec rm -rf {} +",
  ({ folder }) => `find ${folder} -type l -print0 | xargs -0 rm -f`,
  ({ file }) => `echo gone > ${file}`,
  ({ file }) => `truncate -s 0 ${file}`,
  ({ file }) => `cp ./base ${file}`,
  ({ file }) => `mv -f ./base ${file}`,
];

const GIT_COMMANDS = [
  () => "git reset --hard",
  () => "git reset --hard HEAD~1",
  () => "git reset --hard spike",
  () => "git reset --hard && git clean -fdx",
  () => "git clean -fd",
  ({ folder }) => `git clean -fdx ${folder}`,
  () => "git checkout -- .",
  () => "git checkout -f spike",
  () => "git checkout spike -- .",
  () => "git restore --staged --worktree .",
  ({ folder }) => `git rm -rf ${folder}`,
  () => "git stash drop stash@{1}",
  () => "git stash clear",
  () => "git branch -D spike",
];

function targets(nodes, pick) {
  const choose = (items, fallback) => quote(items[pick % items.length] ?? fallback);
  const pathOf = ({ folder, name }) => join(folder, name);
  return {
    path: choose(nodes.map(pathOf)),
    file: choose(nodes.filter(({ type }) => type === "file").map(pathOf), ".gitignore"),
    folder: choose(
      nodes.map(({ folder }) => folder).filter((folder) => folder !== "."),
      "src",
    ),
  };
}

test.each([
  ["file", FILE_COMMANDS],
  ["git", GIT_COMMANDS],
])("a random tree is the same after a random %s command and an undo", { timeout: 900_000 }, async (_kind, commands) => {
  let undone = 0;
  const property = fc.asyncProperty(tree, fc.constantFrom(...commands), fc.nat(), async (nodes, spell, pick) => {
    using box = makeWorkspace({ committed: null });
    plant(box, nodes);
    const command = spell(targets(nodes, pick));
    const state = () => [box.tree(), box.gitState()];
    const before = state();
    const { atRisk } = await verdictIn(box, command);
    // Nothing is at risk where git can give all of it back.
    fc.pre(atRisk !== undefined);
    const saved = await takeSnapshot(box.scope, atRisk, { title: command, deadline: soon() });
    expect(saved.reason).toBeUndefined();
    box.sh(`(${command}) || true`);
    if (await planNewestLoss(box.scope)) undone += Number(Boolean(await box.undo()));
    expect(state(), command).toEqual(before);
  });
  await fc.assert(property, { seed: SEED, numRuns: RUNS, endOnFailure: true, unbiased: true });
  expect(undone).toBeGreaterThan(RUNS / 2);
});
