import type { Node } from "jsonc-parser";
import type { HostId } from "../hosts/protocol.ts";
import type { Caller } from "../store/caller.ts";
import { readExactText } from "../store/changes.ts";
import { findOurs } from "./hook-file.ts";
import { childOf, parseJsonc } from "./jsonc.ts";
import { readRecord } from "./record.ts";
import { type Registration, registrationOf } from "./registrations.ts";

/** Whether every before-tool entry of Belay's has `"enabled": false` on it, or on what holds it. */
export function saysDisabled(root: Node | undefined, registration: Registration): boolean {
  const guards = findOurs(root, registration).filter(({ event }) =>
    registration.entries.some((entry) => entry.event === event && entry.moment === "before-tool"),
  );
  const holders = [
    registration.section === "belay" ? childOf(root, "belay") : undefined,
    registration.path.endsWith("belay.json") ? root : undefined,
  ];
  const isOff = (node: Node | undefined): boolean => childOf(node, "enabled")?.value === false;
  return guards.length > 0 && guards.every(({ node, group }) => [node, group, ...holders].some(isOff));
}

/**
 * Only Antigravity knows `"enabled": false`; other hosts call the hook all the same, and it asks here.
 * Only files that were recorded at set-up count: a workspace can set the variables that move a host's folder.
 */
export function isSwitchedOff(caller: Caller, host: HostId): boolean {
  const files = readRecord(caller).files.filter((file) => file.host === host);
  const isOff = ({ path }: { path: string }): boolean => {
    try {
      return saysDisabled(parseJsonc(readExactText(path) ?? ""), { ...registrationOf(host, caller), path });
    } catch {
      return false;
    }
  };
  return files.length > 0 && files.every(isOff);
}
