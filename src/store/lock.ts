// A lock is a folder of tickets. Whoever adds a ticket and then sees no other holds it. A dead holder's ticket is
// removed by its unique name, so waiters that clear it at the same moment cannot remove each other's. Locks made of
// one shared name (mkdir, proper-lockfile) have that race, and it would fork the audit log's chain.
import { randomUUID } from "node:crypto";
import { readdirSync, rmSync, statSync, utimesSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { errorCode, unlessMissing } from "./errors.ts";
import { makePrivateFolder } from "./private-files.ts";

const HEARTBEAT_MS = 250;
/** A holder in another container looks dead from here, so its ticket must also have missed some heartbeats. */
const DEAD_AFTER_MS = 1000;
/** For a holder that hangs, or whose process id has been given to another program. */
const HUNG_AFTER_MS = 20_000;

export function isRunning(pid: number): boolean {
  try {
    return process.kill(pid, 0);
  } catch (error) {
    return errorCode(error) === "EPERM";
  }
}

function isLive(folder: string, ticket: string): boolean {
  const path = join(folder, ticket);
  const stats = statSync(path, { throwIfNoEntry: false });
  if (!stats) return false;
  const age = Math.abs(Date.now() - stats.mtimeMs);
  if (age < DEAD_AFTER_MS || (age < HUNG_AFTER_MS && isRunning(Number.parseInt(ticket)))) return true;
  rmSync(path, { force: true });
  return false;
}

function tryToTake(folder: string, ticket: string): boolean {
  const hasRival = (): boolean => readdirSync(folder).some((other) => other !== ticket && isLive(folder, other));
  if (hasRival()) return false;
  writeFileSync(join(folder, ticket), "", { mode: 0o600 });
  if (!hasRival()) return true;
  rmSync(join(folder, ticket));
  return false;
}

/** Runs `body` while no other call, in any process, holds the lock `<path>.lock`. Not re-entrant. */
export async function withLock<T>(path: string, body: () => T | Promise<T>, { waitMs = 30_000 } = {}): Promise<T> {
  const folder = `${path}.lock`;
  const ticket = `${process.pid}-${randomUUID()}`;
  const deadline = Date.now() + waitMs;
  makePrivateFolder(folder);
  for (let attempt = 1; !tryToTake(folder, ticket); attempt++) {
    if (Date.now() > deadline) throw new Error(`Another process has held ${folder} for over ${waitMs / 1000} s.`);
    await sleep(Math.random() * Math.min(2 ** attempt, 80));
  }
  const held = join(folder, ticket);
  const heartbeat = setInterval(() => unlessMissing(() => utimesSync(held, new Date(), new Date())), HEARTBEAT_MS);
  try {
    return await body();
  } finally {
    clearInterval(heartbeat);
    rmSync(held, { force: true });
  }
}
