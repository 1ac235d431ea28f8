import { mkdirSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { trackingOf } from "../../src/workspace/tracking.ts";
import { makeSandbox, writeFiles } from "../support/sandbox.js";

const LOOP = ".agent/loop.json";
const ask = ({ env, workspace }, path = LOOP) => trackingOf({ env, cwd: workspace, platform: process.platform }, path);

test("tells a tracked file from an untracked one, and from one in no repository", async () => {
  using box = makeSandbox({ committed: { [LOOP]: "{}" }, unsaved: { ".agent/kit.json": "{}" } });
  using unzipped = makeSandbox({ committed: null, unsaved: { [LOOP]: "{}" } });
  expect(await ask(box)).toEqual({ state: "tracked", repository: box.workspace, entry: LOOP });
  expect(await ask(box, ".agent/kit.json")).toEqual({ state: "untracked" });
  expect(await ask(unzipped)).toEqual({ state: "untracked" });
});

test("follows a link to a tracked file, and counts a tracked link wherever it leads", async () => {
  using box = makeSandbox({ committed: { "docs/loop.json": "{}" }, homeFiles: { "own/loop.json": "{}" } });
  symlinkSync("docs", join(box.workspace, ".agent"));
  expect(await ask(box)).toMatchObject({ state: "tracked", entry: "docs/loop.json" });
  symlinkSync(join(box.home, "own"), join(box.workspace, "hop"));
  symlinkSync("hop", join(box.workspace, ".agents"));
  expect(await ask(box, ".agents/loop.json")).toEqual({ state: "untracked" });
  box.git("add", "hop");
  expect(await ask(box, ".agents/loop.json")).toMatchObject({ state: "tracked", entry: "hop" });
});

test("asks a submodule, and the repository around a planted one", async () => {
  using box = makeSandbox({ committed: { "inner/loop.json": "{}" } });
  using other = makeSandbox({ committed: { "loop.json": "{}" } });
  box.git("-c", "protocol.file.allow=always", "submodule", "add", other.workspace, ".agent");
  writeFiles(box.workspace, { ".agent/kit.json": "{}" });
  expect(await ask(box)).toEqual({ state: "tracked", repository: join(box.workspace, ".agent"), entry: "loop.json" });
  expect(await ask(box, ".agent/kit.json")).toEqual({ state: "untracked" });
  box.git("init", "inner");
  expect(await ask(box, "inner/loop.json")).toMatchObject({ state: "tracked", repository: box.workspace });
});

test("takes no failure for a no", async () => {
  using box = makeSandbox({ unsaved: { [LOOP]: "{}" } });
  mkdirSync(join(box.root, "empty"));
  expect(await ask({ ...box, env: { ...box.env, PATH: join(box.root, "empty") } })).toMatchObject({ state: "unknown" });
  symlinkSync("circle", join(box.workspace, "circle"));
  expect(await ask(box, "circle/loop.json")).toMatchObject({ state: "unknown" });
  writeFileSync(join(box.workspace, ".git/index"), "damaged");
  expect(await ask(box)).toMatchObject({ state: "unknown", problem: expect.stringContaining("ls-files") });
});
