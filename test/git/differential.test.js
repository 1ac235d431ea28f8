// Runs generated commands for real, each in a copy of one small repository. Every version of every file holds a
// token of its own, so a token that is nowhere afterwards is a loss, and the verdict's snapshot must have held it.
import { spawnSync } from "node:child_process";
import { cpSync, existsSync, lstatSync, readdirSync, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import * as fc from "fast-check";
import { expect, test } from "vitest";
import { makeSandbox, writeFiles } from "../support/sandbox.js";
import { verdictIn } from "../support/verdicts.js";
import { command, edits } from "./differential-cases.js";

const SEED = Number(process.env.BELAY_SEED ?? 3);
const RUNS = Number(process.env.BELAY_RUNS ?? (process.env.BELAY_SLOW_TESTS ? 500 : 100));

let tokenCount = 0;
const token = () => `<token ${++tokenCount}>\n`;
const tokensIn = (text) => text.match(/<token \d+>/g) ?? [];
const withTokens = (...paths) => Object.fromEntries(paths.map((path) => [path, token()]));

function shell({ workspace, env }, text, cwd = workspace) {
  const options = { cwd, env: { ...env, GIT_EDITOR: ":" }, encoding: "utf8", input: "" };
  return spawnSync("bash", ["-c", text], options).stdout ?? "";
}

function makeTemplate() {
  const files = withTokens("a.txt", "b.txt", "src/c.txt", "src/d e.txt", "src/deep/f.txt");
  const sandbox = makeSandbox({ committed: { ...files, ".gitignore": "local.cfg\ndata/\n" } });
  const step = (text, ...paths) => {
    writeFiles(sandbox.workspace, withTokens(...paths));
    shell(sandbox, text);
  };
  step("git init --bare ../remote.git && git remote add origin ../remote.git && git push origin main");
  step("git switch -d && git commit -am Tagged && git tag v1 && git switch main", "b.txt");
  step("git switch -c side && git add -f . && git commit -m Side && git switch main", "a.txt", "side.txt", "local.cfg");
  step("git switch -c work && git commit -am Work", "src/c.txt");
  step("git stash", "b.txt");
  step("git stash -u", "a.txt", "stashed.txt");
  step("cd inner && git init && git add . && git commit -m Inner", "inner/i.txt");
  step("rm -r .git/hooks inner/.git/hooks ../remote.git/hooks", "local.cfg", "data/rows.db");
  return sandbox;
}

function applyEdits(sandbox, list) {
  for (const { path, how } of list) {
    if (how === "delete") rmSync(join(sandbox.workspace, path), { force: true });
    else writeFiles(sandbox.workspace, withTokens(path));
    if (how.startsWith("stage")) shell(sandbox, `git add '${path}'`);
    if (how === "stage-and-write") writeFiles(sandbox.workspace, withTokens(path));
    if (how === "hide") shell(sandbox, `git update-index --assume-unchanged '${path}'`);
  }
}

function tokensInGit(sandbox, gitDir, roots) {
  const git = `git --git-dir='${gitDir}'`;
  return tokensIn(shell(sandbox, `${git} rev-list --objects --no-object-names ${roots} | ${git} cat-file --batch`));
}

/** Reflogs do not count as a place where work is kept, apart from the list of stashes. */
function tokensAt(sandbox, path, roots = "--all --indexed-objects") {
  const stats = lstatSync(path, { throwIfNoEntry: false });
  if (!stats?.isDirectory()) return stats ? tokensIn(readFileSync(path, "utf8")) : [];
  if (!existsSync(join(path, "HEAD")))
    return readdirSync(path).flatMap((name) => tokensAt(sandbox, join(path, name), roots));
  return tokensInGit(sandbox, path, `${roots} $(cut -d' ' -f2 '${path}/logs/refs/stash')`);
}

function tokensInSnapshot(sandbox, { paths = [], repositories = [] } = {}) {
  const inGit = repositories.flatMap(({ root, index, refs }) => {
    const roots = [index ? "--indexed-objects" : "", ...refs.map(({ tip }) => tip)].join(" ");
    return tokensInGit(sandbox, join(root, ".git"), roots);
  });
  return new Set([...paths.flatMap((path) => tokensAt(sandbox, path)), ...inGit]);
}

/** Staging again or amending replaces an earlier version of a file with a later one, which is no loss. */
const STAGES = /git (?:add|commit|stash)/;

async function compare(template, list, text) {
  using sandbox = makeSandbox({ committed: null });
  const top = join(sandbox.home, "work");
  cpSync(join(template.home, "work"), top, { recursive: true });
  applyEdits(sandbox, list);
  const before = new Set(tokensAt(sandbox, top, STAGES.test(text) ? "--all" : undefined));
  const verdict = await verdictIn(sandbox, text);
  const saved = tokensInSnapshot(sandbox, verdict.atRisk);
  const replaced = new Set(text.includes("--amend") ? tokensIn(shell(sandbox, "git show work side v1")) : []);
  shell(sandbox, text);
  const lost = before.difference(new Set(tokensAt(sandbox, top))).difference(replaced);
  return { verdict, lost, unforeseen: lost.difference(saved) };
}

test("nothing is lost that the verdict did not put at risk", { timeout: 1_200_000 }, async () => {
  using template = makeTemplate();
  const faults = [];
  const tally = { cases: RUNS, lostSomething: 0, askedInVain: 0 };
  for (const [list, text] of await fc.sample(fc.tuple(edits, command), { seed: SEED, numRuns: RUNS })) {
    const { verdict, lost, unforeseen } = await compare(template, list, text);
    const failure = verdict.findings.find(({ rule }) => rule === "check.incomplete")?.detail;
    const state = list.map(({ path, how }) => `${how} ${path}`).join(", ");
    if (failure ?? unforeseen.size > 0)
      faults.push(`${text} | after ${state} | ${failure ?? [...unforeseen].join("")}`);
    if (lost.size > 0) tally.lostSomething++;
    else if (verdict.decision !== "allow") tally.askedInVain++;
  }
  console.info(tally);
  expect(faults).toEqual([]);
  expect(tally.lostSomething).toBeGreaterThan(RUNS / 4);
  expect(tally.askedInVain).toBeLessThan(RUNS / 4);
});
