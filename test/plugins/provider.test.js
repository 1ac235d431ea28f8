import { spawnSync } from "node:child_process";
import { once } from "node:events";
import { existsSync, symlinkSync } from "node:fs";
import { createServer } from "node:http";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { checkCommand } from "../../src/guard/check.ts";
import { planInstall, planRollback, runProvider } from "../../src/plugins/index.ts";
import { CLI, project } from "./support.js";

const FILES = {
  "docs/a.md": "open",
  "docs-old/a.md": "closed",
  "src/a.js": "",
  "Settings/Acme.json": "own",
  "Settings/Other.json": "other",
  "docs/.env": "A=1",
};
const DOCS = { permissions: { filesystem: { read: ["docs/"], write: ["out"] } } };
const EVERYTHING = {
  capabilities: { tools: ["*"] },
  permissions: { filesystem: { read: ["*"], write: ["*"] }, commands: { allow: ["*"] } },
};
/** Runs the first message as code, so that one provider serves many cases. */
const CODE = `const fs = require("fs");
exports.completion = async ([{ content }]) => {
  console.log("noise");
  const value = await eval(content);
  return typeof value === "string" ? { choices: [{ message: { content: value } }] } : value;
};`;

async function provider(manifest, code = CODE, box = project(FILES)) {
  const source = box.source({ "Acme.js": code, ...(manifest && { "Acme.manifest.json": JSON.stringify(manifest) }) });
  await (await planInstall(box.site, join(source, "Acme.js"))).apply();
  const call = (content, options) => runProvider(box.site, "acme", { messages: [{ role: "user", content }] }, options);
  return { ...box, call, ask: async (content, options) => (await call(content, options)).choices[0].message.content };
}
const read = (path) => `fs.readFileSync(${JSON.stringify(path)}, "utf8")`;
const write = (path) => `fs.writeFileSync(${JSON.stringify(path)}, "x"); "done"`;

test("reads and writes only what its manifest grants", async () => {
  const box = await provider(DOCS);
  symlinkSync(box.home, box.at("docs/home"));
  expect(await box.ask(`${read("docs/a.md")} + ${read("Settings/Acme.json")}`)).toBe("openown");
  expect(await box.ask(`fs.mkdirSync("out"); ${write("out/a")}`)).toBe("done");
  for (const path of ["docs-old/a.md", join(box.home, ".gitconfig"), "docs/home/.gitconfig", "docs/.env"]) {
    await expect(box.ask(read(path))).rejects.toThrow(/Acme was stopped: it tried to read .*manifest does not grant/);
  }
  await expect(box.ask(write("docs/a.md"))).rejects.toThrow(/tried to write/);
  await expect(box.ask('require("child_process").execSync("true")')).rejects.toThrow(/tried to start a program/);
  await expect(box.ask('require("node:sqlite")')).rejects.toThrow(/sqlite/);
});

test("a grant of everything leaves out other keys, git and what steers agents", async () => {
  const box = await provider(EVERYTHING);
  expect(await box.ask(write("src/b.js"))).toBe("done");
  box.write({ "node_modules/.store/dep/index.js": 'module.exports = "linked"' });
  symlinkSync(".store/dep", box.at("node_modules/dep"));
  symlinkSync("..", box.at("src/up"));
  expect(await box.ask('require("dep")')).toBe("linked");
  await expect(box.ask(read("src/up/Settings/Other.json"))).rejects.toThrow(/does not grant/);
  for (const step of [read("Settings/Other.json"), read(".git/config"), write("AGENTS.md"), write("Plugins/Acme.js")]) {
    await expect(box.ask(step)).rejects.toThrow(/does not grant/);
  }
});

test("without a manifest it is read-only, and its environment is empty", async () => {
  const box = await provider(undefined);
  expect(await box.ask(`${read("docs/a.md")} + Object.keys(process.env)`)).toBe("open");
  await expect(box.ask(write("src/b.js"))).rejects.toThrow(/tried to write/);
});

