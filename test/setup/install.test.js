import { chmodSync, existsSync, lstatSync, mkdirSync, readFileSync, rmSync, statSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { HOST_IDS } from "../../src/hosts/protocol.ts";
import { applyInstall, detectHosts, findObstacles, planInstall, planUninstall } from "../../src/setup/index.ts";
import { registrationOf } from "../../src/setup/registrations.ts";
import { isSwitchedOff } from "../../src/setup/switch.ts";
import { readLog } from "../../src/store/audit/read.ts";
import { listBackups } from "../../src/store/backups.ts";
import { writeFiles } from "../support/sandbox.js";
import { makeHome } from "./support.js";

const CLAUDE = ".claude/settings.json";
const ANTIGRAVITY = ".gemini/config/hooks.json";

const LIVED_IN = {
  [CLAUDE]:
    '\uFEFF{\r\n    "model": "opus",\r\n    "hooks": { "Stop": [{ "hooks": [{ "command": "say done" }] }] }\r\n}',
  ".gemini/settings.json": '{\n\t// My theme\n\t"ui": { "theme": "dark" } /* for now */\n}\n',
  ".cursor/hooks.json": '{"version":1,"hooks":{}}',
  ".codex/hooks.json": "",
  [ANTIGRAVITY]: '{ "lint": { "Stop": [{ "command": "lint" }] } }\n',
};

describe("detection", () => {
  test.each([
    [{}, []],
    [{ ".gemini/GEMINI.md": "" }, []],
    [{ ".gemini/settings.json": "{}" }, ["gemini-cli"]],
    [{ ".gemini/antigravity-ide/log": "", ".claude.json": "{}" }, ["antigravity", "claude-code"]],
    [{ ".vscode-server/data/log": "", ".cursor-server/log": "" }, ["vscode", "cursor"]],
    [{ ".copilot/config.json": "", ".codex/a": "", ".codeium/windsurf/a": "" }, ["copilot-cli", "codex", "windsurf"]],
  ])("%j shows %j", (files, hosts) => {
    using home = makeHome(files);
    expect(detectHosts(home.caller)).toEqual(hosts);
  });

  test("a program on PATH counts", () => {
    using home = makeHome({ "bin/codex": "" });
    home.caller.env.PATH = join(home.home, "bin");
    expect(detectHosts(home.caller)).toEqual(["codex"]);
  });
});

test("planning writes nothing", () => {
  using home = makeHome(LIVED_IN);
  const before = home.files();
  expect(planInstall(home.caller, HOST_IDS).changes).toHaveLength(7);
  expect(home.files()).toEqual(before);
  expect(existsSync(join(home.home, ".belay"))).toBe(false);
});

test("installing backs up and logs; twice changes nothing; uninstalling restores the bytes", async () => {
  using home = makeHome(LIVED_IN);
  const before = home.files();
  await home.install(HOST_IDS);
  expect(HOST_IDS.map((host) => home.state(host).state)).toEqual(HOST_IDS.map(() => "installed"));
  expect(listBackups(home.caller)[0].files.map(({ text }) => text)).toEqual(
    expect.arrayContaining(Object.values(LIVED_IN)),
  );

  expect(planInstall(home.caller, HOST_IDS).changes).toEqual([]);
  await home.install(HOST_IDS);
  await home.uninstall();
  expect(home.files()).toEqual(before);
  expect(home.state("codex").state).toBe("absent");
  expect(existsSync(join(home.home, ".belay/bundles"))).toBe(false);
  const { entries } = await readLog(home.caller, { kind: "install", limit: 9 });
  expect(entries.map(({ summary }) => summary.split(" ")[0])).toEqual(["Removed", "Installed"]);
});

test("an edit made after installing survives uninstalling", async () => {
  using home = makeHome(LIVED_IN);
  await home.install(["claude-code"]);
  writeFiles(home.home, { [CLAUDE]: home.files()[CLAUDE].replace("opus", "haiku") });
  await home.uninstall();
  expect(home.files()[CLAUDE]).toBe(LIVED_IN[CLAUDE].replace("opus", "haiku"));
});

test("entries are removed even after Belay's home was deleted", async () => {
  using home = makeHome({ [CLAUDE]: LIVED_IN[CLAUDE] });
  const before = home.files();
  await home.install(["claude-code", "vscode"]);
  rmSync(join(home.home, ".belay"), { recursive: true });
  await home.uninstall();
  expect(home.files()).toEqual(before);
});

test("a file that does not parse is refused and left alone, and the other hosts go ahead", async () => {
  const damaged = '{\n  "model": "opus"\n  "env": {}\n}';
  using home = makeHome({ [CLAUDE]: damaged });
  const plan = planInstall(home.caller, ["claude-code", "codex"]);
  const problem = `${join(home.home, CLAUDE)}: line 3 is not valid JSON (comma expected).`;
  expect(plan.refused).toEqual([{ host: "claude-code", problem }]);
  await applyInstall(home.caller, plan, home.owner());
  expect(home.files()[CLAUDE]).toBe(damaged);
  expect([home.state("claude-code"), home.state("codex")]).toMatchObject([
    { state: "absent", problem },
    { state: "installed" },
  ]);
});

test("a file that changed since the plan was shown is not overwritten", async () => {
  using home = makeHome({ [CLAUDE]: "{}" });
  const plan = planInstall(home.caller, ["claude-code"]);
  writeFiles(home.home, { [CLAUDE]: '{"model":"opus"}' });
  await expect(applyInstall(home.caller, plan, home.owner())).rejects.toThrow("has changed since this was planned");
  expect(home.files()[CLAUDE]).toBe('{"model":"opus"}');
});

test("a linked settings file stays a link, with its mode", async () => {
  using home = makeHome({ "dotfiles/claude.json": "{}" });
  const [link, target] = [join(home.home, CLAUDE), join(home.home, "dotfiles/claude.json")];
  mkdirSync(join(home.home, ".claude"));
  symlinkSync(target, link);
  chmodSync(target, 0o640);
  await home.install(["claude-code"]);
  expect([lstatSync(link).isSymbolicLink(), statSync(target).mode & 0o777]).toEqual([true, 0o640]);
  expect(readFileSync(target, "utf8")).toContain("belay-hook");
});

test.each([
  ["claude-code", "CLAUDE_CONFIG_DIR", "settings.json"],
  ["codex", "CODEX_HOME", "hooks.json"],
  ["copilot-cli", "COPILOT_HOME", "hooks/belay.json"],
  ["gemini-cli", "GEMINI_CLI_HOME", ".gemini/settings.json"],
])("%s follows %s, also for a caller that lacks the variable", async (host, variable, file) => {
  using home = makeHome();
  home.caller.env[variable] = join(home.home, "moved");
  await home.install([host]);
  delete home.caller.env[variable];
  expect(home.state(host)).toMatchObject({ state: "installed", path: join(home.home, "moved", file) });
  await home.uninstall();
  expect(Object.keys(home.files())).toEqual([".gitconfig"]);
});

test("VS Code and Copilot CLI share one file, and the plan says so", async () => {
  using home = makeHome();
  await home.install(["vscode", "codex"]);
  expect(planUninstall(home.caller, ["copilot-cli"]).hosts).toEqual(["vscode", "copilot-cli"]);
  await home.uninstall(["copilot-cli"]);
  expect([home.state("vscode").state, home.state("codex").state]).toEqual(["absent", "installed"]);
});

test("what is registered never changes, since a change voids Codex's approval", async () => {
  using home = makeHome();
  await home.install(["codex"]);
  const launcher = `'${home.home}/.belay/bin/belay-hook'`;
  const hooks = (moment) => [
    {
      type: "command",
      command: `test -x ${launcher} && exec ${launcher} codex ${moment}; cat >/dev/null 2>&1; exit 0`,
      timeout: 900,
    },
  ];
  expect(JSON.parse(home.files()[".codex/hooks.json"]).hooks).toEqual({
    PreToolUse: [{ matcher: "*", hooks: hooks("before-tool") }],
    PostToolUse: [{ matcher: "*", hooks: hooks("after-tool") }],
    SessionStart: [{ hooks: hooks("start") }],
    Stop: [{ hooks: hooks("stop") }],
    SessionEnd: [{ hooks: hooks("stop") }],
  });
});

test("Antigravity gets one named hook, with groups only for tool events", async () => {
  using home = makeHome();
  await home.install(["antigravity"]);
  const handlers = [{ type: "command", command: expect.any(String), timeout: 120 }];
  const groups = [{ matcher: "*", hooks: handlers }];
  expect(JSON.parse(home.files()[ANTIGRAVITY])).toEqual({
    belay: { PreToolUse: groups, PostToolUse: groups, SessionStart: handlers, Stop: handlers },
  });
});

test("Gemini CLI's timeout is in milliseconds", () => {
  const caller = { env: { HOME: "/h" }, cwd: "/", platform: "linux" };
  expect(registrationOf("gemini-cli", caller).handler("before-tool").timeout).toBe(900_000);
});

describe("an entry that is switched off", () => {
  test.each([
    ["antigravity", ANTIGRAVITY, (json) => (json.belay.enabled = false)],
    ["claude-code", CLAUDE, (json) => (json.hooks.PreToolUse[0].hooks[0].enabled = false)],
    ["copilot-cli", ".copilot/hooks/belay.json", (json) => (json.enabled = false)],
  ])("on %s is shown, respected and not switched on again", async (host, file, switchOff) => {
    using home = makeHome();
    await home.install([host]);
    expect(isSwitchedOff(home.caller, host)).toBe(false);
    home.edit(file, switchOff);
    expect(home.state(host)).toMatchObject({ state: "disabled", problem: expect.stringContaining('"enabled": false') });
    expect(isSwitchedOff(home.caller, host)).toBe(true);
    expect(planInstall(home.caller, [host]).changes).toEqual([]);
    await home.uninstall();
    expect(home.files()[file]).toBeUndefined();
  });

  test.each([
    ["claude-code", CLAUDE, { disableAllHooks: true }],
    ["gemini-cli", ".gemini/settings.json", { hooksConfig: { enabled: false } }],
    ["gemini-cli", ".gemini/settings.json", { hooksConfig: { disabled: ["belay"] } }],
  ])("by %s's own setting is shown", async (host, file, setting) => {
    using home = makeHome({ [file]: JSON.stringify(setting) });
    await home.install([host]);
    expect(home.state(host).state).toBe("disabled");
  });

  test("in a workspace file does not switch off the user's", async () => {
    using home = makeHome();
    await home.install(["antigravity", "claude-code"]);
    const off = (file) => home.files()[file].replaceAll('"type"', '"enabled": false, "type"');
    writeFiles(home.workspace, { ".agents/hooks.json": off(ANTIGRAVITY), [CLAUDE]: off(CLAUDE) });
    const steered = { ...home.caller, env: { ...home.caller.env, CLAUDE_CONFIG_DIR: join(home.workspace, ".claude") } };
    expect([isSwitchedOff(steered, "antigravity"), isSwitchedOff(steered, "claude-code")]).toEqual([false, false]);
    expect([home.state("antigravity").state, home.state("claude-code").state]).toEqual(["installed", "installed"]);
  });
});

describe("a broken entry", () => {
  const remove = (file) => (home) => rmSync(join(home.home, file), { recursive: true });
  test.each([
    ["was changed", (home) => home.edit(CLAUDE, (json) => (json.hooks.PreToolUse[0].hooks[0].timeout = 5))],
    ["is incomplete", (home) => home.edit(CLAUDE, (json) => delete json.hooks.PreToolUse)],
    ["is gone from", remove(CLAUDE)],
    ["belay-hook is missing", remove(".belay/bin")],
    ["hook program is missing", remove(".belay/bundles")],
    ["list of runtimes is missing", remove(".belay/runtimes.txt")],
    ["cannot be run", (home) => chmodSync(join(home.home, ".belay/bin/belay-hook"), 0o600)],
    ["hook program is missing", (home) => writeFiles(home.home, { ".belay/setup.json": "{" })],
  ])("is shown (%s), and installing again repairs it", async (problem, damage) => {
    using home = makeHome();
    await home.install(["claude-code"]);
    damage(home);
    expect(home.state("claude-code")).toMatchObject({ state: "broken", problem: expect.stringContaining(problem) });
    await home.install(["claude-code"]);
    expect(home.state("claude-code").state).toBe("installed");
  });
});

describe("what keeps a host from calling", () => {
  test("a workspace's switch for all hooks is named", async () => {
    using home = makeHome({ [CLAUDE]: "\uFEFF{}" });
    await home.install(["claude-code"]);
    expect(findObstacles(home.caller, "claude-code")).toEqual([]);
    writeFiles(home.workspace, { ".claude/settings.local.json": '{ "disableAllHooks": true }' });
    expect(findObstacles(home.caller, "claude-code")).toEqual([
      expect.stringMatching(/disableAllHooks.*settings\.local/),
    ]);
  });

  test.each([
    ["claude-code", CLAUDE, "{ /* mine */ }", "comments"],
    ["claude-code", CLAUDE, '{ "model": "opus", }', "trailing commas"],
    ["codex", ".codex/hooks.json", "\uFEFF{}", "byte order mark"],
  ])("%s is known to skip %s when it is %j", async (host, file, text, cure) => {
    using home = makeHome({ [file]: text });
    await home.install([host]);
    expect(findObstacles(home.caller, host)[0]).toMatch(new RegExp(`not plain JSON.*${cure}`));
  });

  test("a neighbour that makes Antigravity drop the file is named", async () => {
    const neighbours = { good: { Stop: [{ command: "a" }] }, bad: { Stop: [{ hooks: [{ command: "b" }] }] } };
    using home = makeHome({ [ANTIGRAVITY]: JSON.stringify(neighbours) });
    await home.install(["antigravity"]);
    expect(findObstacles(home.caller, "antigravity")).toEqual([expect.stringMatching(/^"bad" in /)]);
  });
});
