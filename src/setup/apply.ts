import { existsSync } from "node:fs";
import { HOST_NAMES, type HostId } from "../hosts/protocol.ts";
import { recordEvent } from "../store/audit/record.ts";
import type { Caller } from "../store/caller.ts";
import { applyChanges } from "../store/changes.ts";
import { type Owner, serve, storeBundle } from "./bundles.ts";
import { LAUNCHER_NAME } from "./commands.ts";
import { originOf } from "./hook-file.ts";
import { guessOrigin, planUninstall, type SetupPlan } from "./plan.ts";
import { readRecord, type RecordedOwner, type SetupRecord, updateRecord } from "./record.ts";
import { registrationOf } from "./registrations.ts";

export const nameHosts = (hosts: readonly HostId[]): string =>
  new Intl.ListFormat("en-GB").format(hosts.map((host) => HOST_NAMES[host]));

async function change(caller: Caller, summary: string, { changes }: SetupPlan): Promise<void> {
  const backup = await applyChanges(caller, summary, changes);
  if (backup) await recordEvent(caller, { kind: "install", outcome: "done", summary, backup: backup.id });
}

function join(caller: Caller, owners: readonly RecordedOwner[], owner: Owner): RecordedOwner[] {
  const stored = storeBundle(caller, owner);
  const isKnown = owners.some(({ id, bundle }) => id === stored.id && bundle === stored.bundle);
  const joined = isKnown
    ? owners.map((other) => (other.id === stored.id ? stored : other))
    : [...owners.filter(({ id }) => id !== stored.id), stored];
  serve(caller, joined);
  return joined;
}

function recordFiles(caller: Caller, files: SetupRecord["files"], { hosts, changes }: SetupPlan): SetupRecord["files"] {
  return hosts.reduce((recorded, host) => {
    const registration = registrationOf(host, caller);
    const { path } = registration;
    const isThis = (file: SetupRecord["files"][number]): boolean => file.host === host && file.path === path;
    const planned = changes.find((item) => item.path === path);
    const isFirst = planned && !planned.before?.includes(LAUNCHER_NAME);
    if (!isFirst && recorded.some(isThis)) return recorded;
    const origin = isFirst ? originOf(planned.before, registration) : guessOrigin(path);
    return [...recorded.filter((file) => !isThis(file)), { host, path, origin }];
  }, files);
}

/** Also worth calling for a plan without changes: it mends the launcher and the bundle. */
export async function applyInstall(caller: Caller, plan: SetupPlan, owner: Owner): Promise<void> {
  if (plan.hosts.length === 0) return;
  await updateRecord(caller, async (record) => {
    const owners = join(caller, record.owners, owner);
    await change(caller, `Installed hooks for ${nameHosts(plan.hosts)}`, plan);
    return { owners, files: recordFiles(caller, record.files, plan) };
  });
}

/** The launcher and the bundles go with the last hook. */
export async function applyUninstall(caller: Caller, plan: SetupPlan): Promise<void> {
  if (plan.changes.length === 0 && readRecord(caller).owners.length === 0) return;
  await updateRecord(caller, async (record) => {
    await change(caller, `Removed hooks for ${nameHosts(plan.hosts)}`, plan);
    const files = record.files.filter(({ host }) => !plan.hosts.includes(host));
    if (files.length > 0 || planUninstall(caller).changes.length > 0) return { ...record, files };
    serve(caller, []);
    return { owners: [], files };
  });
}

/** For an owner's start and update. Does nothing until hooks were set up, and writes only in Belay's home. */
export async function refreshOwner(caller: Caller, owner: Owner): Promise<void> {
  if (readRecord(caller).owners.length === 0) return;
  await updateRecord(caller, (record) => ({ ...record, owners: join(caller, record.owners, owner) }));
}

/** For an owner that is being uninstalled. The hooks go with the last one; one that vanished does not count. */
export async function releaseOwner(caller: Caller, id: string): Promise<void> {
  if (!readRecord(caller).owners.some((owner) => owner.id === id)) return;
  await updateRecord(caller, (record) => {
    const owners = record.owners.filter((owner) => owner.id !== id && existsSync(owner.source));
    serve(caller, owners);
    return { ...record, owners };
  });
  if (readRecord(caller).owners.length === 0) await applyUninstall(caller, planUninstall(caller));
}
