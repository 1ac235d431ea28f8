import { spawn } from "node:child_process";
import { existsSync, statSync, utimesSync } from "node:fs";
import { dirname } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import * as z from "zod/mini";
import { loadPolicy } from "../policy/load.ts";
import { belayHome, type Caller } from "../store/caller.ts";
import { withLock } from "../store/lock.ts";
import { readState, writeState } from "../store/state-file.ts";
import { contentsOf, findSnapshot } from "./catalog.ts";
import { takeCheckpoint } from "./checkpoint.ts";
import type { Snapshot } from "./format.ts";
import { isSweepDue, sweep } from "./retention.ts";
import { type CheckpointCall, conversationPath } from "./schedule.ts";
import type { UndoScope } from "./scope.ts";

const FIRST_CHECKPOINT_MS = 5000;
const LATER_CHECKPOINT_MS = 120_000;
const FIRST_PAUSE_MS = 2000;
const PAUSE_MS = 10_000;
/** Where checkpoints are slow, they are spaced out to take about a tenth of the time. */
const PAUSE_PER_WORK = 10;

/** The ids of the conversation's checkpoints. `first` is absent when that one failed. */
const FORMAT = { version: 1, schema: z.object({ first: z.optional(z.string()), latest: z.optional(z.string()) }) };

const workSchema = z.object({
  workspace: z.array(z.string()),
  conversation: z.string(),
  agent: z.optional(z.string()),
});

const dueIn = (path: string, ms: number): void => utimesSync(path, new Date(), new Date(Date.now() + ms));

/** The checkpoint from before the conversation's first step, while it is kept. */
export function firstCheckpoint(caller: Caller, conversation: string): Snapshot | undefined {
  const first = readState(conversationPath(caller, conversation), FORMAT).value?.first;
  return first ? findSnapshot(caller, first) : undefined;
}

/** Calls that arrive together all wait for the one checkpoint, so that none of their steps runs before it. */
export async function beginConversation(scope: UndoScope, call: CheckpointCall): Promise<void> {
  const { conversation, agent } = call;
  const path = conversationPath(scope.caller, conversation);
  const title = "Start of the conversation";
  const begin = async (): Promise<Snapshot | undefined> => {
    if (existsSync(path)) return undefined;
    const deadline = Math.min(call.deadline, performance.now() + FIRST_CHECKPOINT_MS);
    let checkpoint: Snapshot | undefined;
    try {
      return (checkpoint = await takeCheckpoint(scope, { title, conversation, agent, deadline, start: true }));
    } finally {
      // Also after a failure: a second try would take the conversation's own work for the person's starting point.
      writeState(path, FORMAT, { first: checkpoint?.id, latest: checkpoint?.id }, { durable: false });
      dueIn(path, FIRST_PAUSE_MS);
    }
  };
  const checkpoint = await withLock(path, begin, { waitMs: 2 * FIRST_CHECKPOINT_MS });
  if (checkpoint && (wasCutShort(scope.caller, checkpoint) || isSweepDue(scope.caller))) startUndoWork(scope, call);
}

function wasCutShort(caller: Caller, checkpoint: Snapshot): boolean {
  return Date.now() - checkpoint.time >= FIRST_CHECKPOINT_MS || !contentsOf(caller, checkpoint).baseline?.complete;
}

/** Leaves the next checkpoint and the sweep to a process that outlives the hook and holds none of its pipes. */
export function startUndoWork({ caller, workspace }: UndoScope, call: CheckpointCall): void {
  const { conversation, agent, hookProgram } = call;
  const path = conversationPath(caller, conversation);
  dueIn(path, PAUSE_MS);
  spawn(process.execPath, [hookProgram, "undo-work", JSON.stringify({ workspace, conversation, agent })], {
    // Not the workspace, which Windows could not delete meanwhile.
    cwd: dirname(path),
    env: { ...caller.env, BELAY_HOME: belayHome(caller), ELECTRON_RUN_AS_NODE: "1" },
    detached: true,
    stdio: "ignore",
    windowsHide: true,
  })
    // The next call that is due tries again.
    .on("error", () => undefined)
    .unref();
}

/** Gives how long it took. */
async function takeNextCheckpoint(caller: Caller, work: z.infer<typeof workSchema>): Promise<number> {
  const { workspace, conversation, agent } = work;
  const startedAt = performance.now();
  const path = conversationPath(caller, conversation);
  const { policy } = await loadPolicy(caller, workspace);
  const { first, latest } = readState(path, FORMAT).value ?? {};
  const previous = latest ? findSnapshot(caller, latest) : undefined;
  const request = { title: "Checkpoint", conversation, agent, deadline: startedAt + LATER_CHECKPOINT_MS, previous };
  const { id } = await takeCheckpoint({ caller, workspace, policy }, request);
  const pauseLeft = statSync(path).mtimeMs - Date.now();
  const took = performance.now() - startedAt;
  writeState(path, FORMAT, { first, latest: id }, { durable: false });
  dueIn(path, Math.max(pauseLeft, took * PAUSE_PER_WORK - PAUSE_MS));
  return took;
}

/**
 * The body of the process that `startUndoWork` starts. It takes a checkpoint now and one after the pause, since calls
 * during the pause start nothing and may be the conversation's last.
 */
export async function runUndoWork(caller: Caller, json: string): Promise<void> {
  const work = z.parse(workSchema, JSON.parse(json));
  const path = conversationPath(caller, work.conversation);
  const checkpoint = async (): Promise<number> =>
    existsSync(path) ? withLock(path, () => takeNextCheckpoint(caller, work), { waitMs: PAUSE_MS }) : 0;
  // Before the sweep, as the agent's step is about to run. After a failure too: a full disk needs the room.
  const took = await checkpoint().finally(() => (isSweepDue(caller) ? sweep(caller) : undefined));
  await sleep(Math.max(PAUSE_MS, took * PAUSE_PER_WORK));
  await checkpoint();
}
