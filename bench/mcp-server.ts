// What a tool call costs over stdio and HTTP, and a shadow copy beside `cp -a`. Run: node bench/mcp-server.ts
import { spawn } from "node:child_process";
import { once } from "node:events";
import { join } from "node:path";
import { Client, StreamableHTTPClientTransport, type Transport } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import { shadowTest } from "../src/evolve/index.ts";
import { CLI, interleave, makeScratch, median, milliseconds, quantile } from "./support.ts";

const CALLS = 200;
const FILES = 10_000;

using scratch = makeScratch();
const { workspace, home, env } = scratch;

async function connect(transport: Transport): Promise<Client> {
  const client = new Client({ name: "bench", version: "1.0.0" });
  await client.connect(transport);
  return client;
}

const overStdio = (): Promise<Client> =>
  connect(
    new StdioClientTransport({
      command: process.execPath,
      args: [CLI, "mcp", "serve"],
      cwd: workspace,
      env: { HOME: home },
    }),
  );

async function evaluate(client: Client): Promise<void> {
  const { isError } = await client.callTool({
    name: "guard_evaluate",
    arguments: { command: "npm test && git status" },
  });
  if (isError) throw new Error("guard_evaluate failed.");
}

const report = (name: string, times: readonly number[] = []): void =>
  console.log(`${name}: median ${milliseconds(median(times))}, p95 ${milliseconds(quantile(times, 0.95))}`);

const [starts, checks] = await interleave(9, [
  async () => (await overStdio()).close(),
  () => scratch.run(process.execPath, [CLI, "check", "ls"]),
]);
report("Start, handshake and exit over stdio", starts);
report("One belay check, for scale", checks);

const { token } = JSON.parse(scratch.run(process.execPath, [CLI, "peer", "add", "bench", "--yes", "--json"]));
const server = spawn(process.execPath, [CLI, "peer", "serve", "--port", "0", "--json"], { cwd: workspace, env });
try {
  const { mcp } = JSON.parse(String(await once(server.stdout, "data")));
  const requestInit = { headers: { authorization: `Bearer ${token}` } };
  const clients = [await overStdio(), await connect(new StreamableHTTPClientTransport(new URL(mcp), { requestInit }))];
  const [stdio, http] = await interleave(
    CALLS,
    clients.map((client) => () => evaluate(client)),
  );
  report("guard_evaluate over stdio", stdio);
  report("guard_evaluate over HTTP", http);
  await Promise.all(clients.map((client) => client.close()));
} finally {
  server.kill();
}

for (let file = 0; file < FILES; file++) scratch.write(`node_modules/p${file % 500}/${file}.js`, "x".repeat(4096));
const caller = { env, cwd: workspace, platform: process.platform };
const [shadows, copies] = await interleave(3, [
  async () => {
    const regression = { command: "true", timeoutSeconds: 60 };
    const { outcome, summary } = await shadowTest(caller, { root: workspace, title: "Bench", changes: [], regression });
    if (outcome !== "passed") throw new Error(summary);
  },
  () => scratch.run("sh", ["-c", 'cp -a . "$0" && rm -r "$0"', join(home, "copy")]),
]);
report(`A shadow test of ${FILES} files`, shadows);
report("cp -a and rm -r of the same", copies);
