// A request is the file `<id>.json`, and the person's answer is `<id>.decision`. Whoever uses an answer removes both.
import { rmSync, statSync, watch } from "node:fs";
import { join } from "node:path";
import * as z from "zod/mini";
import { belayHome, type Caller } from "../store/caller.ts";
import { isRunning, withLock } from "../store/lock.ts";
import { listFolder, makePrivateFolder } from "../store/private-files.ts";
import { readState, writeState } from "../store/state-file.ts";
import { decisionSchema, REQUEST_ID, requestSchema, type ReviewDecision, type ReviewRequest } from "./request.ts";
import { ageOf } from "./tidy.ts";
import { concerns, viewOf, type Folders } from "./view.ts";

const DAY_MS = 24 * 60 * 60_000;
const REQUEST_LIFE_MS = 7 * DAY_MS;
const DECISION_LIFE_MS = DAY_MS;
/** A hook still has a snapshot to take after its time to wait is up. */
const HOLD_SLACK_MS = 60_000;
/** For what no file event reports: a hook that died, a folder that was removed, a disk without events. */
const WATCH_POLL_MS = 1000;

const requestFormat = { version: 1, schema: requestSchema };
const decisionFormat = { version: 1, schema: z.object({ decision: decisionSchema }) };

const queueFolder = (caller: Caller): string => join(belayHome(caller), "requests");
const requestPath = (caller: Caller, id: string): string => join(queueFolder(caller), `${id}.json`);
const decisionPath = (caller: Caller, id: string): string => join(queueFolder(caller), `${id}.decision`);

/** Around every change to the queue, so that an answer is given once and used once. */
export const withQueue = <T>(caller: Caller, change: () => T | Promise<T>): Promise<T> =>
  withLock(queueFolder(caller), change);

const requestIds = (caller: Caller): string[] =>
  listFolder(queueFolder(caller))
    .filter((name) => name.endsWith(".json"))
    .map((name) => name.slice(0, -".json".length))
    .filter((id) => REQUEST_ID.test(id));

const isWaiting = (hold: ReviewRequest["hold"]): boolean =>
  hold !== undefined && Date.now() < hold.until + HOLD_SLACK_MS && isRunning(hold.pid);

function hasExpired(caller: Caller, id: string): boolean {
  const decided = ageOf(decisionPath(caller, id));
  return decided === undefined ? (ageOf(requestPath(caller, id)) ?? 0) > REQUEST_LIFE_MS : decided > DECISION_LIFE_MS;
}

/** A request whose hook has died is given as queued. */
function readRequest(caller: Caller, id: string): ReviewRequest | undefined {
  if (!REQUEST_ID.test(id) || hasExpired(caller, id)) return undefined;
  const request = readState(requestPath(caller, id), requestFormat).value;
  if (!request || isWaiting(request.hold)) return request;
  return request.demo ? undefined : { ...request, hold: undefined };
}

/** An id starts with a part of its fingerprint, so that an action's requests are found without reading the others. */
export const idPrefix = (fingerprint: string): string => fingerprint.slice(0, 4);

/** The requests for one action, decided or not. */
export const requestsFor = (caller: Caller, fingerprint: string): ReviewRequest[] =>
  requestIds(caller)
    .filter((id) => id.startsWith(idPrefix(fingerprint)))
    .flatMap((id) => readRequest(caller, id) ?? [])
    .filter((request) => request.fingerprint === fingerprint);

export function writeRequest(caller: Caller, request: ReviewRequest): void {
  writeState(requestPath(caller, request.id), requestFormat, request, { durable: false });
}

export const isDecided = (caller: Caller, id: string): boolean => ageOf(decisionPath(caller, id)) !== undefined;

export const readDecision = (caller: Caller, id: string): ReviewDecision | undefined =>
  readState(decisionPath(caller, id), decisionFormat).value?.decision;

export function writeDecision(caller: Caller, id: string, decision: ReviewDecision): void {
  writeState(decisionPath(caller, id), decisionFormat, { decision });
}

/** The request goes first: an answer without its request means nothing, whatever happens in between. */
export function removeRequest(caller: Caller, id: string): void {
  rmSync(requestPath(caller, id), { force: true });
  rmSync(decisionPath(caller, id), { force: true });
}

export function removeExpired(caller: Caller): void {
  for (const id of requestIds(caller)) if (hasExpired(caller, id)) removeRequest(caller, id);
}

export const readPending = (caller: Caller, id: string): ReviewRequest | undefined =>
  REQUEST_ID.test(id) && !readDecision(caller, id) ? readRequest(caller, id) : undefined;

/** The undecided requests that concern the folders: those that an agent waits on first, then oldest first. */
export function listRequests(caller: Caller, folders: Folders = "all"): ReviewRequest[] {
  const view = viewOf(caller, folders);
  return requestIds(caller)
    .flatMap((id) => readPending(caller, id) ?? [])
    .filter((request) => concerns(view, request))
    .sort((a, b) => Number(!a.hold) - Number(!b.hold) || a.createdAt - b.createdAt);
}

/** Calls back with `listRequests` at once, and again whenever that changes. Gives the function that stops it. */
export function watchRequests(
  caller: Caller,
  folders: Folders,
  onChange: (requests: readonly ReviewRequest[]) => void,
): () => void {
  const folder = queueFolder(caller);
  let requests: readonly ReviewRequest[] = [];
  let reported: string | undefined;
  let seen: string | undefined;

  function look(): void {
    const files = listFolder(folder)
      .map((name) => `${name} ${statSync(join(folder, name), { throwIfNoEntry: false })?.mtimeMs}`)
      .join();
    if (files === seen && requests.every(({ hold }) => !hold || isWaiting(hold))) return;
    seen = files;
    requests = listRequests(caller, folders);
    const state = requests.map(({ id, hold }) => `${id} ${hold?.until}`).join();
    if (state === reported) return;
    reported = state;
    onChange(requests);
  }

  makePrivateFolder(folder);
  const watcher = watch(folder, look).on("error", look);
  const timer = setInterval(look, WATCH_POLL_MS);
  look();
  return () => {
    watcher.close();
    clearInterval(timer);
  };
}
