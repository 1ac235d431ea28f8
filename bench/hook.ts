// The installed hook as a whole process, side by side with cc-safety-net.
import { randomUUID } from "node:crypto";
import { readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { CLI, interleave, makeScratch, median, milliseconds, PEER, quantile } from "./support.ts";

const EVERYDAY = [
  "git status --short",
  "ls -la src",
  "npm test 2>&1 | tail -20",
  'grep -rn "total" src | head',
  "cat package.json",
  'git add src/cart.ts && git commit -m "Round the total"',
  "cd src && wc -l *.ts",
  "git log --oneline -5",
];
/** A desktop session has about this many variables, and they travel with every call. */
const VARIABLES = 50;
const MEMORY_CALLS = Number(process.env.BELAY_BENCH_CALLS ?? 100_000);

using scratch = makeScratch();
const { env, home, workspace } = scratch;
for (let at = 0; at < VARIABLES; at++) env[`SESSION_SETTING_${at}`] = `/usr/share/some-program/${at}`;
scratch.write("package.json", '{ "scripts": { "test": "vitest run" } }');
scratch.write("src/cart.ts", "export const total = 0;\n");
scratch.git("add", ".");
scratch.git("commit", "-m", "Start");
scratch.write("src/draft.ts", "export {};\n");

const belay = (...args: string[]): string => scratch.run(process.execPath, [CLI, ...args]);
belay("install", "claude-code", "--yes");
const settings = JSON.parse(readFileSync(join(home, ".claude/settings.json"), "utf8"));
const hook: string = settings.hooks.PreToolUse[0].hooks[0].command;
const peer = `exec '${process.execPath}' '${PEER}/bin/cc-safety-net.js' hook --coding-cli`;

const payload = (tool_name: string, tool_input: object): string =>
  JSON.stringify({
    session_id: "5f0c3b1e-8d52-4f6a-9c17-2b7e4a90d3c8",
    transcript_path: join(home, ".claude/projects/shop/5f0c3b1e-8d52-4f6a-9c17-2b7e4a90d3c8.jsonl"),
    cwd: workspace,
    permission_mode: "bypassPermissions",
    hook_event_name: "PreToolUse",
    tool_name,
    tool_input,
    tool_use_id: randomUUID(),
  });
const running = (command: string): string => payload("Bash", { command, description: "Look at the project" });

function inTurn(shell: string, command: string, inputs: readonly (() => string)[], more = {}): () => void {
  let turn = 0;
  return () => {
    const said = scratch.run(shell, ["-c", command], {
      input: inputs[turn++ % inputs.length]?.(),
      env: { ...env, ...more },
    });
    if (said !== "") throw new Error(`A harmless call was stopped: ${said}`);
  };
}

function report(name: string, times: readonly number[] = [], peerTimes?: readonly number[]): void {
  const ratio = peerTimes ? `, ${(median(peerTimes) / median(times)).toFixed(1)} times faster than the peer` : "";
  console.log(`${name}: median ${milliseconds(median(times))}, p99 ${milliseconds(quantile(times, 0.99))}${ratio}`);
}

const everyday = EVERYDAY.map((command) => () => running(command));

/** Started from Node, even an empty shell costs milliseconds, which is Node's time and not the hook's. */
function startedByShell(commands: readonly string[], rounds: number): number[][] {
  const loop = `while IFS= read -r line; do for command; do
    start=$EPOCHREALTIME; /bin/sh -c "$command" <<<"$line"; echo $start $EPOCHREALTIME; done; done`;
  const input = Array.from({ length: rounds }, (_, at) => `${everyday[at % everyday.length]?.()}\n`).join("");
  const spans = scratch
    .run("/bin/bash", ["-c", loop, "bash", ...commands], { input })
    .trim()
    .split("\n");
  const times = spans.map((span) => span.split(" ").map(Number)).map(([start = 0, end = 0]) => (end - start) * 1000);
  return commands.map((_, which) => times.filter((_, at) => at % commands.length === which));
}

async function withService(): Promise<void> {
  belay("service", "start");
  const tasks = [peer, hook, hook, "read -r payload; :"].map((command, at) =>
    inTurn(at === 2 ? "/bin/bash" : "/bin/sh", command, everyday),
  );
  await interleave(20, tasks);
  const [peerTimes, underSh, underBash, bare] = await interleave(100, tasks);
  report("cc-safety-net", peerTimes);
  report("Service up, started by sh (Claude Code)", underSh, peerTimes);
  report("Service up, started by bash (Codex, Gemini, Copilot)", underBash, peerTimes);
  report("A shell that only reads the payload", bare);

  const [peerAlone, hookAlone, bareAlone] = startedByShell([peer, hook, "read -r payload; :"], 100);
  report("Timed from a shell: cc-safety-net", peerAlone);
  report("Timed from a shell: service up", hookAlone, peerAlone);
  report("Timed from a shell: a shell that only reads the payload", bareAlone);

  const file = (name: string): string => join(workspace, name);
  const others: Record<string, () => string> = {
    Read: () => payload("Read", { file_path: file("src/cart.ts") }),
    Edit: () => payload("Edit", { file_path: file("src/cart.ts"), old_string: "0", new_string: "1" }),
    "Write of 50 KB": () => payload("Write", { file_path: file("src/new.ts"), content: "const a = 1;\n".repeat(4000) }),
    "rm of one unsaved file, with its snapshot": () => running("rm src/draft.ts"),
  };
  for (const kilobytes of [10, 100, 1000]) {
    const lines = Array.from({ length: kilobytes * 25 }, (_, at) => `echo "step ${at}" | grep -c step >/dev/null`);
    others[`Command of ${kilobytes} KB`] = () =>
      running(
        lines
          .join("\n")
          .slice(0, kilobytes * 1000)
          .replace(/\n.*$/, ""),
      );
  }
  for (const [name, input] of Object.entries(others)) {
    report(name, (await interleave(name.includes("1000") ? 5 : 30, [inTurn("/bin/sh", hook, [input])]))[0]);
  }
}

/** Once as the first call finds it, which starts the service afterwards, and once with the service switched off. */
async function withoutService(): Promise<void> {
  const tasks = [
    inTurn("/bin/sh", peer, everyday),
    inTurn("/bin/sh", hook, everyday, { BELAY_SERVICE: "off" }),
    inTurn("/bin/sh", hook, everyday),
  ];
  const rounds: number[][][] = [];
  for (let round = 0; round < 20; round++) {
    rmSync(join(home, ".belay/service"), { recursive: true, force: true });
    await sleep(50);
    rounds.push(await interleave(1, tasks));
    belay("service", "start");
  }
  const [peerTimes, off, down] = tasks.map((_, at) => rounds.flatMap((round) => round[at] ?? []));
  report("Service switched off", off, peerTimes);
  report("Service down, and started by this call", down, peerTimes);
}

function memory(): void {
  const { pid } = JSON.parse(belay("service", "status", "--json"));
  const sizes: string[] = [];
  for (let part = 0; part < 5; part++) {
    // One shell makes all the calls, which is quicker than starting each from here.
    const loop = `while IFS= read -r line; do (${hook}) <<<"$line"; done`;
    const input = Array.from(
      { length: MEMORY_CALLS / 5 },
      (_, at) => `${running(`${EVERYDAY[at % EVERYDAY.length]} # ${at}`)}\n`,
    );
    scratch.run("/bin/bash", ["-c", loop], { input: input.join("") });
    sizes.push((Number(scratch.run("ps", ["-o", "rss=", "-p", String(pid)])) / 1024).toFixed(0));
  }
  console.log(`Service memory after each fifth of ${MEMORY_CALLS} calls: ${sizes.join(", ")} MB`);
}

try {
  await withService();
  belay("service", "stop");
  belay("service", "start");
  memory();
  await withoutService();
} finally {
  belay("service", "stop");
}
