import { HOST_IDS, HOST_NAMES, type HostId } from "../hosts/protocol.ts";

export type TargetId = HostId | "antigravity-cli";

export const TARGET_IDS: readonly TargetId[] = [...new Set<TargetId>(["antigravity", "antigravity-cli", ...HOST_IDS])];

export const targetName = (id: TargetId): string => (id === "antigravity-cli" ? "Antigravity CLI" : HOST_NAMES[id]);

/** `suite` and `cli` are AG Kit's words for Antigravity's two files. */
export function findTargetId(word: string): TargetId | undefined {
  const id = word === "suite" ? "antigravity" : word === "cli" ? "antigravity-cli" : word;
  return TARGET_IDS.find((known) => known === id);
}
