import { statSync } from "node:fs";
import { resolve } from "node:path";
import type { Caller } from "../store/caller.ts";
import { realPath } from "../store/real-path.ts";
import { findWorkspace } from "../workspace/index.ts";
import { serveStdio } from "./sdk.ts";
import { createServer } from "./server.ts";

/** Serves until stdin closes. Some hosts start a server in the home folder, where only the guard's tools make sense. */
export function serveOnStdio(given: Caller, hookProgram: string, folder = "."): void {
  const cwd = resolve(given.cwd, folder);
  if (!statSync(cwd, { throwIfNoEntry: false })?.isDirectory()) throw new Error(`${cwd} is not a folder.`);
  // Nothing that the server starts is to inherit the token.
  const { BELAY_PEER_TOKEN: token, ...env } = given.env;
  const caller = { ...given, env, cwd };
  const root = realPath(findWorkspace(caller).roots[0] ?? cwd);
  serveStdio(() => createServer({ caller, root, hookProgram, token: token?.trim() || undefined }));
}
