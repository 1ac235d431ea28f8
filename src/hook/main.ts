// Becomes dist/hook-main.js, which start.ts loads.
import { dirname, join } from "node:path";
import { answerHook } from "../guard/answer.ts";
import { ifPossible } from "../guard/faults.ts";
import { PROBE_CONVERSATION } from "../guard/staged.ts";
import { removeOlderThan } from "../guard/tidy.ts";
import { HOST_IDS, isHostId } from "../hosts/protocol.ts";
import { shellPayload } from "../hosts/staged.ts";
import { START_SERVICE } from "../service/protocol.ts";
import { startService } from "../service/start.ts";
import { thisProcess } from "../store/caller.ts";
import { errorMessage } from "../store/errors.ts";
import { writePrivate } from "../store/private-files.ts";
import { runHook } from "./run.ts";

const CACHE_LIFE_MS = 7 * 24 * 60 * 60_000;

/** Only judged, to have V8 compile what everyday calls use. */
const EVERYDAY = `cd "$PWD" && git status --short; grep -rn "a b" src 2>&1 | head -20 >/dev/null || npm test`;

const hookProgram = join(__dirname, "hook.js");

/** Gives the exit code. */
export async function main([name = "", argument = "", wish]: readonly string[]): Promise<number> {
  try {
    if (isHostId(name)) {
      const exitCode = await runHook(name, hookProgram);
      if (wish === START_SERVICE) await ifPossible(() => startService(thisProcess(), hookProgram));
      return exitCode;
    }
    if (name === "service") {
      await (await import("../service/serve.ts")).serve(thisProcess(), hookProgram);
      return 0;
    }
    if (name !== "undo-work") throw new Error(`Name the host: ${HOST_IDS.join(", ")}.`);
    await (await import("../undo/conversations.ts")).runUndoWork(thisProcess(), argument);
    return 0;
  } catch (error) {
    console.error(`belay: ${errorMessage(error)}`);
    return 1;
  }
}

export async function rehearse(): Promise<void> {
  const call = { id: "rehearsal", conversation: PROBE_CONVERSATION, cwd: __dirname, command: EVERYDAY };
  for (const host of HOST_IDS) {
    await answerHook(host, Buffer.from(JSON.stringify(shellPayload(host, call))), thisProcess(), { hookProgram });
  }
}

export function keepCodeCache(path: string, cache: Uint8Array): void {
  removeOlderThan(dirname(path), CACHE_LIFE_MS);
  writePrivate(path, cache);
}
