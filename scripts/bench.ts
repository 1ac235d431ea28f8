// Runs the named benchmarks, or all of them, each in its own process.
import { spawnSync } from "node:child_process";
import { readdirSync } from "node:fs";
import { cpus, release, type } from "node:os";

const all = readdirSync("bench").flatMap((file) => /^(?!support\.)(.+)\.ts$/.exec(file)?.[1] ?? []);
const chosen = process.argv.length > 2 ? process.argv.slice(2) : all;
const unknown = chosen.find((name) => !all.includes(name));
if (unknown !== undefined) throw new Error(`There is no benchmark "${unknown}". Choose from: ${all.join(", ")}.`);

console.log(`${cpus().length} × ${cpus()[0]?.model}, ${type()} ${release()}, Node ${process.versions.node}`);
for (const name of chosen) {
  console.log(`\n## ${name}`);
  if (spawnSync(process.execPath, [`bench/${name}.ts`], { stdio: "inherit" }).status !== 0) process.exitCode = 1;
}
