// Keeps the engine warm. It stores nothing, and declines every call that would have to wait.
import { realpathSync, rmSync, truncateSync, watch } from "node:fs";
import { basename } from "node:path";
import { answerHook } from "../guard/answer.ts";
import { isHostId } from "../hosts/protocol.ts";
import type { Caller } from "../store/caller.ts";
import { isRunning } from "../store/lock.ts";
import { listFolder, writePrivate } from "../store/private-files.ts";
import { ADDRESS_FILE, addressText, readAddressText, servicePath } from "./address.ts";
import { launcherEnvironment } from "./environment.ts";
import { openPipes, type Respond } from "./pipes.ts";
import { DECLINED, replyText, SILENCE_SECONDS, WORKING } from "./protocol.ts";
import { endStarting } from "./start.ts";

const IDLE_MS = 30 * 60_000;
const CHECK_EVERY_MS = 10_000;
const SPEAK_EVERY_MS = (SILENCE_SECONDS * 1000) / 4;

async function answer(
  [host, folder, variables, payload]: readonly Buffer[],
  service: Caller,
  program: string,
): Promise<string> {
  const name = String(host);
  if (!isHostId(name) || !payload) return replyText(DECLINED);
  const caller = {
    env: launcherEnvironment(String(variables), service),
    cwd: realpathSync.native(String(folder)),
    platform: process.platform,
  };
  const output = await answerHook(name, payload, caller, {
    hookProgram: program,
    doNotWait: true,
    later: setImmediate,
  });
  return output ? replyText(output.exitCode, output.stdout, output.stderr) : replyText(DECLINED);
}

function removeAbandonedPipes(caller: Caller): void {
  for (const name of listFolder(servicePath(caller))) {
    const pid = /^(\d+)-/.exec(name)?.[1];
    if (pid && !isRunning(Number(pid))) rmSync(servicePath(caller, name), { recursive: true, force: true });
  }
}

/** Runs until it is idle or no longer the one that the address names. `program` is this process's own bundle. */
export async function serve(caller: Caller, program: string): Promise<void> {
  let lastCall = performance.now();
  let answering = 0;
  const isServing = (): boolean => readAddressText(caller) === address;

  const respond: Respond = (fields, reply) => {
    // A launcher that gave up has judged the call itself, and doing it twice could use up an approval.
    if (!isServing()) return reply(replyText(DECLINED));
    lastCall = performance.now();
    answering++;
    const speaking = setInterval(reply, SPEAK_EVERY_MS, replyText(WORKING));
    void answer(fields, caller, program)
      // The hook's own process knows how to answer for a failure.
      .catch(() => replyText(DECLINED))
      .then((text) => {
        clearInterval(speaking);
        answering--;
        reply(text);
      });
  };

  removeAbandonedPipes(caller);
  const pipes = openPipes(servicePath(caller), respond);
  const address = addressText({ pid: process.pid, pipes: basename(pipes), program });
  writePrivate(servicePath(caller, ADDRESS_FILE), address, { durable: false });
  endStarting(caller);
  await new Promise<void>((end) => {
    const endIfUnwanted = (): void => {
      if (answering === 0 && (!isServing() || performance.now() - lastCall > IDLE_MS)) end();
    };
    process.on("SIGTERM", end).on("SIGINT", end);
    watch(servicePath(caller), endIfUnwanted);
    setInterval(endIfUnwanted, CHECK_EVERY_MS);
  });
  if (isServing()) truncateSync(servicePath(caller, ADDRESS_FILE));
  rmSync(pipes, { recursive: true, force: true });
}
