// Build, verify and update of a toolkit of 5,000 files, as whole commands. Run: node bench/plugins.ts
import { execFileSync } from "node:child_process";
import { CLI, makeScratch, median } from "./support.ts";

const FILES = 5000;
const ROUNDS = Number(process.argv[2] ?? 3);
const TARGET_SECONDS = 3;

/** About 2 KB, and no two alike. */
const page = (at: number, release: number): string =>
  Array.from({ length: 30 }, (_, line) => {
    return `${line}. Check part ${at} of the order before step ${line === 0 ? release : line}, and say what you found.\n`;
  }).join("");

const name = (at: number): string => `skills/skill-${at % 500}/page-${at}.md`;

using scratch = makeScratch();
const times = new Map<string, { wall: number; cpu: number }[]>();

/** The shell's `times` gives the processor time, which load on the machine distorts less. */
function measure(label: string, ...args: string[]): void {
  execFileSync("sync");
  const start = performance.now();
  const output = scratch.run("sh", [
    "-c",
    '"$@" 2>&1 >/dev/null && times',
    "sh",
    process.execPath,
    CLI,
    "plugin",
    ...args,
  ]);
  const wall = (performance.now() - start) / 1000;
  if (!output.includes("…")) throw new Error(`${label} showed no progress.`);
  const cpu = [...output.matchAll(/(\d+)m([\d.]+)s/g)].reduce((sum, [, m, s]) => sum + Number(m) * 60 + Number(s), 0);
  times.set(label, [...(times.get(label) ?? []), { wall, cpu }]);
}

function publish(release: number, every: number): void {
  scratch.write("../upstream/.agents/VERSION", `2027.1.${release}\n`);
  for (let at = 0; at < FILES; at += every) scratch.write(`../upstream/.agents/${name(at)}`, page(at, release));
}

publish(0, 1);
scratch.run(process.execPath, [CLI, "plugin", "update", "../upstream", "--yes"]);
scratch.git("add", ".");
scratch.git("commit", "-m", "Add the toolkit");
for (let round = 0; round < ROUNDS; round++) {
  measure("build", "build");
  measure("verify", "verify");
  publish(2 * round + 1, 10);
  measure("update, a tenth changed", "update", "../upstream", "--yes");
  publish(2 * round + 2, 1);
  measure("update, all changed", "update", "../upstream", "--yes");
  measure("rollback", "rollback", "--yes");
}

console.log(`${FILES} files, median of ${ROUNDS}; the target is ${TARGET_SECONDS} s each`);
for (const [label, runs] of times) {
  const [wall, cpu] = [median(runs.map((run) => run.wall)), median(runs.map((run) => run.cpu))];
  console.log(`${label.padEnd(26)}${wall.toFixed(2)} s (${cpu.toFixed(2)} s of processor time)`);
}
