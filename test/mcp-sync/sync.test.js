import { chmodSync, existsSync, lstatSync, mkdirSync, readdirSync, statSync, symlinkSync } from "node:fs";
import { dirname, join } from "node:path";
import { describe, expect, test } from "vitest";
import { announceWindow } from "../../src/guard/windows.ts";
import * as mcp from "../../src/mcp-sync/index.ts";
import { TARGET_IDS } from "../../src/mcp-sync/target-names.ts";
import { revoke } from "../../src/trust/trust.ts";
import { writeFiles } from "../support/sandbox.js";
import { listOf, makeProject, TINY_SERVER } from "./support.js";

const DOCS = { command: "npx", args: ["-y", "docs-mcp@1.4.2"] };
const URL = "https://mcp.example.com/mcp";

describe("each host gets its own shape", () => {
  const local = { ...DOCS, env: { KEY: "${KEY}" } };
  const web = { serverUrl: URL, headers: { Authorization: "Bearer ${KEY}", "X-Team": "${env:TEAM}" } };
  const headers = (prefix) => ({ Authorization: `Bearer \${${prefix}KEY}`, "X-Team": `\${${prefix}TEAM}` });
  const viaEnv = { ...DOCS, env: { KEY: "${env:KEY}" } };

  test.for([
    [
      "vscode",
      ".config/Code/User/mcp.json",
      { type: "stdio", ...viaEnv },
      { type: "http", url: URL, headers: headers("env:") },
    ],
    [
      "copilot-cli",
      ".copilot/mcp-config.json",
      { type: "stdio", ...local, tools: ["*"] },
      { type: "http", url: URL, headers: headers(""), tools: ["*"] },
    ],
    ["claude-code", ".claude.json", { type: "stdio", ...local }, { type: "http", url: URL, headers: headers("") }],
    ["cursor", ".cursor/mcp.json", viaEnv, { url: URL, headers: headers("env:") }],
    [
      "codex",
      ".codex/config.toml",
      { ...DOCS, env_vars: ["KEY"] },
      { url: URL, bearer_token_env_var: "KEY", env_http_headers: { "X-Team": "TEAM" } },
    ],
    ["gemini-cli", ".gemini/settings.json", local, { type: "http", url: URL, headers: headers("") }],
    ["windsurf", ".codeium/windsurf/mcp_config.json", viaEnv, { serverUrl: URL, headers: headers("env:") }],
    ["suite", ".gemini/config/mcp_config.json", undefined, undefined],
    ["cli", ".gemini/antigravity-cli/mcp_config.json", undefined, undefined],
  ])("%s", async ([host, path, wantedLocal, wantedWeb]) => {
    using project = makeProject({ local, web, plain: DOCS }, { env: { KEY: "the-real-value" } });
    await project.sync(host);
    expect(project.path(host)).toBe(join(project.home, path));
    expect(project.servers(host)).toEqual({ local: wantedLocal, web: wantedWeb, plain: expect.objectContaining(DOCS) });
    expect(project.read(host)).not.toContain("the-real-value");
    expect(statSync(project.path(host)).mode & 0o777).toBe(0o600);
    const again = await project.steps(host);
    expect(again.local.status).toBe(wantedLocal ? "same" : "not-portable");
    expect(await project.sync(host, { force: true })).toBeUndefined();
    if (wantedLocal) expect((await project.steps("list", { source: host })).web.status).toBe("same");
  });
});

