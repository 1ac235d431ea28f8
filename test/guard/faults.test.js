// When something is wrong. A leftover hook entry is tested with the launcher.
import { chmodSync, copyFileSync, writeFileSync } from "node:fs";
import { delimiter, join } from "node:path";
import { describe, expect, test } from "vitest";
import { buildHook } from "../../scripts/hook-bundle.ts";
import { readHealth } from "../../src/guard/health.ts";
import { HOST_IDS } from "../../src/hosts/protocol.ts";
import { writeFiles } from "../support/sandbox.js";
import { guarded, HOOK, writeTool } from "./support.js";

const PROMPTS = { mode: "default" };
const SILENCE = { kind: "pass", stdout: "", stderr: "", exitCode: 0 };
const saying = (kind, text) => ({ kind, stdout: expect.stringContaining(text) });
const warnings = (box) => readHealth(box.caller).warnings;

describe("a payload that cannot be read", () => {
  test.each(["", "not JSON", "[]", '{"hook_event_name":"PreToolUse","tool":"Bash"}'])(
    "gets no opinion and a warning: %j",
    async (payload) => {
      const box = guarded();
      expect([await box.send(payload), await box.send(payload)]).toEqual([SILENCE, SILENCE]);
      expect(warnings(box)).toMatchObject([{ kind: "payload", host: "claude-code" }]);
      expect(await box.story()).toEqual(["warning failed"]);
    },
  );

  test("passes on every host, and is denied on every host at strict", async () => {
    for (const [level, kind] of Object.entries({ standard: "pass", strict: "deny" })) {
      const box = guarded({ policy: { level } });
      const answers = await Promise.all(HOST_IDS.map((host) => box.send("{", { host })));
      expect(answers.map((answer) => answer.kind)).toEqual(HOST_IDS.map(() => kind));
    }
  });
});

/** The real hook, with a fault put into its engine. */
async function hookWith(box, fault) {
  const folder = join(box.root, "faulty");
  writeFiles(folder, { "package.json": '{ "type": "commonjs" }' });
  copyFileSync(HOOK, join(folder, "hook.js"));
  const contents = `import { judge as real } from "./index.ts?real";
    export const judge = (actions, situation) => { ${fault}; return real(actions, situation); };`;
  const setup = (bundler) =>
    bundler.onLoad({ filter: /src.engine.index\.ts$/ }, ({ suffix }) => (suffix ? undefined : { contents }));
  const options = { bundle: true, platform: "node", mainFields: ["module", "main"], logLevel: "error" };
  await buildHook({ ...options, plugins: [{ name: "fault", setup }] }, folder);
  return join(folder, "hook.js");
}

describe("an action that cannot be judged is asked about as incomplete", () => {
  test("after an engine error", async () => {
    const box = guarded();
    const hook = await hookWith(box, 'if (actions[0].command === "ls") throw new Error("a bug")');
    expect(await box.call("ls", { ...PROMPTS, hook })).toMatchObject(saying("ask", "incomplete"));
    expect(await box.call("ls", { hook })).toMatchObject(saying("deny", "incomplete"));
    expect(box.requests()).toMatchObject([{ findings: [{ rule: "check.incomplete" }] }]);
  });

  test("after git fails", async () => {
    const box = guarded();
    writeFileSync(join(box.workspace, ".git/index"), "damaged");
    expect(await box.call("rm -rf docs", PROMPTS)).toMatchObject(saying("ask", "check.incomplete"));
  });

  test("once the time for it is spent", async () => {
    const box = guarded();
    writeFiles(box.root, { "slow/git": "#!/bin/sh\nexec sleep 60\n" });
    chmodSync(join(box.root, "slow/git"), 0o755);
    const env = { PATH: join(box.root, "slow") + delimiter + box.env.PATH };
    const answer = await box.call("rm -rf docs", { host: "cursor", conversation: undefined, env });
    expect(answer).toMatchObject(saying("deny", "check.incomplete"));
  });
});

test("an engine that fails on a trivial command gives no opinion and a warning", async () => {
  const box = guarded();
  const hook = await hookWith(box, 'throw new Error("a bug")');
  expect(await box.call("rm -rf notes", { hook })).toEqual(SILENCE);
  expect(warnings(box)).toMatchObject([{ kind: "engine", message: expect.stringContaining("a bug") }]);
});

test.each([
  ["16 MiB", "", writeTool("big.txt", "x".repeat(17 * 2 ** 20))],
  ["1 MiB", `echo ${"x".repeat(2 ** 20)}`, {}],
  ["64 levels", `${"echo $(".repeat(70)}ls${")".repeat(70)}`, {}],
])("past the limit of %s, a call is asked about at once", async (limit, command, options) => {
  const box = guarded();
  const payload = JSON.parse(box.payload(command, { ...PROMPTS, ...options }));
  // As hosts send it, with the tool's arguments last.
  const { tool_input, ...head } = payload;
  expect(await box.send(JSON.stringify({ ...head, tool_input }))).toMatchObject(saying("ask", limit));
});

test("an invalid policy file leaves the other layers in force, and is named with its line until it is mended", async () => {
  const rules = [{ id: "shop.seed", decision: "deny", reason: "It resets the shop.", when: ["seed-shop"] }];
  const box = guarded({ policy: { rules }, unsaved: { ".belay/policy.json": '{\n  "level": "lax"\n}\n' } });
  expect(await box.call("ls")).toEqual(SILENCE);
  expect(await box.call("seed-shop")).toMatchObject(saying("deny", "shop.seed"));
  expect(await box.call("rm -rf notes")).toMatchObject(saying("deny", "fs.unsaved-work"));
  const place = `${join(box.workspace, ".belay/policy.json")}:2`;
  expect(warnings(box)).toMatchObject([{ kind: "policy", message: expect.stringContaining(place) }]);
  expect((await box.belay(["check", "ls"])).stderr).toContain(place);
  writeFiles(box.workspace, { ".belay/policy.json": "{}" });
  expect(warnings(box)).toEqual([]);
});

test("with a home that cannot be written, only what git or a build restores passes", async () => {
  const box = guarded({ unsaved: { "node_modules/left/index.js": "0;\n" } });
  // Below a file, which stops root too.
  const env = { BELAY_HOME: join(box.home, ".gitconfig/belay") };
  for (const command of ["ls", "rm README.md", "rm -rf docs node_modules"]) {
    expect(await box.call(command, { env })).toEqual(SILENCE);
  }
  for (const command of ["rm notes/todo.md", "rm -rf notes", "terraform destroy"]) {
    expect(await box.call(command, { env, ...PROMPTS })).toMatchObject({ kind: "ask", stderr: "" });
    const refusal = await box.call(command, { env });
    expect(refusal).toMatchObject({ kind: "deny", stdout: expect.stringMatching(/ENOTDIR.*BELAY_HOME/) });
  }
  expect(await box.call("rm -rf ~", { env, ...PROMPTS })).toMatchObject(saying("deny", "fs.wipe"));
  expect(warnings({ caller: { ...box.caller, env } })).toMatchObject([{ kind: "home" }]);
});
