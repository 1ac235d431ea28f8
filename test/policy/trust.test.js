import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { statSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { expect, test } from "vitest";
import { sha256 } from "../../src/store/hash.ts";
import { approve, readSubject, standingOf } from "../../src/trust/trust.ts";
import { makeSandbox, writeFiles } from "../support/sandbox.js";

const CLI = fileURLToPath(new URL("../../src/cli/main.ts", import.meta.url));
const POLICY = ".belay/policy.json";

const open = () => makeSandbox({ committed: null, unsaved: { [POLICY]: '{ "level": "relaxed" }\n' } });
const belay = ({ env, workspace }, ...args) =>
  spawnSync(process.execPath, [CLI, ...args], { cwd: workspace, env, encoding: "utf8" });
const listed = (sandbox) => JSON.parse(belay(sandbox, "trust", "--list", "--json").stdout);

test("trust belongs to one text at one real path, and a damaged record gives none", async () => {
  using sandbox = open();
  const caller = { env: sandbox.env, cwd: sandbox.workspace, platform: process.platform };
  const subject = readSubject(join(sandbox.workspace, POLICY));
  await approve(caller, subject);
  symlinkSync(sandbox.workspace, join(sandbox.home, "link"));
  expect(standingOf(caller, readSubject(join(sandbox.home, "link", POLICY)))).toBe("trusted");
  expect(standingOf(caller, { ...subject, text: "{}" })).toBe("changed");
  expect(standingOf(caller, { ...subject, path: `${subject.path}.copy` })).toBe("unknown");
  const record = join(sandbox.home, ".belay/trust", `${sha256(subject.path)}.json`);
  expect(statSync(record).mode & 0o777).toBe(0o600);
  writeFileSync(record, "{");
  expect(standingOf(caller, subject)).toBe("unknown");
});

test("belay trust shows the file, needs agreement, logs, lists and revokes", () => {
  using sandbox = open();
  expect(belay(sandbox, "trust", POLICY)).toMatchObject({ status: 1, stdout: expect.stringContaining('"relaxed"') });
  expect(listed(sandbox)).toEqual([]);
  expect(belay(sandbox, "trust", POLICY, "--yes")).toMatchObject({ status: 0, stderr: "" });
  expect(listed(sandbox)).toMatchObject([{ path: join(sandbox.workspace, POLICY), standing: "trusted" }]);
  writeFiles(sandbox.workspace, { [POLICY]: "{}" });
  expect(listed(sandbox)).toMatchObject([{ standing: "changed" }]);
  expect(belay(sandbox, "trust", "--revoke", POLICY).status).toBe(0);
  expect(listed(sandbox)).toEqual([]);
  expect(belay(sandbox, "log").stdout).toMatch(/^(?=.*Trusted )(?=.*Withdrew trust)/s);
}, 60_000);

test("a command finishes its work when the reader of its output has gone", async () => {
  using sandbox = open();
  const child = spawn(process.execPath, [CLI, "trust", POLICY, "--yes"], { cwd: sandbox.workspace, env: sandbox.env });
  child.stdout.destroy();
  expect(await once(child, "exit")).toEqual([0, null]);
  expect(belay(sandbox, "log").stdout).toContain("Trusted ");
}, 60_000);

test("belay trust names what is wrong", () => {
  using sandbox = open();
  expect(belay(sandbox, "trust").status).toBe(2);
  expect(belay(sandbox, "trust", "nope", "-y")).toMatchObject({
    status: 1,
    stderr: expect.stringContaining("does not exist"),
  });
  writeFiles(sandbox.workspace, { [POLICY]: '{\n"level": 1 }' });
  expect(belay(sandbox, "trust", POLICY, "-y").stderr).toContain("policy.json:2: level must be");
}, 60_000);
