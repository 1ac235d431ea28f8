import { execFileSync, spawnSync } from "node:child_process";
import { hash } from "node:crypto";
import { lstatSync, readdirSync, readFileSync, readlinkSync } from "node:fs";
import { join } from "node:path";
import { buildSync } from "esbuild";
import { expect } from "vitest";
import { builtInPolicy } from "../../src/engine/policy/layers.ts";
import { planNewestLoss, planRestore, restore, takeSnapshot } from "../../src/undo/index.ts";
import { makeSandbox } from "../support/sandbox.js";

export const CLI = join(import.meta.dirname, "../../dist/cli.js");
export const soon = () => performance.now() + 50_000;

/** Every path below the folder with its type, mode and content. Names are bytes, spelled as Latin-1. */
export function treeOf(folder, leaveOut = [".git"], prefix = "") {
  const tree = {};
  for (const bytes of readdirSync(folder, "buffer")) {
    const name = prefix + bytes.toString("latin1");
    if (leaveOut.includes(name)) continue;
    const path = Buffer.concat([Buffer.from(folder), Buffer.from("/"), bytes]);
    const stats = lstatSync(path);
    const mode = (stats.mode & 0o7777).toString(8);
    if (stats.isSymbolicLink()) tree[name] = `link ${readlinkSync(path, "latin1")}`;
    else if (stats.isFile()) tree[name] = `file ${mode} ${hash("sha1", readFileSync(path))}`;
    else Object.assign(tree, { [name]: `folder ${mode}` }, treeOf(path, leaveOut, `${name}/`));
  }
  return tree;
}

/** A sandbox with what undo needs. `sh` really runs, in the sandbox's workspace. */
export function makeWorkspace(options) {
  const box = makeSandbox(options);
  const { workspace, env, git } = box;
  const caller = { env, cwd: workspace, platform: process.platform };
  const scope = { caller, workspace: [workspace], policy: builtInPolicy() };
  const at = (name) => join(workspace, name);
  const sh = (script) =>
    execFileSync("bash", ["-ec", script], { cwd: workspace, env, encoding: "utf8", stdio: "pipe" });
  const atRisk = (names, repository) => ({
    paths: names.map(at),
    repositories: repository ? [{ root: workspace, index: false, refs: [], ...repository }] : [],
    onlyCopy: true,
  });
  const trySaving = (names, repository, title = "a step") =>
    takeSnapshot(scope, atRisk(names, repository), { title, deadline: soon() });
  async function save(...args) {
    const result = await trySaving(...args);
    expect(result).toEqual({ kind: "saved", id: expect.any(String) });
    return result.id;
  }
  async function undo(id, chosen) {
    const result = await restore(scope, await (id ? planRestore(scope, id) : planNewestLoss(scope)), chosen?.map(at));
    expect(result.failures).toEqual([]);
    return result.undo;
  }
  return {
    ...box,
    caller,
    scope,
    store: join(box.home, ".belay", "undo"),
    at,
    sh,
    atRisk,
    trySaving,
    save,
    undo,
    read: (name) => readFileSync(at(name), "utf8"),
    tip: (ref) => git("rev-parse", ref).trim(),
    tree: (...leaveOut) => treeOf(workspace, [".git", ...leaveOut]),
    gitState: () => sh("git ls-files --stage; git for-each-ref; git stash list; cat .git/HEAD; git status --porcelain"),
    belay: (...args) => spawnSync(process.execPath, [CLI, ...args], { cwd: workspace, env, encoding: "utf8" }),
  };
}

/** Bundles driver.js, which does undo's work in a process of its own. */
export function buildDriver(folder) {
  const outfile = join(folder, "driver.cjs");
  const entryPoints = [join(import.meta.dirname, "driver.js")];
  buildSync({
    entryPoints,
    outfile,
    bundle: true,
    platform: "node",
    mainFields: ["module", "main"],
    logLevel: "error",
  });
  return outfile;
}
