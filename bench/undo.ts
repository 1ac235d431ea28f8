// What a snapshot costs beside `cp -a`, in time, disk and memory. Run: node bench/undo.ts
import { execFileSync } from "node:child_process";
import { randomBytes } from "node:crypto";
import { appendFileSync, mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { builtInPolicy } from "../src/engine/policy/layers.ts";
import { planRestore, restore, takeSnapshot, type UndoScope } from "../src/undo/index.ts";
import { median } from "./support.ts";

const MEGABYTE = 1024 * 1024;
const ROUNDS = 9;
const FILES = 1000;

const scopeIn = (root: string, home: string): UndoScope => ({
  caller: {
    env: { PATH: process.env.PATH, HOME: root, BELAY_HOME: join(root, home) },
    cwd: root,
    platform: process.platform,
  },
  workspace: [join(root, "work")],
  policy: builtInPolicy(),
});

async function snapshot(scope: UndoScope, path: string): Promise<string> {
  const request = { title: "rm -rf", deadline: performance.now() + 600_000 };
  const result = await takeSnapshot(scope, { paths: [path], repositories: [], onlyCopy: true }, request);
  if (result.kind !== "saved") throw new Error(`No snapshot: ${JSON.stringify(result)}`);
  return result.id;
}

/** The disk is flushed first, so that neither side pays for the other's writes. */
async function timed(work: () => unknown): Promise<number> {
  execFileSync("sync");
  const start = performance.now();
  await work();
  return performance.now() - start;
}

const kilobytesIn = (folder: string): number =>
  Number.parseInt(execFileSync("du", ["-sk", folder], { encoding: "utf8" }));

async function manyFiles(root: string): Promise<void> {
  const folder = join(root, "work", "files");
  for (let at = 0; at < FILES; at++) {
    mkdirSync(join(folder, String(at % 20)), { recursive: true });
    writeFileSync(join(folder, String(at % 20), `${at}.dat`), randomBytes(Math.ceil((50 * MEGABYTE) / FILES)));
  }
  const git = ["-C", join(root, "work"), "-c", "user.name=Bench", "-c", "user.email=bench@example.com"];
  execFileSync("git", [...git, "init", "--quiet"]);
  execFileSync("git", [...git, "commit", "--quiet", "--allow-empty", "-m", "Start"]);
  const [copies, snapshots]: [number[], number[]] = [[], []];
  for (let round = 0; round < ROUNDS; round++) {
    copies.push(await timed(() => execFileSync("cp", ["-a", folder, join(root, `copy-${round}`)])));
    snapshots.push(await timed(() => snapshot(scopeIn(root, `home-${round}`), folder)));
  }
  const [copy, first] = [median(copies), median(snapshots)];
  console.log(
    `1,000 untracked files, 50 MB: cp -a ${copy.toFixed(0)} ms, snapshot ${first.toFixed(0)} ms (${(first / copy).toFixed(2)} times)`,
  );
  console.log(`  the first of ${ROUNDS} snapshots, with cold code: ${snapshots[0]?.toFixed(0)} ms`);
  const before = kilobytesIn(join(root, "home-0"));
  const repeat = await timed(() => snapshot(scopeIn(root, "home-0"), folder));
  console.log(
    `  a repeat: ${repeat.toFixed(0)} ms, adding ${kilobytesIn(join(root, "home-0")) - before} KB to ${before} KB`,
  );
}

async function saveAndRestore(root: string, path: string): Promise<void> {
  const scope = scopeIn(root, "home-large");
  const id = await snapshot(scope, path);
  rmSync(path);
  const { files } = await restore(scope, await planRestore(scope, id));
  if (files.length !== 1) throw new Error("The file did not come back.");
  console.log(Math.round(process.resourceUsage().maxRSS / 1024));
}

function oneFile(root: string, megabytes: number): void {
  const path = join(root, "work", `${megabytes}.dat`);
  const chunk = randomBytes(MEGABYTE);
  for (let written = 0; written < megabytes; written++) appendFileSync(path, chunk);
  const peak = execFileSync(process.execPath, [import.meta.filename, root, path], { encoding: "utf8" }).trim();
  console.log(`One file of ${megabytes} MB, saved and restored: peak memory ${peak} MB`);
}

const [givenRoot, givenFile] = process.argv.slice(2);
if (givenRoot && givenFile) {
  await saveAndRestore(givenRoot, givenFile);
} else {
  const root = realpathSync(mkdtempSync(join(tmpdir(), "belay-bench-")));
  try {
    await manyFiles(root);
    for (const megabytes of [1, 1024]) oneFile(root, megabytes);
  } finally {
    rmSync(root, { recursive: true, force: true });
  }
}
