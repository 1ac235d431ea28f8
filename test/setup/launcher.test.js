import {
  existsSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  rmSync,
  statSync,
  symlinkSync,
  writeFileSync,
} from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { HOST_IDS } from "../../src/hosts/protocol.ts";
import { planInstall, refreshOwner, releaseOwner } from "../../src/setup/index.ts";
import { findTool } from "../support/tools.js";
import { makeHome } from "./support.js";

const AWKWARD_NAME = "Zoë O'Neil’s $HOME `x` & (co)";
const SILENT = { status: 0, stdout: "", stderr: "", error: undefined };
const nameOf = (host) => (host === "vscode" ? "copilot-cli" : host);

/** Stands in for an editor's own program, which is Node only when told so. */
function editorProgram(home, name) {
  const path = join(home.root, name);
  const script = `#!/bin/sh\n[ "$ELECTRON_RUN_AS_NODE" = 1 ] || exit 9\nEDITOR='${name}' exec '${process.execPath}' "$@"\n`;
  writeFileSync(path, script, { mode: 0o755 });
  return { runtime: path, electron: true };
}

test.each(["/bin/sh", "/bin/bash"])("under %s, every command reaches the hook from an awkward home", async (shell) => {
  using home = makeHome({}, { name: AWKWARD_NAME });
  await home.install(HOST_IDS);
  for (const host of HOST_IDS) {
    expect(home.call(host, { shell: [shell, "-c"], input: "é\n", env: { PATH: "", EXIT_WITH: "2" } })).toMatchObject({
      status: 2,
      stderr: "",
      report: { args: [nameOf(host), "before-tool"], input: "é\n", env: { BELAY_HOME: join(home.home, ".belay") } },
    });
  }
});

test("variables that a workspace can set do not steer the hook", async () => {
  using home = makeHome();
  await home.install(["claude-code"]);
  const env = { BELAY_HOME: home.workspace, NODE_OPTIONS: "--require ./missing.js" };
  expect(home.call("claude-code", { env }).report.env.BELAY_HOME).toBe(join(home.home, ".belay"));
});

test.each([".belay", ".belay/bundles", ".belay/runtimes.txt", "../editor"])(
  "a leftover entry is silent, and reads its payload, once %s is gone",
  async (gone) => {
    using home = makeHome();
    await home.install(HOST_IDS, home.owner("a", "1.0.0", editorProgram(home, "editor")));
    rmSync(join(home.home, gone), { recursive: true });
    for (const host of HOST_IDS) expect(home.call(host, { input: "x".repeat(1e6) })).toEqual(SILENT);
  },
);

test("Node serves before an editor, and the editor once Node is gone", async () => {
  using home = makeHome();
  const node = join(home.root, "node");
  symlinkSync(process.execPath, node);
  await home.install(["codex"], home.owner("editor", "1.0.0", editorProgram(home, "an editor")));
  await refreshOwner(home.caller, home.owner("npm", "1.0.0", { runtime: node }));
  expect(home.call("codex").report.env.EDITOR).toBeUndefined();
  rmSync(node);
  expect(home.call("codex").report.env.EDITOR).toBe("an editor");
  rmSync(join(home.root, "an editor"));
  expect(home.state("codex")).toMatchObject({ state: "broken", problem: expect.stringContaining("runtime is gone") });
});

test("the hook outlives an upgrade of Node behind a package manager's link", async () => {
  using home = makeHome();
  const [versioned, link] = [editorProgram(home, "node").runtime, join(home.root, "bin/node")];
  mkdirSync(join(home.root, "bin"));
  symlinkSync(versioned, link);
  home.caller.env.PATH = join(home.root, "bin");
  await home.install(["codex"], home.owner("npm", "1.0.0", { runtime: versioned }));
  for (const path of [versioned, link]) rmSync(path);
  symlinkSync(process.execPath, link);
  expect(home.call("codex").report.version).toBe("1.0.0");
});

test("an update changes no host's file, and the hook works before and after the new version starts", async () => {
  using home = makeHome();
  const old = home.owner("editor", "1.9.0");
  await home.install(HOST_IDS, old);
  const files = home.files();
  rmSync(old.bundle, { recursive: true });
  expect(home.call("antigravity").report.version).toBe("1.9.0");
  for (const _start of [1, 2]) await refreshOwner(home.caller, home.owner("editor", "1.10.0"));
  expect(home.call("antigravity").report.version).toBe("1.10.0");
  expect(home.files()).toEqual(files);
  expect(readdirSync(join(home.home, ".belay/bundles"))).toEqual([expect.stringMatching(/^1\.10\.0-/)]);
});

