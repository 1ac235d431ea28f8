import { HOST_IDS, type HostId } from "../hosts/protocol.ts";
import type { Caller } from "../store/caller.ts";
import { planChange, type PlannedChange } from "../store/changes.ts";
import { errorMessage } from "../store/errors.ts";
import { LAUNCHER_NAME } from "./commands.ts";
import { addEntries, type Origin, removeEntries } from "./hook-file.ts";
import { readRecord } from "./record.ts";
import { type Registration, registrationOf } from "./registrations.ts";

export interface SetupPlan {
  /** Those asked for and not refused, with any that shares a file with one of them. */
  readonly hosts: readonly HostId[];
  readonly changes: readonly PlannedChange[];
  /** Their files are left alone. */
  readonly refused: readonly { readonly host: HostId; readonly problem: string }[];
}

type Edit = (before: string | undefined, registration: Registration) => string | undefined;

export function describeFault(path: string, error: unknown): string {
  const message = errorMessage(error);
  return message.includes(path) ? message : `${path}: ${message}.`;
}

function plan(caller: Caller, asked: readonly HostId[], pathsOf: (host: HostId) => string[], edit: Edit): SetupPlan {
  const wanted = new Set(asked.flatMap(pathsOf));
  const hosts = HOST_IDS.filter((host) => pathsOf(host).some((path) => wanted.has(path)));
  const changes = new Map<string, PlannedChange>();
  const refused = hosts.flatMap((host) =>
    [...new Set(pathsOf(host))].flatMap((path) => {
      try {
        const change = planChange(path, (before) => edit(before, { ...registrationOf(host, caller), path }));
        if (change) changes.set(path, change);
        return [];
      } catch (error) {
        return [{ host, problem: describeFault(path, error) }];
      }
    }),
  );
  const accepted = hosts.filter((host) => !refused.some((refusal) => refusal.host === host));
  return { hosts: accepted, changes: [...changes.values()], refused };
}

/** Writes nothing. */
export const planInstall = (caller: Caller, hosts: readonly HostId[]): SetupPlan =>
  plan(caller, hosts, (host) => [registrationOf(host, caller).path], addEntries);

/** Without a record, only a file that bears Belay's name is known to be its own. */
export const guessOrigin = (path: string): Origin => ({
  lacked: path.endsWith("belay.json") ? ["file", "object", "version"] : [],
  empty: {},
});

/** Writes nothing. Covers the files that were set up under other folder variables too. */
export function planUninstall(caller: Caller, hosts: readonly HostId[] = HOST_IDS): SetupPlan {
  const { files } = readRecord(caller);
  const pathsOf = (host: HostId): string[] => [
    registrationOf(host, caller).path,
    ...files.filter((file) => file.host === host).map(({ path }) => path),
  ];
  const planned = plan(caller, hosts, pathsOf, (before, registration) => {
    if (!before?.includes(LAUNCHER_NAME)) return before;
    const origin = files.find(({ path }) => path === registration.path)?.origin ?? guessOrigin(registration.path);
    return removeEntries(before, registration, origin);
  });
  const isSetUp = (host: HostId): boolean =>
    files.some((file) => file.host === host) || planned.changes.some(({ path }) => pathsOf(host).includes(path));
  return { ...planned, hosts: planned.hosts.filter(isSetUp) };
}
