// For a host that tells the model nothing after a tool: the findings wait for the conversation's next stop.
import { rmSync } from "node:fs";
import { dirname, join } from "node:path";
import * as z from "zod/mini";
import { removeOlderThan } from "../guard/tidy.ts";
import type { Caller } from "../store/caller.ts";
import { sha256 } from "../store/hash.ts";
import { listFolder } from "../store/private-files.ts";
import { headOf } from "../store/program-output.ts";
import { readState, writeState } from "../store/state-file.ts";
import { parkedFolder } from "./place.ts";
import { forAgent } from "./report.ts";

const LIFE_MS = 24 * 60 * 60_000;
const MOST_DELIVERED = 20_000;

const format = { version: 1, schema: z.object({ text: z.string() }) };

/** Replaces what waits about this file. An empty text takes it back. */
export function park(caller: Caller, conversation: string | undefined, file: string, text: string): void {
  const folder = parkedFolder(caller, conversation);
  const path = join(folder, `${sha256(file)}.json`);
  if (text === "") return rmSync(path, { force: true });
  writeState(path, format, { text }, { durable: false });
  removeOlderThan(dirname(folder), LIFE_MS);
}

/** Each finding is handed over once, so one that cannot be fixed holds no agent for ever. */
export function takeParked(caller: Caller, conversation: string | undefined): string | undefined {
  const folder = parkedFolder(caller, conversation);
  const texts = listFolder(folder).flatMap((name) => readState(join(folder, name), format).value?.text ?? []);
  rmSync(folder, { recursive: true, force: true });
  return texts.length > 0 ? forAgent(headOf(texts.join("\n"), MOST_DELIVERED)) : undefined;
}
