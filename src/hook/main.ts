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

const WARM_UP_ROUNDS = 40;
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
      const { serve } = await import("../service/serve.ts");
      await Promise.all([serve(thisProcess(), hookProgram), warmUp()]);
      return 0;
    }
    if (name === "job") {
      await (await import("../bridge/runner.ts")).runJob(thisProcess(), argument, hookProgram);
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
  // In a job's worker these calls would be logged as the worker's own.
  const caller = { ...thisProcess(), env: { ...process.env, BELAY_JOB: undefined } };
  for (const host of HOST_IDS) {
    await answerHook(host, Buffer.from(JSON.stringify(shellPayload(host, call))), caller, { hookProgram });
  }
}

/** V8 makes a function fast only once it has run often. Real calls get their turn between the rounds. */
async function warmUp(): Promise<void> {
  for (let round = 0; round < WARM_UP_ROUNDS; round++) {
    await new Promise((resume) => setTimeout(resume, 1));
    await rehearse();
  }
}

export function keepCodeCache(path: string, cache: Uint8Array): void {
  removeOlderThan(dirname(path), CACHE_LIFE_MS);
  writePrivate(path, cache);
}