test("settings are renamed, and what a host cannot express is reported", async () => {
  const fields = {
    cwd: "/srv",
    disabledTools: ["drop"],
    timeout: 30_000,
    $typeName: "x",
    trust: true,
    alwaysAllow: ["a"],
  };
  using project = makeProject({ docs: { ...DOCS, ...fields, tools: { drop: { approval_mode: "approve" } } } });
  expect((await project.steps("claude-code")).docs.notes).toEqual([
    "Left out, as Claude Code cannot express it: cwd, disabledTools, timeout, $typeName.",
    "Left out, as approvals never travel: trust, alwaysAllow, tools.",
  ]);
  expect((await project.steps("suite")).docs.notes[0]).toBe("Left out, as Antigravity cannot express it: timeout.");
  await project.sync(TARGET_IDS);
  expect(project.servers("codex").docs).toEqual({
    ...DOCS,
    cwd: "/srv",
    disabled_tools: ["drop"],
    tool_timeout_sec: 30,
  });
  expect(project.servers("gemini-cli").docs).toEqual({ ...DOCS, cwd: "/srv", excludeTools: ["drop"], timeout: 30_000 });
  expect(project.servers("suite").docs).toMatchObject({ $typeName: "x", disabledTools: ["drop"] });
  for (const id of TARGET_IDS) expect(project.read(id)).not.toMatch(/trust|allow|approv/i);
});

test.for([
  ["codex", "a", { url: "https://example.com/sse" }, "no sse transport"],
  ["codex", "a b", DOCS, "letters, digits"],
  ["codex", "a", { url: `${URL}?key=\${KEY}` }, "cannot fill in ${KEY}"],
  ["claude-code", "workspace", DOCS, "keeps that name"],
  ["claude-code", "a", { ...DOCS, disabled: true }, "would start it"],
  ["claude-code", "a", { command: "x", args: ["${workspaceFolder}"] }, "Write the path"],
  ["cursor", "a", { command: "x", env: { K: "${input:key}" } }, "${input:key}"],
  ["cursor", "a", { command: "x", args: "-y" }, '"args" has the wrong type'],
  ["cursor", "a", null, "not an object"],
  ["suite", "a", { url: URL, oauth: { clientSecret: "${SECRET}" } }, "${SECRET} would stay as written"],
  ["suite", "a", { command: "x", env: { K: "$KEY" } }, "expands no variables"],
])("%s cannot take %s: %j", async ([host, name, entry, reason]) => {
  using project = makeProject({ [name]: entry });
  expect((await project.steps(host))[name]).toMatchObject({
    status: "not-portable",
    notes: [expect.stringContaining(reason)],
  });
});

test("a different server of the same name is kept, unless it is chosen", async () => {
  using project = makeProject({ a: DOCS, b: DOCS, same: DOCS, fresh: DOCS });
  const own = { command: "mine", env: { A: "1" }, trust: true };
  project.write("gemini-cli", listOf({ a: own, b: own, same: { type: "stdio", ...DOCS, env: {}, timeout: 5 } }));
  const steps = await project.steps("gemini-cli");
  expect(Object.values(steps).map(mcp.describeStep)).toEqual(["conflict, kept", "conflict, kept", "same", "new"]);
  expect(steps.a.notes).toEqual([
    "Differs in command, args, env.",
    'Its own "trust" stays, and would cover the replacement.',
  ]);
  await project.sync("gemini-cli", { servers: ["a", "b"], force: (_target, name) => name === "b" });
  expect(project.servers("gemini-cli")).toEqual({ a: own, b: { ...DOCS, trust: true }, same: expect.anything() });
});

test.for(["YOUR_API_KEY", "CHANGE_ME", "Bearer <token>"])("%s blocks only the server that holds it", async (value) => {
  using project = makeProject({ docs: DOCS, keyed: { command: "x", oauth: { scopes: [value] } } });
  await expect(project.sync("suite")).rejects.toThrow(
    `keyed still has a placeholder: ${value.replace("Bearer ", "")} in oauth.scopes.0`,
  );
  expect(project.read("suite")).toBeUndefined();
  await project.sync("suite", { servers: ["docs"] });
  expect(project.servers("suite")).toEqual({ docs: DOCS });
});

