import { spawnSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import * as mcp from "../../src/mcp-sync/index.ts";
import { formatDiff } from "../../src/store/diff/diff.ts";
import { writeFiles } from "../support/sandbox.js";
import { LIST, listOf, makeProject, TINY_SERVER, TOKEN } from "./support.js";

const keyed = (option, token, password, bearer) => ({
  docs: { command: "docs", args: ["--api-key", option], env: { GITHUB_TOKEN: token, MODE: "fast" } },
  db: { command: "db", args: [`postgres://app:${password}@db.example.com/shop`] },
  web: { serverUrl: "https://example.com/mcp", headers: { Authorization: `Bearer ${bearer}` } },
});
const SECRETS = ["plain9value7", TOKEN, "hunter2hunter2", "abcDEF123456789"];
const LITERAL = keyed(...SECRETS);
const REFERRING = keyed("${DOCS_API_KEY}", "${GITHUB_TOKEN}", "${DB_TOKEN}", "${WEB_TOKEN}");
const ANY_SECRET = new RegExp(SECRETS.join("|"));

async function fix(project, source) {
  const file = mcp.openSource(mcp.locateSource(project.caller, source));
  return mcp.planFix(project.caller, file, await mcp.openRedactor(project.caller));
}

describe("credentials in the source", () => {
  test.for([
    ["tracked", { committed: { [LIST]: listOf(LITERAL), ".gitignore": "" } }, 4],
    ["not yet added", { committed: {} }, 4],
    ["ignored", { committed: { ".gitignore": ".agents\n" } }, 0],
    ["in no repository", {}, 0],
  ])("%s", async ([, files, count]) => {
    using project = makeProject(LITERAL, files);
    const { leaks } = await project.plan("cursor");
    expect(leaks.map(({ start, end }) => project.read("list").slice(start, end))).toEqual(SECRETS.slice(0, count));
  });

  test("references and placeholders are none, but a default and a comment can be", async () => {
    const more = {
      a: {
        command: "a",
        env: { API_KEY: "YOUR_API_KEY", B_TOKEN: "${input:b}", C_TOKEN: "${C_TOKEN:-none}", D: `\${D:-${TOKEN}}` },
      },
    };
    using project = makeProject(
      `// "old": { "args": ["--token", "old9value7"] }\n${listOf({ ...REFERRING, ...more })}`,
      { committed: {} },
    );
    expect((await project.plan("cursor")).leaks).toMatchObject([{ line: 1 }, { variable: "D" }]);
  });

  test("the fix changes only the secrets, and gives two of them two names", async () => {
    const second = (token) => ({ other: { command: "x", env: { GITHUB_TOKEN: token } } });
    const saved = (servers) => `\uFEFF// Ours\r\n${listOf(servers).replaceAll("\n", "\r\n")}`;
    using project = makeProject(saved({ ...LITERAL, ...second(`${TOKEN}x`) }));
    expect((await fix(project)).change.after).toBe(saved({ ...REFERRING, ...second("${GITHUB_TOKEN_2}") }));
  });

  test("a bare --key and a cookie are credentials too", async () => {
    const servers = (key, cookie) => ({
      a: { command: "gateway", args: ["--key", key, "--key", "server.pem"] },
      b: { serverUrl: "https://example.com/mcp", headers: { Cookie: cookie } },
    });
    using project = makeProject(servers("3f2b8c1e-9a4d-4e6f-8b7a-1c2d3e4f5a6b", "sid=abc123"), { committed: {} });
    expect((await fix(project)).change.after).toBe(listOf(servers("${A_KEY}", "${B_COOKIE}")));
  });

  test("the fix speaks the file's own syntax", async () => {
    const toml = `[mcp_servers.a] # mine\ncommand = "a"\nenv = { GITHUB_TOKEN = "${TOKEN}" }\n[mcp_servers.b]\ncommand = "b"\nargs = ["${TOKEN}"]\n`;
    const unsaved = { ".codex/config.toml": toml, ".vscode/mcp.json": JSON.stringify({ servers: LITERAL }) };
    using project = makeProject(undefined, { unsaved });
    expect((await fix(project, ".vscode/mcp.json")).change.after).toContain('"${env:GITHUB_TOKEN}"');
    const { change, unfixable } = await fix(project, ".codex/config.toml");
    expect([change.after, unfixable]).toEqual([toml.replace(/env = .*/, 'env_vars = ["GITHUB_TOKEN"]'), ["b"]]);
  });
});

test("quotes in a secret do not show the rest of it", async () => {
  using project = makeProject({
    a: { command: "a", args: ["--token", `it's"9 long`], env: { DB_PASSWORD: "a'b\"c\\d" } },
  });
  expect((await project.plan("cursor")).servers[0].launch).toBe("DB_PASSWORD=[REDACTED] a --token [REDACTED]");
});

test("an import leaves the host's credentials behind", async () => {
  using project = makeProject(undefined, { homeFiles: { ".cursor/mcp.json": listOf(LITERAL) } });
  await project.sync("list", { source: "cursor" });
  expect(project.servers("list")).toEqual(REFERRING);
});

test("a host's file that is kept in git gets references too", async () => {
  using project = makeProject(LITERAL, {
    committed: { ".gitignore": ".agents\n" },
    env: { CLAUDE_CONFIG_DIR: "dotfiles" },
  });
  await project.sync(["claude-code", "cursor"]);
  expect(project.read("claude-code")).not.toMatch(ANY_SECRET);
  expect(project.read("cursor")).toContain(TOKEN);
});

test.for([undefined, 2])(
  "a large file's diff is masked, and shows the change where it is (indent %s)",
  async (indent) => {
    const filler = Array.from({ length: 5000 }, (_, at) => `entry ${at}`);
    const text = JSON.stringify(
      { filler, mcpServers: { old: LITERAL.docs }, primaryApiKey: TOKEN, more: filler },
      undefined,
      indent,
    );
    using project = makeProject(LITERAL, { homeFiles: { ".claude.json": text } });
    const { targets, servers, redactor } = await project.plan("claude-code");
    const diff = await mcp.previewChange(targets[0].change, redactor);
    expect(JSON.stringify([formatDiff(diff), servers, mcp.previewResult(targets[0].change, redactor)])).not.toMatch(
      ANY_SECRET,
    );
    const { newLine } = diff.hunks[0].lines.find((line) => line.text.includes('"web"'));
    expect(targets[0].change.after.split("\n")[newLine - 1]).toContain('"web"');
  },
);

test("the wrapper fills in references at launch, and no file of the host's holds a value", async () => {
  using project = makeProject(undefined, { env: { FIRST: "from the shell" } });
  const report = join(project.temp, "report");
  const tiny = {
    command: process.execPath,
    args: [TINY_SERVER, report, "${SECOND}", "${THIRD:-a b}"],
    env: { TINY_KEY: "${FIRST}" },
  };
  project.write("list", listOf({ tiny }));
  expect((await project.steps("suite")).tiny).toMatchObject({ status: "not-portable", wrappable: true });
  await project.sync("suite", { wrap: true });
  expect(project.read("suite")).not.toContain("from the shell");
  expect((await project.steps("suite")).tiny.status).toBe("same");
  expect((await project.steps("list", { source: "suite" })).tiny.status).toBe("same");

  const { command, args } = project.servers("suite").tiny;
  const input = `${JSON.stringify({ id: 1, method: "initialize", params: {} })}\n`;
  const start = () => spawnSync(command, args, { env: project.caller.env, input, encoding: "utf8" });
  expect(start()).toMatchObject({ status: 1, stdout: "", stderr: expect.stringContaining("SECOND is not set") });
  writeFiles(project.home, { ".belay/mcp.env": '\uFEFFSECOND="$(stays) text"\r\n' });
  expect(start()).toMatchObject({ status: 0, stdout: expect.stringContaining('"tiny"') });
  expect(JSON.parse(readFileSync(report, "utf8"))).toEqual({ args: ["$(stays) text", "a b"], key: "from the shell" });
});
