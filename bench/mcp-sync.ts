// Plans 200 servers to every target, one of them a 10 MB ~/.claude.json. Run: node bench/mcp-sync.ts
import { execFileSync } from "node:child_process";
import { mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import * as mcp from "../src/mcp-sync/index.ts";

const SERVERS = 200;
const ROUNDS = 5;
const CLI = join(import.meta.dirname, "../dist/cli.js");

const root = realpathSync(mkdtempSync(join(tmpdir(), "belay-bench-")));
const caller = { env: { PATH: process.env.PATH, HOME: root }, cwd: join(root, "work"), platform: process.platform };
const request = { source: mcp.locateSource(caller), targets: mcp.allTargets(caller), force: true };

function save(path: string, value: unknown): void {
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, JSON.stringify(value, undefined, 2));
}

function saveList(version: string): void {
  const server = (at: number): object =>
    [
      { command: "npx", args: ["-y", `@acme/server-${at}@${version}`], env: { REGION: "eu" } },
      { command: "uvx", args: [`server-${at}==${version}`, "--verbose"] },
      { command: "docker", args: ["run", "-i", "--rm", `acme/s${at}:${version}`], env: { API_KEY: "${API_KEY}" } },
      { serverUrl: `https://mcp${at}.example.com/${version}/mcp` },
    ][at % 4] ?? {};
  const entries = Array.from({ length: SERVERS }, (_, at) => [`server-${at}`, server(at)]);
  save(request.source.path, { mcpServers: Object.fromEntries(entries) });
}

function saveClaudeState(): void {
  const history = Array.from({ length: 70 }, (_, at) => ({
    display: `Fix "test ${at}" in the café's cart, then run it again`,
    pastedContents: {},
  }));
  const projects = Array.from({ length: 1200 }, (_, at) => [`/work/project-${at}`, { history, mcpServers: {} }]);
  save(mcp.targetOf(caller, "claude-code").path, { numStartups: 9, projects: Object.fromEntries(projects) });
}

async function planWithDiffs(): Promise<void> {
  const plan = await mcp.planSync(caller, request);
  await Promise.all(mcp.changesOf(plan).map((change) => mcp.previewChange(change, plan.redactor)));
}

const runCommand = (): unknown =>
  execFileSync(process.execPath, [CLI, "mcp", "sync", "--target", "all", "--force"], { ...caller, maxBuffer: 2 ** 26 });

async function median(work: () => unknown): Promise<number> {
  const times: number[] = [];
  for (let round = 0; round < ROUNDS; round++) {
    const start = performance.now();
    await work();
    times.push(performance.now() - start);
  }
  return Math.round(times.sort((one, other) => one - other)[ROUNDS >> 1] ?? NaN);
}

const measure = async (): Promise<object> => ({
  "plan with diffs, ms": await median(planWithDiffs),
  "whole command, ms": await median(runCommand),
});

try {
  saveList("1.0.0");
  saveClaudeState();
  execFileSync("git", ["init", "-q"], caller);
  const fresh = await measure();
  await mcp.applySync(caller, await mcp.planSync(caller, request));
  const same = await measure();
  saveList("2.0.0");
  console.table({ "all new": fresh, "all same": same, "all replaced": await measure() });
} finally {
  rmSync(root, { recursive: true, force: true });
}
