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
