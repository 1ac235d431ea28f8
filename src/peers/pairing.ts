// What a peer can do for itself. A requester proves who it is with the claim that it was given, never with its name.
import { randomBytes } from "node:crypto";
import type { Caller } from "../store/caller.ts";
import { changePeers, listPeers, logPeer, type Peer } from "./registry.ts";
import { holderOf, renewSecret } from "./secrets.ts";

const REQUEST_LIFE_MS = 60 * 60_000;
const MOST_PENDING = 10;
/** ASCII alone, so that no name can pass for another. */
const NAME = /^[a-z0-9](?:[\w .@/-]{0,62}[a-z0-9])?$/i;

export const NAME_RULE =
  "A name has up to 64 ASCII letters, digits, spaces and ._@/-, and starts and ends with a letter or digit.";

export const isPeerName = (name: string): boolean => NAME.test(name);

/** It holds no usable secret yet. */
export function newPeer(root: string, name: string, address?: string): Peer {
  if (!isPeerName(name)) throw new Error(NAME_RULE);
  const createdAt = Date.now();
  const id = randomBytes(4).toString("hex");
  return {
    id,
    name,
    root,
    address,
    state: "pending",
    secretHash: "",
    tier: "public",
    createdAt,
    expiresAt: createdAt + REQUEST_LIFE_MS,
  };
}

/** Undefined when too many requests wait already. */
export async function requestPairing(
  caller: Caller,
  root: string,
  name: string,
  address: string,
): Promise<{ readonly code: string; readonly claim: string } | undefined> {
  const peer = newPeer(root, name, address);
  const claim = renewSecret(peer);
  const isQueued = await changePeers(caller, (peers) => {
    const waiting = peers.filter((other) => other.root === root && other.state === "pending");
    return waiting.length < MOST_PENDING && peers.push(peer) > 0;
  });
  if (!isQueued) return undefined;
  await logPeer(caller, peer, "queued", `${name} at ${address} asks to pair`);
  return { code: peer.id, claim };
}

export interface Issued {
  readonly token: string;
  readonly peer: Peer;
}

async function exchange(
  caller: Caller,
  root: string,
  secret: string,
  from: Peer["state"],
): Promise<Issued | undefined> {
  return changePeers(caller, (peers) => {
    const peer = holderOf(peers, root, secret);
    if (peer?.state !== from) return undefined;
    peer.state = "paired";
    return { token: renewSecret(peer), peer };
  });
}

/** After the person's approval, the claim is exchanged for the token and is then void. */
export async function collectToken(
  caller: Caller,
  root: string,
  claim: string,
): Promise<Issued | "pending" | "denied" | undefined> {
  const state = holderOf(listPeers(caller), root, claim)?.state;
  if (state !== "approved") return state === "paired" ? undefined : state;
  const issued = await exchange(caller, root, claim, "approved");
  if (issued) await logPeer(caller, issued.peer, "done", `${issued.peer.name} collected its token`);
  return issued;
}

/** Read anew each time, so that a revocation or another tier holds from the very next call. */
export function authenticate(caller: Caller, root: string, token: string): Peer | undefined {
  const peer = holderOf(listPeers(caller), root, token);
  return peer?.state === "paired" ? peer : undefined;
}

/** The new token ends when the old one would have: only the person gives a peer more time. */
export async function rotateOwnToken(caller: Caller, root: string, token: string): Promise<Issued | undefined> {
  const issued = await exchange(caller, root, token, "paired");
  if (issued) await logPeer(caller, issued.peer, "done", `${issued.peer.name} rotated its token`);
  return issued;
}
