import { readFileSync } from "node:fs";
import { parse } from "unbash";
import type { Caller } from "../store/caller.ts";

const MOST_REMEMBERED = 32;
const remembered = new Map<string, Caller["env"]>();

function parseExports(text: string): Caller["env"] {
  const { commands, errors } = parse(text);
  if (errors?.length) throw new Error("the launcher's environment cannot be read");
  const env: Record<string, string> = {};
  for (const { command } of commands) {
    const last = command.type === "Command" ? command.args.at(-1) : undefined;
    // Bash lists arrays and names without a value too, but passes neither on.
    if (last?.type === "Assignment" && last.value.type === "Word") env[last.name] = last.value.value;
  }
  return env;
}

/** The variables in the output of `export -p`. An agent sends the same text with every call. */
export function readExports(text: string): Caller["env"] {
  if (remembered.size > MOST_REMEMBERED) remembered.clear();
  const env = remembered.get(text) ?? parseExports(text);
  remembered.set(text, env);
  return env;
}

/** What the process started with, and the home that the launcher then sets. */
function readProcess(pid: string, belayHome: string | undefined): Caller["env"] {
  const env: Record<string, string | undefined> = {};
  for (const entry of readFileSync(`/proc/${pid}/environ`, "utf8").split("\0")) {
    const equals = entry.indexOf("=");
    if (equals > 0) env[entry.slice(0, equals)] = entry.slice(equals + 1);
  }
  env.BELAY_HOME = belayHome;
  return env;
}

export const launcherEnvironment = (field: string, service: Caller): Caller["env"] =>
  /^\d+$/.test(field) ? readProcess(field, service.env.BELAY_HOME) : readExports(field);
