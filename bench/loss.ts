// Times verdicts that need git against `git status`, in a repository of 100,000 files.
import { execFileSync } from "node:child_process";
import { mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { judge } from "../src/engine/index.ts";
import { builtInPolicy } from "../src/engine/policy/layers.ts";
import { diskFacts, findPlaces } from "../src/workspace/index.ts";

const FILES = 100_000;
const FILES_PER_FOLDER = 100;
const ROUNDS = 15;
const COMMANDS = [
  ["git reset --hard", "ask"],
  ["git checkout .", "ask"],
  ["git clean -fd", "ask"],
  ["git stash && git reset --hard", "allow"],
  ["git add -A", "allow"],
  ["rm -rf src", "ask"],
  ["rm -rf src/1", "allow"],
] as const;

const home = realpathSync(mkdtempSync(join(tmpdir(), "belay-bench-")));
const cwd = join(home, "shop");
const env = { PATH: process.env.PATH, HOME: home, GIT_CONFIG_NOSYSTEM: "1" };
const git = (...args: string[]): unknown => execFileSync("git", args, { cwd, env, stdio: "ignore" });

function fill(top: string, count: number): void {
  for (let at = 0; at < count; at++) {
    const folder = join(cwd, top, String(Math.floor(at / FILES_PER_FOLDER)));
    if (at % FILES_PER_FOLDER === 0) mkdirSync(folder, { recursive: true });
    writeFileSync(join(folder, `module-${at}.ts`), `export default ${at % FILES_PER_FOLDER};\n`);
  }
}

async function check(command: string, expected: string): Promise<void> {
  const caller = { cwd, env, platform: process.platform };
  const deadline = performance.now() + 60_000;
  const situation = {
    ...caller,
    deadline,
    places: findPlaces(caller, [cwd]),
    facts: diskFacts(caller, deadline),
    policy: builtInPolicy(),
  };
  const { decision, findings } = await judge([{ kind: "run", command, shell: "bash" }], situation);
  if (decision !== expected || findings[0]?.rule === "check.incomplete") throw new Error(`${command}: ${decision}`);
}

/** The median milliseconds of each task. They take turns, so that load on the machine falls on all alike. */
async function medians(tasks: readonly (() => unknown)[]): Promise<number[]> {
  const times = tasks.map((): number[] => []);
  for (let round = 0; round < ROUNDS; round++) {
    for (const [at, task] of tasks.entries()) {
      const start = performance.now();
      await task();
      times[at]?.push(performance.now() - start);
    }
  }
  return times.map((list) => Math.round(list.sort((a, b) => a - b)[ROUNDS >> 1] ?? NaN));
}

try {
  fill("src", FILES);
  writeFileSync(join(cwd, ".gitignore"), "node_modules/\n");
  git("init");
  git("add", ".");
  git("-c", "user.name=Bench", "-c", "user.email=bench@example.com", "-c", "gc.auto=0", "commit", "-m", "Start");
  writeFileSync(join(cwd, "src/0/module-0.ts"), "edited\n");
  writeFileSync(join(cwd, "src/0/draft.ts"), "new\n");

  const [status = NaN, ...verdicts] = await medians([
    () => git("status"),
    ...COMMANDS.map(
      ([command, expected]) =>
        () =>
          check(command, expected),
    ),
  ]);
  const limit = 1.5 * status + 20;
  console.log(`git status: ${status} ms, so the limit is ${limit} ms`);
  console.table(COMMANDS.map(([command], at) => ({ command, ms: verdicts[at], holds: Number(verdicts[at]) <= limit })));

  for (const count of [FILES_PER_FOLDER, FILES]) {
    fill("node_modules", count);
    const [ms] = await medians([() => check("rm -rf node_modules", "allow")]);
    console.log(`rm -rf node_modules, ${count} files in it: ${ms} ms`);
  }
} finally {
  rmSync(home, { recursive: true, force: true });
}
