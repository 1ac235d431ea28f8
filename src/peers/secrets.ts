import { randomBytes, timingSafeEqual } from "node:crypto";
import { sha256 } from "../store/hash.ts";
import { hasExpired, type Peer } from "./registry.ts";

/** Gives the peer a new secret in place of its old one. This is the only time that the secret is known. */
export function renewSecret(peer: Pick<Peer, "secretHash">): string {
  const secret = randomBytes(32).toString("hex");
  peer.secretHash = sha256(secret);
  return secret;
}

/** Every peer is compared in full, so the time taken tells nothing about any of them. */
export function holderOf(peers: readonly Peer[], root: string, secret: string): Peer | undefined {
  const given = Buffer.from(sha256(secret));
  const [holder] = peers.filter(({ secretHash }) => timingSafeEqual(given, Buffer.from(secretHash)));
  return holder?.root === root && !hasExpired(holder) ? holder : undefined;
}
