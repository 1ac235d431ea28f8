// Approval of single parts of a file, such as its MCP servers, where the person was shown those and not the whole.
import { rmSync } from "node:fs";
import { join } from "node:path";
import * as z from "zod/mini";
import { belayHome, type Caller } from "../store/caller.ts";
import { sha256 } from "../store/hash.ts";
import { readState, updateState } from "../store/state-file.ts";

export type Standing = "trusted" | "changed" | "unknown";

const FORMAT = {
  version: 1,
  schema: z.object({ path: z.string(), parts: z.array(z.tuple([z.string(), z.string()])) }),
};

const recordOf = (caller: Caller, path: string): string =>
  join(belayHome(caller), "trust", "parts", `${sha256(path)}.json`);

/** `path` is a real path, here and below. */
export function readPartStandings(caller: Caller, path: string): (name: string, text: string) => Standing {
  const hashes = new Map(readState(recordOf(caller, path), FORMAT).value?.parts);
  return (name, text) => (!hashes.has(name) ? "unknown" : hashes.get(name) === sha256(text) ? "trusted" : "changed");
}

export async function recordParts(caller: Caller, path: string, texts: ReadonlyMap<string, string>): Promise<void> {
  const hashes = [...texts].map(([name, text]): [string, string] => [name, sha256(text)]);
  await updateState(recordOf(caller, path), FORMAT, (now) => ({
    path,
    parts: [...new Map([...(now?.parts ?? []), ...hashes])],
  }));
}

/** False when no part was approved. */
export function forgetParts(caller: Caller, path: string): boolean {
  const isRecorded = readState(recordOf(caller, path), FORMAT).kind !== "missing";
  rmSync(recordOf(caller, path), { force: true });
  return isRecorded;
}
