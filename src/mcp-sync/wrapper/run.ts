// Starts a local server with its references filled in, for a host that cannot do that itself.
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { constants } from "node:os";
import { join } from "node:path";
import { parseEnv } from "node:util";
import { belayHome, type Caller } from "../../store/caller.ts";
import { errorMessage, unlessMissing } from "../../store/errors.ts";
import { replaceReferences } from "../references.ts";

export interface Wrapped {
  readonly env: Readonly<Record<string, string>>;
  readonly command: string;
  readonly args: readonly string[];
}

/** Reads `[--env NAME=VALUE]… -- COMMAND [ARGUMENT…]`. */
export function readArguments(words: readonly string[]): Wrapped | undefined {
  const env: [string, string][] = [];
  let at = 0;
  for (; words[at] === "--env"; at += 2) {
    const [, name, value = ""] = /^([^=]+)=(.*)$/s.exec(words[at + 1] ?? "") ?? [];
    if (!name) return undefined;
    env.push([name, value]);
  }
  const [dashes, command, ...args] = words.slice(at);
  return dashes === "--" && command ? { env: Object.fromEntries(env), command, args } : undefined;
}

/** Resolves to the server's exit code. It has this process's own streams, so nothing passes through Belay. */
export async function runWrapped(caller: Caller, { env, command, args }: Wrapped): Promise<number> {
  // An editor that was started from a desktop has none of the shell's variables.
  const file = join(belayHome(caller), "mcp.env");
  const stored = parseEnv(new TextDecoder().decode(unlessMissing(() => readFileSync(file))));
  const fill = (text: string): string =>
    replaceReferences(text, ({ name, fallback }) => {
      const value = caller.env[name] || stored[name] || fallback;
      if (value === undefined) throw new Error(`${name} is not set. Export it, or add a line ${name}=… to ${file}.`);
      return value;
    });
  const filled = Object.fromEntries(Object.entries(env).map(([name, value]) => [name, fill(value)]));
  const { x } = await import("tinyexec");
  const nodeOptions = { stdio: "inherit", env: { ...caller.env, ELECTRON_RUN_AS_NODE: undefined, ...filled } } as const;
  const server = x(fill(command), args.map(fill), { nodePath: false, nodeOptions }).process;
  if (!server) throw new Error(`${command} could not be started.`);
  for (const signal of ["SIGINT", "SIGTERM", "SIGHUP"] as const) process.on(signal, () => server.kill(signal));
  const [code, signal] = await once(server, "exit").catch((cause: unknown) => {
    throw new Error(`${command} could not be started: ${errorMessage(cause)}`, { cause });
  });
  return code ?? 128 + constants.signals[signal as NodeJS.Signals];
}