test("opens a socket only with the grant", async () => {
  let connections = 0;
  const server = createServer((_request, response) => response.end("hello")).on("connection", () => connections++);
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => server.close());
  const { port } = server.address();
  const fetching = `fetch("http://127.0.0.1:${port}").then((response) => response.text())`;
  const closed = await provider(DOCS);
  for (const step of [fetching, `new Promise(() => require("net").connect(${port}, "127.0.0.1"))`]) {
    await expect(closed.ask(step)).rejects.toThrow(/tried to use the network/);
  }
  await expect((await provider({ permissions: { network: ["127.0.0.1"] } })).ask(fetching)).rejects.toThrow(
    /cannot be enforced/,
  );
  expect(connections).toBe(0);
  expect(await (await provider({ permissions: { network: true } })).ask(fetching)).toBe("hello");
});

const NODE_22 = join(import.meta.dirname, "../../.tools/conda/bin/node");
test.skipIf(!existsSync(NODE_22))("a runtime that cannot close the network refuses", async () => {
  const [closed, open] = [await provider(DOCS), await provider({ permissions: { network: true } })];
  const run = ({ workspace, env }) =>
    spawnSync(NODE_22, [CLI, "plugin", "run", "Acme", '"ran"'], { cwd: workspace, env, encoding: "utf8" });
  expect(run(closed)).toMatchObject({
    status: 1,
    stdout: "",
    stderr: expect.stringContaining("cannot close the network"),
  });
  expect(run(open)).toMatchObject({ status: 0, stdout: "ran\n" });
});

test("one that hangs, floods or answers in another shape is stopped", async () => {
  const box = await provider(DOCS);
  await expect(box.ask("new Promise(() => setInterval(() => {}, 1000))", { timeout: 0.5 })).rejects.toThrow(
    /time limit of 0.5 s/,
  );
  await expect(box.ask("new Promise(() => {})")).rejects.toThrow(/ended without an answer/);
  await expect(box.ask('"x".repeat(2 ** 21)')).rejects.toThrow(/more than the limit of 1 MiB/);
  await expect(box.ask("({ choices: [{ message: { content: 1 } }] })")).rejects.toThrow(
    /wrong shape: "choices.0.message.content"/,
  );
});

test("its hashes are checked at load, and a rollback brings the earlier one back", async () => {
  const box = await provider(DOCS);
  await provider(DOCS, 'export const completion = () => ({ choices: [{ message: { content: "module" } }] });', box);
  expect(await box.ask('"first"')).toBe("module");
  await (await planRollback(box.site, {})).apply();
  expect(await box.ask('"first"')).toBe("first");
  box.write({ "Plugins/Acme.manifest.json": JSON.stringify(EVERYTHING) });
  await expect(box.ask('""')).rejects.toThrow(/Acme.manifest.json does not have the hash/);
  box.write({ "Plugins/Acme.manifest.json": JSON.stringify(DOCS), "Plugins/Acme.js": `${CODE} ` });
  await expect(box.ask('""')).rejects.toThrow(/Acme.js does not have the hash/);
});

test("its tool calls pass through the guard and its manifest", async () => {
  const calls = Object.entries({
    read_file: { path: "docs/a.md" },
    run_command: { file: "rm", args: ["-rf", "drafts"] },
    write_file: { path: "../outside", content: "" },
  }).map(([name, given]) => ({ id: name, function: { name, arguments: JSON.stringify(given) } }));
  const answer = `(${JSON.stringify({ choices: [{ message: { tool_calls: calls } }] })})`;
  const box = await provider(EVERYTHING);
  box.write({ "drafts/a": "The only copy" });
  const { status, stdout } = box.belay("plugin", "run", "Acme", answer, "--json");
  expect([status, JSON.parse(stdout)]).toMatchObject([
    4,
    { choices: [{ message: { tool_calls: [calls[0]] } }], withheld: [{ decision: "ask" }, { decision: "deny" }] },
  ]);
  expect((await (await provider(undefined)).call(answer)).withheld.map(({ decision }) => decision)).toEqual([
    "deny",
    "deny",
  ]);
});

test("an agent may build and verify, and nothing more", async () => {
  const { caller } = project({});
  const decide = async (words) => (await checkCommand(caller, { command: `belay plugin ${words}` })).decision;
  for (const words of ["build --zip", "verify", "list"]) expect(await decide(words)).toBe("allow");
  for (const words of ["install x", "remove x", "resolve x --keep", "run x", "build --output x", "build --output=x"])
    expect(await decide(words)).toBe("deny");
});