test("the highest version serves, and the hooks go with the last owner", async () => {
  using home = makeHome({ ".codex/hooks.json": "{ }" });
  const before = home.files();
  await home.install(["codex"], home.owner("new", "1.10.0"));
  const others = [home.owner("old", "1.9.0"), home.owner("beta", "1.10.0-beta.1"), home.owner("vanished", "0.1.0")];
  await Promise.all(others.map((owner) => refreshOwner(home.caller, owner)));
  rmSync(others[2].bundle, { recursive: true });
  for (const [id, version] of [
    ["new", "1.10.0"],
    ["beta", "1.10.0-beta.1"],
    ["old", "1.9.0"],
  ]) {
    expect(home.call("codex").report.version).toBe(version);
    await releaseOwner(home.caller, id);
  }
  expect(home.files()).toEqual(before);
  expect(existsSync(join(home.home, ".belay/bin/belay-hook"))).toBe(false);
});

test("an editor's start writes nothing before hooks were set up", async () => {
  using home = makeHome();
  await refreshOwner(home.caller, home.owner());
  expect(existsSync(join(home.home, ".belay"))).toBe(false);
});

test("only the hook's files are copied, and only their owner can read them", async () => {
  using home = makeHome();
  await home.install(["codex"]);
  const folder = join(home.home, ".belay");
  const names = readdirSync(folder, { recursive: true });
  expect(names.filter((name) => name.endsWith(".js"))).toEqual([expect.stringMatching(/hook\.js$/)]);
  expect(names.filter((name) => statSync(join(folder, name)).mode & 0o077)).toEqual([]);
});

describe("on Windows", () => {
  const pwsh = findTool("pwsh");
  const shell = [pwsh, "-NoProfile", "-NonInteractive", "-Command"];
  const env = {
    POWERSHELL_TELEMETRY_OPTOUT: "1",
    POWERSHELL_UPDATECHECK: "Off",
    DOTNET_SYSTEM_GLOBALIZATION_INVARIANT: "1",
  };

  /** There is no cmd here, so a shell script takes the place of the batch file. */
  async function installWithStandIn(home, hosts) {
    await home.install(hosts);
    const script = `#!/bin/sh\nprintf '{"args":"%s","input":"%s"}' "$*" "$(cat)"\nexit 2\n`;
    writeFileSync(join(home.home, ".belay/bin/belay-hook.cmd"), script);
  }

  test.skipIf(!pwsh).each(["vscode", "claude-code", "codex", "gemini-cli", "windsurf"])(
    "PowerShell hands %s's payload and exit code through, and is silent without the launcher",
    async (host) => {
      using home = makeHome({}, { platform: "win32", name: AWKWARD_NAME });
      await installWithStandIn(home, [host]);
      const report = { args: `${nameOf(host)} before-tool`, input: "é" };
      expect(home.call(host, { shell, env, input: "é" })).toMatchObject({ status: 2, stderr: "", report });
      rmSync(join(home.home, ".belay"), { recursive: true });
      expect(home.call(host, { shell, env })).toEqual(SILENT);
    },
  );

  test.skipIf(!pwsh)("Cursor's command works from within PowerShell", async () => {
    using home = makeHome({}, { platform: "win32", name: "Zoë O'Neil" });
    await installWithStandIn(home, ["cursor"]);
    writeFileSync(join(home.temp, "powershell"), `#!/bin/sh\nexec '${pwsh}' "$@"\n`, { mode: 0o755 });
    const { report } = home.call("cursor", { shell, env: { ...env, PATH: `${home.temp}:/bin` }, input: "é" });
    expect(report).toEqual({ args: "cursor before-tool", input: "é" });
  });

  test("Antigravity's command has no quotes and no space in its path", async () => {
    using home = makeHome({}, { platform: "win32" });
    await home.install(["antigravity"]);
    const launcher = String.raw`..\..\.belay\bin\belay-hook.cmd`;
    expect(home.command("antigravity")).toBe(
      `if exist ${launcher} (call ${launcher} antigravity before-tool) & exit 0`,
    );
  });

  test("neither the launcher nor its list of runtimes spells a user's name, which cmd could garble", async () => {
    using home = makeHome({}, { platform: "win32", name: "Zoë" });
    await home.install(["codex"], home.owner("editor", "1.0.0", { runtime: join(home.home, "Programs/Code.exe") }));
    const read = (name) => readFileSync(join(home.home, ".belay", name), "utf8");
    expect(read("bin/belay-hook.cmd")).toMatch(/^(?:[ -~]*\r\n)+$/);
    expect(read("runtimes.txt")).toBe("../Programs/Code.exe\n");
  });

  test("a path that Antigravity's command cannot hold is refused", () => {
    using home = makeHome({}, { platform: "win32", env: { BELAY_HOME: "my state" } });
    const { changes, refused } = planInstall(home.caller, ["antigravity"]);
    expect([changes, refused]).toEqual([[], [{ host: "antigravity", problem: expect.stringContaining("BELAY_HOME") }]]);
  });
});
