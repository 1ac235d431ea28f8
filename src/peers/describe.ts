import type { Manifest } from "../engine/manifest/manifest.ts";
import { describeManifest } from "../manifest/parse.ts";
import type { Caller } from "../store/caller.ts";
import { FILES_OF_TIER } from "./disclosure.ts";
import { hasExpired, type Peer } from "./registry.ts";
import type { Tier } from "./tiers.ts";
import { isWriteModeClient } from "./write-clients.ts";

export const describeTier = (tier: Tier): string => FILES_OF_TIER[tier].join(" and ");

export const stateOf = (peer: Peer): string => (hasExpired(peer) ? "expired" : peer.state);

const READ_ONLY = {
  name: "Tools",
  note: "read-only: it can check commands, and read approved memory, rules and handoff",
};
const LISTED = {
  name: "Write jobs",
  note: "this name is in mcp.writeModeClients, so a manifest can let it start them",
};

/** All that a peer gets besides its tier's files, for the person to read before they agree. */
export const describeAccess = (
  caller: Caller,
  { name, root }: Pick<Peer, "name" | "root">,
  manifest?: Manifest,
): { name: string; note: string }[] => [
  ...(manifest ? describeManifest(manifest) : [READ_ONLY]),
  ...(isWriteModeClient(caller, root, name) ? [LISTED] : []),
];
