// A stdio MCP server with one tool. Given a path, it writes there what it was started with, once a client greets it.
const { writeFileSync } = require("node:fs");
const { createInterface } = require("node:readline");

const [report, ...args] = process.argv.slice(2);

const answers = {
  initialize({ protocolVersion }) {
    if (report) writeFileSync(report, JSON.stringify({ args, key: process.env.TINY_KEY }));
    return { protocolVersion, capabilities: { tools: {} }, serverInfo: { name: "tiny", version: "1.0.0" } };
  },
  ping: () => ({}),
  "tools/list": () => ({ tools: [{ name: "tiny_hello", description: "Greets", inputSchema: { type: "object" } }] }),
};

createInterface({ input: process.stdin }).on("line", (line) => {
  const { id, method, params } = JSON.parse(line);
  if (id === undefined) return;
  const reply = answers[method]
    ? { result: answers[method](params) }
    : { error: { code: -32601, message: "Method not found" } };
  console.log(JSON.stringify({ jsonrpc: "2.0", id, ...reply }));
});
