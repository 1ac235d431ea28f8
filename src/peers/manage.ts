// What only the person does. No MCP tool and no HTTP route leads here.
import type { Caller } from "../store/caller.ts";
import { newPeer, type Issued } from "./pairing.ts";
import { changePeers, isAdmitted, listPeers, logPeer, type Peer } from "./registry.ts";
import type { Tier } from "./tiers.ts";
import { renewSecret } from "./secrets.ts";

export const DEFAULT_DAYS = 30;
const DAY_MS = 24 * 60 * 60_000;

export interface Terms {
  readonly tier?: Tier;
  /** The path of an approved manifest. */
  readonly manifest?: string;
  readonly days?: number;
}

const sameName = (a: string, b: string): boolean => a.toLowerCase() === b.toLowerCase();

/** Anyone can ask under any name, so a request is found by its code alone. */
function requestIn(peers: readonly Peer[], root: string, code: string): Peer {
  const found = peers.find((peer) => peer.root === root && peer.state === "pending" && peer.id === code.toLowerCase());
  if (!found) throw new Error(`No request with the code ${code} waits here. "belay peer list" shows those that do.`);
  return found;
}

function peerIn(peers: readonly Peer[], root: string, key: string): Peer {
  const admitted = peers.filter((peer) => peer.root === root && isAdmitted(peer));
  const found = admitted.find(({ id }) => id === key) ?? admitted.find(({ name }) => sameName(name, key));
  if (!found) throw new Error(`No peer here has the name or code ${key}. "belay peer list" shows them.`);
  return found;
}

export const findRequest = (caller: Caller, root: string, code: string): Peer =>
  requestIn(listPeers(caller), root, code);

export const findPeer = (caller: Caller, root: string, key: string): Peer => peerIn(listPeers(caller), root, key);

function admit(peers: readonly Peer[], peer: Peer, { tier = "public", manifest, days = DEFAULT_DAYS }: Terms): Peer {
  if (peers.some((other) => other.root === peer.root && isAdmitted(other) && sameName(other.name, peer.name))) {
    throw new Error(`Another peer is already named ${peer.name}. Revoke that one first.`);
  }
  return Object.assign(peer, { state: "approved", tier, manifest, expiresAt: Date.now() + days * DAY_MS });
}

const termsOf = ({ tier, manifest }: Peer): string =>
  `tier ${tier}, ${manifest ? `manifest ${manifest}` : "read-only"}`;

export async function approvePairing(caller: Caller, root: string, code: string, terms: Terms): Promise<Peer> {
  const peer = await changePeers(caller, (peers) => admit(peers, requestIn(peers, root, code), terms));
  await logPeer(caller, peer, "granted", `Paired ${peer.name}: ${termsOf(peer)}`);
  return peer;
}

export async function denyPairing(caller: Caller, root: string, code: string): Promise<Peer> {
  const peer = await changePeers(caller, (peers) => Object.assign(requestIn(peers, root, code), { state: "denied" }));
  await logPeer(caller, peer, "denied", `Did not pair ${peer.name}`);
  return peer;
}

/** For a client that cannot ask, such as one on stdio: the person hands it the token. */
export async function addPeer(caller: Caller, root: string, name: string, terms: Terms): Promise<Issued> {
  const peer = newPeer(root, name);
  const token = renewSecret(peer);
  await changePeers(caller, (peers) => peers.push(Object.assign(admit(peers, peer, terms), { state: "paired" })));
  await logPeer(caller, peer, "granted", `Paired ${name}: ${termsOf(peer)}`);
  return { token, peer };
}

export async function changeTerms(
  caller: Caller,
  root: string,
  key: string,
  terms: Pick<Peer, "tier"> | { readonly manifest: string | undefined },
): Promise<Peer> {
  const peer = await changePeers(caller, (peers) => Object.assign(peerIn(peers, root, key), terms));
  await logPeer(caller, peer, "done", `Set ${peer.name} to ${termsOf(peer)}`);
  return peer;
}

/** Voids the peer's token, and gives a new one with a new lifetime. */
export async function rotateToken(caller: Caller, root: string, key: string, days = DEFAULT_DAYS): Promise<Issued> {
  const issued = await changePeers(caller, (peers) => {
    const peer = Object.assign(peerIn(peers, root, key), { state: "paired", expiresAt: Date.now() + days * DAY_MS });
    return { token: renewSecret(peer), peer };
  });
  await logPeer(caller, issued.peer, "granted", `Gave ${issued.peer.name} a new token`);
  return issued;
}

export async function revokePeer(caller: Caller, root: string, key: string): Promise<Peer> {
  const peer = await changePeers(caller, (peers) => {
    const found = peerIn(peers, root, key);
    peers.splice(peers.indexOf(found), 1);
    return found;
  });
  await logPeer(caller, peer, "revoked", `Revoked ${peer.name}`);
  return peer;
}
