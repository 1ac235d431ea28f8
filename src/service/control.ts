import { realpathSync, truncateSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import type { Caller } from "../store/caller.ts";
import { unlessMissing } from "../store/errors.ts";
import { isRunning } from "../store/lock.ts";
import { listFolder } from "../store/private-files.ts";
import { ADDRESS_FILE, findService, servicePath, type Address } from "./address.ts";
import { startService } from "./start.ts";

const PATIENCE_MS = 15_000;
const POLL_MS = 20;

async function waitFor<T>(look: () => T | undefined): Promise<T | undefined> {
  const until = performance.now() + PATIENCE_MS;
  let found = look();
  while (!found && performance.now() < until) found = await sleep(POLL_MS).then(look);
  return found;
}

export async function ensureService(caller: Caller, program: string): Promise<Address> {
  if (caller.platform === "win32") throw new Error("Windows has no service: each hook judges in its own process.");
  const look = (): Address | undefined =>
    [findService(caller)].find((service) => service?.program === realpathSync(program));
  if (!look()) startService(caller, program);
  const service = await waitFor(look);
  if (service) return service;
  throw new Error(`The service did not start. It needs mkfifo, and a disk with named pipes at ${servicePath(caller)}.`);
}

/** It is asked through its address, since a recorded process id may be another's by now. */
export async function stopService(caller: Caller): Promise<void> {
  const service = findService(caller);
  unlessMissing(() => truncateSync(servicePath(caller, ADDRESS_FILE)));
  if (!service) return;
  const isGone = (): boolean => !isRunning(service.pid) || !listFolder(servicePath(caller)).includes(service.pipes);
  if (await waitFor(isGone)) return;
  throw new Error(`Process ${service.pid} gets no more calls, but has not ended.`);
}
