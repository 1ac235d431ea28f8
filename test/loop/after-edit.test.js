import { chmodSync, symlinkSync } from "node:fs";
import { delimiter, dirname, join, resolve } from "node:path";
import { describe, expect, onTestFinished, test } from "vitest";
import { planAfterEdit, turnOff, turnOn } from "../../src/after-edit/approval.ts";
import { announceWindow } from "../../src/guard/windows.ts";
import { writeFiles } from "../support/sandbox.js";
import { findTool } from "../support/tools.js";
import { project } from "./support.js";

const FILE = ".belay/after-edit.json";
const NO_TODO = { commands: [{ files: "*.txt", run: "! grep -Hn TODO {file}" }] };

async function approved(unsaved, settings, tool) {
  const box = project({
    committed: null,
    unsaved: { ...unsaved, ...(settings && { [FILE]: JSON.stringify(settings) }) },
  });
  if (tool) box.env.PATH = dirname(tool) + delimiter + box.env.PATH;
  await turnOn(box.caller, planAfterEdit(box.caller, box.workspace));
  return box;
}

describe("the project's own tools", { timeout: 180_000 }, () => {
  const ESLINT = 'export default [{ rules: { "no-undef": "error", "prefer-const": "error", "no-console": "warn" } }];';

  async function javascript(unsaved, settings) {
    const box = await approved({ "web/.prettierrc": "{}", "web/eslint.config.mjs": ESLINT, ...unsaved }, settings);
    symlinkSync(resolve("node_modules"), join(box.workspace, "node_modules"));
    box.env.PATH = [dirname(process.execPath), "/usr/bin", "/bin"].join(delimiter);
    return box;
  }

  test("Prettier and ESLint fix what they can and report the rest", async () => {
    const box = await javascript({ "web/[id].js": "let a   = missing;export {a}" });
    const said = await box.edit("web/[id].js");
    expect(box.read("web/[id].js")).toBe("const a = missing;\nexport { a };\n");
    expect(said).toMatch(/was reformatted[^]*ESLint found problems in web\/\[id\]\.js[^]*'missing' is not defined/);
    box.write({ "web/[id].js": "export const a = 1;\n" });
    expect(await box.edit("web/[id].js")).toBeUndefined();
  });

  test("without fix they change nothing, and a warning counts", async () => {
    const text = "/* global console */ console.log( 1 )";
    const box = await javascript({ "web/a.js": text }, { fix: false });
    expect(await box.edit("web/a.js")).toMatch(/Prettier found problems[^]*no-console/);
    expect(box.read("web/a.js")).toBe(text);
  });

  test("a tool that the project does not configure stays out, and a broken one is not clean", async () => {
    const box = await javascript({ "a.js": "let  a", "web/eslint.config.mjs": "throw 1", "web/a.js": "" });
    expect([await box.edit("a.js"), box.read("a.js")]).toEqual([undefined, "let  a"]);
    expect(await box.edit("web/a.js")).toContain("ESLint did NOT check web/a.js");
  });

  const [ruff, dotnet, pwsh] = ["ruff", "dotnet", "pwsh"].map(findTool);

  test.skipIf(!ruff)("Ruff formats, and keeps an import that the next edit may use", async () => {
    const box = await approved({ "-a.py": "import os\n\nx=missing\n" }, undefined, ruff);
    expect(await box.edit("-a.py")).toMatch(/Ruff found problems[^]*F401[^]*F821/);
    expect(box.read("-a.py")).toBe("import os\n\nx = missing\n");
  });

  test.skipIf(!dotnet)("dotnet format formats that file alone", async () => {
    const unsaved = {
      "shop/Shop.csproj": `<Project Sdk="Microsoft.NET.Sdk"><PropertyGroup><TargetFramework>net10.0</TargetFramework></PropertyGroup></Project>`,
      "shop/nuget.config": "<configuration><packageSources><clear /></packageSources></configuration>",
      "shop/cart/A.cs": "class   A { }\n",
      "shop/B.cs": "class   B { }\n",
    };
    const box = await approved(unsaved, undefined, dotnet);
    Object.assign(box.env, {
      DOTNET_CLI_TELEMETRY_OPTOUT: "1",
      DOTNET_CLI_WORKLOAD_UPDATE_NOTIFY_DISABLE: "1",
      DOTNET_SYSTEM_GLOBALIZATION_INVARIANT: "1",
    });
    expect(await box.edit("shop/cart/A.cs")).toMatch(/\nshop\/cart\/A\.cs was reformatted.*$/);
    expect([box.read("shop/cart/A.cs"), box.read("shop/B.cs")]).toEqual(["class A { }\n", "class   B { }\n"]);
  });

  test.skipIf(!pwsh)("PowerShell reports a missing analyser, and the findings of a stand-in for it", async () => {
    const box = await approved({ "it's.ps1": "ls\n" }, undefined, pwsh);
    Object.assign(box.env, {
      POWERSHELL_TELEMETRY_OPTOUT: "1",
      POWERSHELL_UPDATECHECK: "Off",
    });
    expect(await box.edit("it's.ps1")).toMatch(/did NOT check[^]*module is not installed/);
    const finding =
      "@{ Line = 1; Column = 1; Severity = 'Warning'; Message = (Get-Content $Path); RuleName = 'Alias' }";
    writeFiles(box.home, {
      ".local/share/powershell/Modules/PSScriptAnalyzer/PSScriptAnalyzer.psm1": `function Invoke-ScriptAnalyzer($Path, $Severity) { ${finding} }`,
    });
    expect(await box.edit("it's.ps1")).toContain("1:1 Warning ls (Alias)");
  });
});

