import { request } from "node:http";
import { join, resolve } from "node:path";
import { Client, StreamableHTTPClientTransport } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import { expect, onTestFinished, vi } from "vitest";
import { listenForPeers } from "../../src/mcp-server/http/listen.ts";
import { addPeer } from "../../src/peers/manage.ts";
import { approve, readSubject } from "../../src/trust/trust.ts";
import { makeSandbox, writeFiles } from "../support/sandbox.js";

export const CLI = resolve("dist/cli.js");

export const EVERYTHING = {
  capabilities: { tools: ["*"] },
  permissions: { filesystem: { read: ["*"], write: ["*"] }, commands: { allow: ["*"], shell: true } },
};

const WORKER = `const fs = require("node:fs");
const task = fs.readFileSync(0, "utf8");
if (task.includes("Make a file")) fs.writeFileSync("made.txt", "new\\n");
if (task.includes("Take long")) setTimeout(() => {}, 60_000);
console.log("## Status\\nsuccess\\n## Summary\\n" + fs.readFileSync("Personality/Identity.md", "utf8"));
`;

export function project(unsaved = {}) {
  const box = makeSandbox({
    committed: {
      "Personality/Identity.md": "The private self\n",
      "Personality/PublicIdentity.md": "The public face\n",
    },
    unsaved,
  });
  // A job's runner can still be writing.
  onTestFinished(() => vi.waitFor(box.remove, { timeout: 30_000 }));
  const adapters = { fake: { bin: process.execPath, baseArgs: [join(box.root, "worker.cjs")], hook: "command" } };
  writeFiles(box.root, { "worker.cjs": WORKER });
  writeFiles(box.home, { ".belay/adapters.json": JSON.stringify(adapters) });
  const caller = { env: box.env, cwd: box.workspace, platform: process.platform };
  /** Writes a file and approves it, as the person would. */
  async function approved(name, content) {
    writeFiles(box.workspace, { [name]: typeof content === "string" ? content : JSON.stringify(content) });
    return (await approve(caller, readSubject(join(box.workspace, name)))).path;
  }
  async function tokenFor(name, { tier, manifest } = {}) {
    const terms = { tier, manifest: manifest && (await approved(`${name}.manifest.json`, manifest)) };
    return (await addPeer(caller, box.workspace, name, terms)).token;
  }
  return { ...box, caller, scope: { caller, root: box.workspace }, approved, tokenFor };
}

export async function listen(box, options = {}) {
  const listener = await listenForPeers(
    { caller: box.caller, root: box.workspace, hookProgram: resolve("dist/hook.js") },
    { port: 0, onError: expect.unreachable, ...options },
  );
  onTestFinished(() => listener.close());
  return listener.url;
}

async function connect(transport, name, options) {
  const client = new Client({ name, version: "1.0.0" }, options);
  await client.connect(transport);
  onTestFinished(() => client.close());
  const used = new Set();
  async function attempt(tool, args = {}) {
    const { isError = false, content, structuredContent } = await client.callTool({ name: tool, arguments: args });
    if (!isError) used.add(tool);
    return { isError, text: content[0].text, data: structuredContent };
  }
  return {
    /** Those that have not yet answered without an error. */
    unusedTools: async () =>
      (await client.listTools()).tools.map((tool) => tool.name).filter((tool) => !used.has(tool)),
    call: async (tool, args) => {
      const { isError, text, data } = await attempt(tool, args);
      if (isError) throw new Error(text);
      return data;
    },
  };
}

export const overStdio = (box, { name = "tester", token, args = [CLI, "mcp", "serve"], ...options } = {}) =>
  connect(
    new StdioClientTransport({
      command: process.execPath,
      args,
      cwd: box.workspace,
      env: { ...box.env, ...(token && { BELAY_PEER_TOKEN: token }) },
    }),
    name,
    options,
  );

export const overHttp = (url, token, { name = "tester", ...options } = {}) =>
  connect(
    new StreamableHTTPClientTransport(new URL(`${url}/mcp`), {
      requestInit: { headers: { authorization: `Bearer ${token}` } },
    }),
    name,
    options,
  );

/** Not `fetch`, which keeps the Host header to itself. */
export const post = (url, body, headers = {}, send = request) =>
  new Promise((done, fail) => {
    send(url, { method: "POST", headers: { "content-type": "application/json", ...headers } }, async (response) => {
      const text = Buffer.concat(await response.toArray()).toString();
      done({ code: response.statusCode, headers: response.headers, body: JSON.parse(text) });
    })
      .on("error", fail)
      .end(typeof body === "string" ? body : JSON.stringify(body));
  });
