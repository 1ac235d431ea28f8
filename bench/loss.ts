// Times verdicts that need git against `git status`, in a repository of 100,000 files.
import { judge } from "../src/engine/index.ts";
import { builtInPolicy } from "../src/engine/policy/layers.ts";
import { diskFacts, findPlaces } from "../src/workspace/index.ts";
import { interleave, makeScratch, median } from "./support.ts";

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

using scratch = makeScratch();
const { workspace: cwd, env, git, write } = scratch;

function fill(top: string, count: number): void {
  for (let at = 0; at < count; at++) {
    write(`${top}/${Math.floor(at / FILES_PER_FOLDER)}/module-${at}.ts`, `export default ${at % FILES_PER_FOLDER};\n`);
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

const medians = async (tasks: readonly (() => unknown)[]): Promise<number[]> =>
  (await interleave(ROUNDS, tasks)).map((times) => Math.round(median(times)));

fill("src", FILES);
write(".gitignore", "node_modules/\n");
git("add", ".");
git("commit", "-m", "Start");
write("src/0/module-0.ts", "edited\n");
write("src/0/draft.ts", "new\n");

const checks = COMMANDS.map(
  ([command, expected]) =>
    () =>
      check(command, expected),
);
const [status = NaN, ...verdicts] = await medians([() => git("status"), ...checks]);
const limit = 1.5 * status + 20;
console.log(`git status: ${status} ms, so the limit is ${limit} ms`);
console.table(COMMANDS.map(([command], at) => ({ command, ms: verdicts[at], holds: Number(verdicts[at]) <= limit })));

for (const count of [FILES_PER_FOLDER, FILES]) {
  fill("node_modules", count);
  const [ms] = await medians([() => check("rm -rf node_modules", "allow")]);
  console.log(`rm -rf node_modules, ${count} files in it: ${ms} ms`);
}