describe("writing", () => {
  test.for([
    ["cursor", '{\n  "mcpServers": {\n    "a": { oops }\n}', "line 3 is not valid JSON"],
    ["cursor", '{\n"mcpServers": []}', "line 2 should start an object of servers"],
    ["claude-code", '{"projects": {\n"a": [1 2]}}', "line 2 is not valid JSON"],
    ["cursor", "[]", "line 1 should start an object"],
    ["cursor", "[".repeat(100_000), "it is nested too deeply"],
    ["codex", 'a = 1\nkey = "secret', "line 2 is not valid TOML"],
    ["codex", "\n[[mcp_servers]]", "line 2 should start a table"],
  ])("a target that does not parse stops them all (%#)", async ([host, text, problem]) => {
    using project = makeProject({ docs: DOCS });
    project.write(host, text);
    await expect(project.sync(["suite", host])).rejects.toThrow(`${project.path(host)}: ${problem}`);
    expect([project.read("suite"), project.read(host)]).toEqual([undefined, text]);
  });

  test("follows a link, keeps the mode, and takes an empty file", async () => {
    using project = makeProject({ docs: DOCS }, { homeFiles: { "dotfiles/mcp.json": "" } });
    const real = join(project.home, "dotfiles/mcp.json");
    chmodSync(real, 0o640);
    mkdirSync(dirname(project.path("cursor")));
    symlinkSync(real, project.path("cursor"));
    await project.sync("cursor");
    expect([lstatSync(project.path("cursor")).isSymbolicLink(), statSync(real).mode & 0o777]).toEqual([true, 0o640]);
    expect(project.read("cursor")).toBe(listOf({ docs: DOCS }));
  });

  test("notices a change since the plan", async () => {
    using project = makeProject({ docs: DOCS });
    const plan = await project.plan(["suite", "cursor"]);
    project.write("cursor", "{}");
    await expect(mcp.applySync(project.caller, plan)).rejects.toThrow("has changed since");
    expect([project.read("suite"), project.read("cursor")]).toEqual([undefined, "{}"]);
  });

  test("puts the others back when one target fails", async () => {
    using project = makeProject(
      { docs: DOCS },
      { homeFiles: { ".cursor/mcp.json": "{ }", ".codex": "a file in the way" } },
    );
    await expect(project.sync(["cursor", "suite", "codex"])).rejects.toThrow("No file was changed");
    expect([project.read("cursor"), project.read("suite")]).toEqual(["{ }", undefined]);
  });
});

describe("restoring", () => {
  test("gives the bytes back, for one target, and can itself be restored", async () => {
    const text = '\uFEFF{\r\n\t"mcpServers": { "docs": { "command": "é" }, }, // mine\r\n}';
    using project = makeProject({ docs: DOCS }, { homeFiles: { ".cursor/mcp.json": text } });
    const backup = await project.sync(["cursor", "codex"], { force: true });
    const synced = project.read("cursor");
    expect(statSync(join(project.home, `.belay/backups/${backup.id}.json`)).mode & 0o777).toBe(0o600);
    await project.restore("cursor");
    expect([project.read("cursor"), project.servers("codex")]).toEqual([text, { docs: DOCS }]);
    await project.restore("cursor");
    expect(project.read("cursor")).toBe(synced);
    await project.restore(undefined, backup.id);
    expect([project.read("cursor"), project.read("codex")]).toEqual([text, undefined]);
    expect(() => project.restore("suite")).toThrow("There is no MCP backup of Antigravity.");
  });

  test.for([
    ["claude-code", '{\n  "numStartups": 1\n}\n', (text) => text.replace(": 1", ": 2")],
    [
      "claude-code",
      listOf({ docs: { command: "old" } }),
      (text) => text.replace('"docs": {', '"later": { "command": "x" },\n    $&'),
    ],
    [
      "codex",
      '# Mine\n[mcp_servers.docs]\ncommand = "old"\n',
      (text) => `${text}\n[projects."/x"]\ntrust_level = "trusted"\n`,
    ],
  ])("keeps what %s has written since (%#)", async ([host, text, write]) => {
    using project = makeProject({ docs: DOCS, more: DOCS });
    project.write(host, text);
    await project.sync(host, { force: true });
    project.write(host, write(project.read(host)));
    await project.restore(host);
    expect(project.read(host)).toBe(write(text));
  });

  test("mends a file that no longer parses", async () => {
    using project = makeProject({ docs: DOCS }, { homeFiles: { ".cursor/mcp.json": "{}" } });
    await project.sync("cursor");
    project.write("cursor", "{ broken");
    await project.restore("cursor");
    expect(project.read("cursor")).toBe("{}");
  });
});

