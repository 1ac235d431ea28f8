// Which manifests the person has put agents under.
import { rmSync, statSync } from "node:fs";
import { join } from "node:path";
import * as z from "zod/mini";
import { once } from "../engine/remember.ts";
import { HOST_IDS, HOST_NAMES, type HostId } from "../hosts/protocol.ts";
import { belayHome, type Caller } from "../store/caller.ts";
import { withLock } from "../store/lock.ts";
import { readState, writeState } from "../store/state-file.ts";

export type Switch = "safe" | "read-only";

export interface Access {
  /** For every agent. */
  readonly all?: Switch;
  /** A built-in name or a file's path, for each host that has one. */
  readonly hosts: Readonly<Partial<Record<HostId, string>>>;
}

const format = once(() => ({
  version: 1,
  schema: z.object({
    all: z.optional(z.enum(["safe", "read-only"])),
    hosts: z.partialRecord(z.enum(HOST_IDS), z.string()),
  }),
}));

const pathOf = (caller: Caller): string => join(belayHome(caller), "access.json");

function isThere(path: string): boolean {
  try {
    return statSync(path, { throwIfNoEntry: false }) !== undefined;
  } catch {
    // A home folder that cannot be used is reported elsewhere, and holds no choice.
    return false;
  }
}

/** The file exists only while it restricts something, so a damaged one counts as read-only. */
export function readAccess(caller: Caller): Access {
  if (!isThere(pathOf(caller))) return { hosts: {} };
  const stored = readState(pathOf(caller), format());
  return stored.value ?? { all: stored.kind === "missing" ? undefined : "read-only", hosts: {} };
}

/** The person's switch, or that of `--safe` and `--read-only` for this process and its children. Read-only wins. */
export function switchOf(caller: Caller, { all }: Access = readAccess(caller)): Switch | undefined {
  const flag = caller.env.BELAY_ACCESS;
  if (!flag) return all;
  return flag === "safe" && all !== "read-only" ? "safe" : "read-only";
}

/** The manifests in force for a host, by name or path. With none, finding that out costs one `stat`. */
export function sourcesFor(caller: Caller, host?: HostId): string[] {
  const access = readAccess(caller);
  return [switchOf(caller, access), host && access.hosts[host]].filter((source) => source !== undefined);
}

/** Puts one host, or all, under a manifest; undefined lifts it. A file must also be approved to count. */
export async function setAccess(
  caller: Caller,
  choice: { readonly all: Switch | undefined } | { readonly host: HostId; readonly source: string | undefined },
): Promise<void> {
  const [who, source] = "host" in choice ? [HOST_NAMES[choice.host], choice.source] : ["All agents", choice.all];
  const { recordEvent } = await import("../store/audit/record.ts");
  await withLock(pathOf(caller), () => {
    const before = readAccess(caller);
    const change = "host" in choice ? { hosts: { ...before.hosts, [choice.host]: choice.source } } : choice;
    const next = { ...before, ...change };
    if (next.all || Object.values(next.hosts).some(Boolean)) writeState(pathOf(caller), format(), next);
    else rmSync(pathOf(caller), { force: true });
  });
  await recordEvent(caller, { kind: "mode", outcome: "done", summary: `${who}: ${source ?? "no manifest"}` });
}
