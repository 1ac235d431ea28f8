// Who may use a workspace's tools. Only hashes of tokens are kept, so the file gives nobody a way in.
import { join } from "node:path";
import * as z from "zod/mini";
import { belayHome, type Caller } from "../store/caller.ts";
import { requireState, updateState } from "../store/state-file.ts";
import { TIERS } from "./tiers.ts";

const peerSchema = z.object({
  /** Also the code that the requester is told, so that the person can tell two of one name apart. */
  id: z.string(),
  name: z.string(),
  /** The one workspace that it may use. A real path. */
  root: z.string(),
  /** Where its request came from. Absent for a peer that the person added. */
  address: z.optional(z.string()),
  /** `approved` becomes `paired` when the requester collects its token. */
  state: z.enum(["pending", "denied", "approved", "paired"]),
  /** Of its token once it is paired, and of its claim until then. */
  secretHash: z.string().check(z.regex(/^[0-9a-f]{64}$/)),
  tier: z.enum(TIERS),
  /** The path of its manifest. Without one it is read-only. */
  manifest: z.optional(z.string()),
  /** Times are milliseconds since 1970. */
  createdAt: z.number(),
  expiresAt: z.number(),
});

export type Peer = z.infer<typeof peerSchema>;

const format = { version: 1, schema: z.object({ peers: z.array(peerSchema) }) };

export const registryPath = (caller: Caller): string => join(belayHome(caller), "peers.json");

export const hasExpired = ({ expiresAt }: Peer): boolean => Date.now() >= expiresAt;

export const isAdmitted = ({ state }: Peer): boolean => state === "approved" || state === "paired";

/** An expired peer is kept, for the person to renew. An expired request is not. */
const isKept = (peer: Peer): boolean => peer.state === "paired" || !hasExpired(peer);

/** Throws for a damaged file, which then lets nobody in. */
export const listPeers = (caller: Caller, root?: string): Peer[] =>
  (requireState(registryPath(caller), format)?.peers ?? []).filter(
    (peer) => isKept(peer) && (root === undefined || peer.root === root),
  );

/** `change` edits the list in place, under a lock. If it throws, nothing is written. */
export async function changePeers<T>(caller: Caller, change: (peers: Peer[]) => T): Promise<T> {
  let result!: T;
  await updateState(registryPath(caller), format, (stored) => {
    const peers = (stored?.peers ?? []).filter(isKept);
    result = change(peers);
    return { peers };
  });
  return result;
}

export async function logPeer(
  caller: Caller,
  { id, root }: Peer,
  outcome: "queued" | "granted" | "denied" | "revoked" | "done",
  summary: string,
): Promise<void> {
  const { recordEvent } = await import("../store/audit/record.ts");
  await recordEvent(caller, { kind: "peer", outcome, summary: `${summary} (${id})`, workspace: root });
}