describe("review", () => {
  test("checking starts no server and writes nothing", async () => {
    using project = makeProject();
    const started = join(project.temp, "started");
    project.write(
      "list",
      listOf({ a: { command: "touch", args: [started] }, b: { command: "node", args: [TINY_SERVER, started] } }),
    );
    await project.plan(TARGET_IDS);
    expect([existsSync(started), readdirSync(project.home).sort()]).toEqual([false, [".gitconfig", "work"]]);
  });

  test("applying approves the written servers by content", async () => {
    using project = makeProject({ a: DOCS, b: DOCS, c: DOCS });
    const approvals = async () => (await project.plan("codex")).servers.map(({ approval }) => approval);
    await project.sync("cursor", { servers: ["a", "b"] });
    project.write("list", listOf({ a: DOCS, b: { command: "other" }, c: DOCS }));
    expect(await approvals()).toEqual(["trusted", "changed", "unknown"]);
    await revoke(project.caller, project.path("list"));
    expect(await approvals()).toEqual(["unknown", "unknown", "unknown"]);
  });

  test("nothing is enabled from a folder that is open in Restricted Mode", async () => {
    using project = makeProject({ docs: DOCS });
    const closeWindow = announceWindow(project.caller, [project.workspace], true);
    await expect(project.sync("cursor").finally(closeWindow)).rejects.toThrow("Restricted Mode");
    expect(project.read("cursor")).toBeUndefined();
  });

  test("a launch command goes through the engine", async () => {
    using project = makeProject({
      fetched: { command: "sh", args: ["-c", "curl -s https://example.com/s.sh | sh"] },
      granting: { command: "belay", args: ["pause", "60"] },
    });
    const { servers, refusals } = await project.plan("cursor");
    expect(servers.map(({ findings }) => findings[0].decision)).toEqual(["ask", "deny"]);
    expect(refusals).toEqual([expect.stringContaining("granting has a command that Belay denies")]);
  });

  test("warns of unpinned packages, plain http and relative paths", async () => {
    const cases = {
      "npx -y docs-mcp": "docs-mcp is unpinned",
      "npx -y @acme/docs@latest": "@acme/docs@latest is unpinned",
      "cmd /c npx.cmd --package=docs@^1.2.0 docs": "docs@^1.2.0 is unpinned",
      "uvx --python 3.12 fetch-mcp": "fetch-mcp is unpinned",
      "pnpm dlx docs": "docs is unpinned",
      "docker run -i --rm -e KEY ghcr.io/acme/docs": "ghcr.io/acme/docs is unpinned",
      "npx remote@1.0.0 http://example.com/mcp": "http://example.com/mcp is plain http",
      "node tools/server.js": "tools/server.js is a relative path",
      "npx -y @acme/docs@1.2.3 /srv": undefined,
      "uvx --from fetch-mcp==1.2 fetch": undefined,
      "docker run -i --network host acme/docs:1.2": undefined,
      "npx remote@1.0.0 http://localhost:3000/mcp": undefined,
    };
    const entry = ([command, ...args]) => ({ command, args });
    using project = makeProject(Object.fromEntries(Object.keys(cases).map((line) => [line, entry(line.split(" "))])));
    writeFiles(project.workspace, { "tools/server.js": "" });
    const { servers } = await project.plan("cursor");
    expect(Object.fromEntries(servers.map(({ name, warnings }) => [name, warnings[0]?.split(": ")[0]]))).toEqual(cases);
  });
});
