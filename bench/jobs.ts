// What a manifest adds to a verdict, and what a job adds to a bare git worktree. Run after a build: node bench/jobs.ts
import { dirname, join } from "node:path";
import { cleanUpJob, prepareJob, startJob, waitForJob } from "../src/bridge/index.ts";
import { reviewPatch } from "../src/bridge/patch.ts";
import { checkCommand } from "../src/guard/check.ts";
import { sourcesFor } from "../src/manifest/access.ts";
import { CLI, interleave, makeScratch, median, milliseconds } from "./support.ts";

const FILES = 2000;

using scratch = makeScratch();
const caller = { env: scratch.env, cwd: scratch.workspace, platform: process.platform };
for (let at = 0; at < FILES; at++) scratch.write(`src/${at % 40}/${at}.ts`, `export const value = ${at};\n`);
scratch.git("add", ".");
scratch.git("commit", "-m", "Start");
const idle = { bin: "sh", baseArgs: ["-c", "echo done > note.txt"], hook: "command" };
scratch.write("../.belay/adapters.json", JSON.stringify({ idle }));

async function report(rounds: number, tasks: Readonly<Record<string, () => unknown>>): Promise<void> {
  const times = await interleave(rounds, Object.values(tasks));
  for (const [at, name] of Object.keys(tasks).entries())
    console.log(`${name}: ${milliseconds(median(times[at] ?? []))}`);
}

const command = "git diff --stat HEAD";
await report(300, {
  "Finding that no manifest is in force": () => sourcesFor(caller, "codex"),
  "A verdict with no manifest": () => checkCommand(caller, { command }),
  "A verdict under read-only": () => checkCommand(caller, { command, manifest: "read-only" }),
});

const order = { agent: "idle", mode: "test-fix", task: "Add a note" } as const;
await report(5, {
  "Preparing a job with the longest task": () =>
    prepareJob(caller, { ...order, task: "Find why the test fails, then make it pass. ".repeat(700) }),
  [`git worktree add and remove, ${FILES} files`]() {
    scratch.git("worktree", "add", "--detach", "../bare");
    scratch.git("worktree", "remove", "../bare");
  },
  async "A whole job with an idle worker, reviewed and cleaned up"() {
    const { id } = await prepareJob(caller, order);
    await startJob(caller, id, join(dirname(CLI), "hook.js"));
    await waitForJob(caller, id);
    await reviewPatch(caller, id);
    await cleanUpJob(caller, id);
  },
});
