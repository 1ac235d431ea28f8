import { spawn } from "node:child_process";
import { once } from "node:events";
import { statSync } from "node:fs";
import { join } from "node:path";
import { makeSandbox } from "../support/sandbox.js";

export function makeHome(unsaved = {}) {
  const sandbox = makeSandbox({ committed: null, unsaved });
  const caller = { env: sandbox.env, cwd: sandbox.workspace, platform: process.platform };
  return { ...sandbox, caller, belay: join(sandbox.home, ".belay"), file: (name) => join(sandbox.workspace, name) };
}

export const modeOf = (path) => statSync(path).mode & 0o777;

/** Runs module code in a process of its own, where `store(name)` imports a file of src/store and `caller` is set. */
export function startProcess({ env, workspace }, code) {
  const folder = JSON.stringify(new URL("../../src/store/", import.meta.url));
  const source = `const store = (name) => import(${folder} + name);
    const caller = (await store("caller.ts")).thisProcess();
    ${code}`;
  const options = { env, cwd: workspace, stdio: ["ignore", "pipe", "inherit"] };
  const child = spawn(process.execPath, ["--input-type=module", "-e", source], options);
  return { child, ready: once(child.stdout, "data"), ended: once(child, "close") };
}