describe("what could not be checked is reported", () => {
  test("a missing tool", async () => {
    const box = await approved({
      "a.js": "",
      "package.json": '{ "devDependencies": { "prettier": "3" } }',
      "a.cs": "",
    });
    box.env.PATH = "";
    expect(await box.edit("a.js")).toContain("Prettier did NOT check a.js: prettier is not installed");
    expect(await box.edit("a.cs")).toContain("did NOT check a.cs: no project file");
  });

  test("a timeout of the project's own copy", async () => {
    const box = await approved({ "a.py": "", ".venv/bin/ruff": "#!/bin/sh\nsleep 60\n" }, { timeoutSeconds: 0.2 });
    chmodSync(join(box.workspace, ".venv/bin/ruff"), 0o755);
    expect(await box.edit("a.py")).toContain("Ruff did NOT check a.py: it timed out");
  });

  test.for([
    ["no-such-linter {file}", "exit code 127"],
    ["rm -r notes", "the guard does not let it through"],
  ])("the command %s", async ([run, why]) => {
    const box = await approved({ "notes/a.txt": "mine" }, { commands: [{ files: ["notes/**"], run }] });
    expect(await box.edit("notes/a.txt")).toMatch(new RegExp(`did NOT check.*${why}`));
    expect(box.has("notes/a.txt")).toBe(true);
  });
});

describe("trust", () => {
  const TOUCH = { commands: [{ files: "*", run: "touch ran" }] };

  test("nothing runs before approval, in Restricted Mode, after a change, or once it is withdrawn", async () => {
    const box = project({ unsaved: { [FILE]: JSON.stringify(TOUCH), "a.txt": "" } });
    expect(await box.edit("a.txt")).toBeUndefined();
    await box.trust(FILE);
    const close = announceWindow(box.caller, [box.workspace], true);
    onTestFinished(close);
    expect(await box.edit("a.txt")).toBeUndefined();
    close();
    box.write({ [FILE]: JSON.stringify({ ...TOUCH, fix: false }) });
    expect(await box.edit("a.txt")).toContain("has changed since it was approved");
    await box.trust(FILE);
    await turnOff(box.caller, box.workspace);
    await box.edit("a.txt");
    expect(box.has("ran")).toBe(false);
    await box.trust(FILE);
    await box.edit("a.txt");
    expect(box.has("ran")).toBe(true);
  });

  test("only the project's own files are checked", async () => {
    const box = await approved({ "../shop-old/a.txt": "", "node_modules/a.txt": "" }, TOUCH);
    symlinkSync("../shop-old/a.txt", join(box.workspace, "link.txt"));
    for (const path of ["../shop-old/a.txt", "link.txt", "node_modules/a.txt", "gone.txt"]) await box.edit(path);
    expect(box.has("ran")).toBe(false);
  });

  test("a file's name stays text, and findings are redacted", async () => {
    const name = `a'"$(touch ran)\`touch ran\` $&.txt`;
    const box = await approved({ [name]: "TODO password=Xk29_ss81Lq0" }, NO_TODO);
    const said = await box.edit(name);
    expect(said).toContain(`${name}:1:TODO`);
    expect([box.has("ran"), said.includes("Xk29_ss81Lq0")]).toEqual([false, false]);
  });

  test("faulty settings cannot be turned on", () => {
    const box = project({ committed: null, unsaved: { [FILE]: '{ "tools": ["black"] }' } });
    expect(() => planAfterEdit(box.caller, box.workspace)).toThrow("tools.0 must be one of prettier");
  });
});

describe("hosts", () => {
  const found = expect.stringContaining("a.txt:1:TODO");
  const open = () => approved({ "a.txt": "TODO", "b.txt": "TODO" }, NO_TODO);

  test("Cursor, VS Code and Windsurf hear the findings in their own form", async () => {
    const box = await open();
    const [cwd, path] = [box.workspace, join(box.workspace, "a.txt")];
    const cursor = { cursor_version: "3", hook_event_name: "postToolUse", workspace_roots: [cwd], tool_name: "Write" };
    expect(await box.said("cursor", { ...cursor, tool_input: { file_path: path } })).toEqual({
      additional_context: found,
    });
    const vscode = { cwd, timestamp: "", hook_event_name: "PostToolUse", tool_use_id: "1", tool_name: "create_file" };
    expect(await box.said("copilot-cli", { ...vscode, tool_input: { filePath: path } })).toEqual({
      hookSpecificOutput: { hookEventName: "PostToolUse", additionalContext: found },
    });
    const windsurf = { agent_action_name: "post_write_code", tool_info: { file_path: path, edits: [] } };
    expect(await box.send("windsurf", windsurf)).toEqual({ stdout: "", stderr: found, exitCode: 2 });
  });

  test("Antigravity hears what is still wrong at its next stop, once", async () => {
    const box = await open();
    const say = (fields) =>
      box.said("antigravity", { conversationId: "talk", workspacePaths: [box.workspace], error: "", ...fields });
    const edit = (TargetFile) => say({ stepIdx: 1, toolCall: { name: "write_to_file", args: { TargetFile } } });
    expect([await edit("a.txt"), await edit("b.txt")]).toEqual([{}, {}]);
    box.write({ "b.txt": "" });
    await edit("b.txt");
    const answer = await say({ executionNum: 0 });
    expect(answer).toEqual({ decision: "continue", reason: found });
    expect(answer.reason).not.toContain("b.txt");
    expect(await say({ executionNum: 1 })).toEqual({});
  });
});
