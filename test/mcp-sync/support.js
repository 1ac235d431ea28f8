import { existsSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import * as mcp from "../../src/mcp-sync/index.ts";
import { makeSandbox, writeFiles } from "../support/sandbox.js";

export const LIST = ".agents/mcp_config.json";
export const TINY_SERVER = join(import.meta.dirname, "tiny-server.cjs");
/** Put together here, so that no scanner takes this file for a leak. */
export const TOKEN = ["ghp", "a1B2c3D4e5F6g7H8i9J0k1L2m3N4o5P6q7R8"].join("_");

export const listOf = (mcpServers) => `${JSON.stringify({ mcpServers }, undefined, 2)}\n`;

/** A workspace whose list holds these servers, or this text, and the ways to sync it. */
export function makeProject(servers, { env, ...files } = {}) {
  const list = typeof servers === "string" ? servers : listOf(servers);
  const sandbox = makeSandbox({
    committed: null,
    ...files,
    unsaved: { ...(servers && { [LIST]: list }), ...files.unsaved },
  });
  const caller = { env: { ...sandbox.env, ...env }, cwd: sandbox.workspace, platform: process.platform };
  const target = (id) => mcp.locateSource(caller, id === "list" ? undefined : id);
  const wrapper = mcp.wrapperOf(caller, { runtime: process.execPath, bundle: join(import.meta.dirname, "../../dist") });
  const plan = (ids, { source = "list", ...request } = {}) =>
    mcp.planSync(caller, { source: target(source), targets: [ids].flat().map(target), wrapper, ...request });
  const planRestore = (id, backup) => mcp.planSyncRestore(caller, { id: backup, targets: id && [target(id)] });
  return {
    ...sandbox,
    caller,
    plan,
    path: (id) => target(id).path,
    read: (id) => (existsSync(target(id).path) ? readFileSync(target(id).path, "utf8") : undefined),
    write: (id, text) => writeFiles(dirname(target(id).path), { [target(id).path.split("/").at(-1)]: text }),
    servers: (id) => Object.fromEntries(mcp.openTarget(target(id)).servers),
    sync: async (...args) => mcp.applySync(caller, await plan(...args)),
    steps: async (...args) =>
      Object.fromEntries((await plan(...args)).targets[0].steps.map((step) => [step.name, step])),
    restore: (...args) => mcp.applySyncRestore(caller, planRestore(...args)),
  };
}
