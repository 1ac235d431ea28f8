import { rmSync } from "node:fs";
import { join } from "node:path";
import * as z from "zod/mini";
import { belayHome, type Caller } from "../store/caller.ts";
import { sha256 } from "../store/hash.ts";
import { listFolder } from "../store/private-files.ts";
import { readState, writeState } from "../store/state-file.ts";
import { log } from "./log.ts";
import { endAway } from "./mode.ts";
import { grantSchema, type ReviewRequest, type Scope } from "./request.ts";
import { concerns, viewOf, type Folders } from "./view.ts";

/** Hosts do not say when a conversation is over for good. */
const CONVERSATION_LIFE_MS = 7 * 24 * 60 * 60_000;

const permissionSchema = z.extend(grantSchema, {
  id: z.string(),
  project: z.string(),
  /** The workspace in which it was granted. */
  roots: z.array(z.string()),
  /** Absent when it holds for the whole repository. */
  conversation: z.optional(z.string()),
  grantedAt: z.number(),
});

export type Permission = z.infer<typeof permissionSchema>;

const permissionFormat = { version: 1, schema: permissionSchema };
const permissionsFolder = (caller: Caller): string => join(belayHome(caller), "permissions");
const permissionPath = (caller: Caller, id: string): string => join(permissionsFolder(caller), `${id}.json`);

const hasLapsed = ({ conversation, grantedAt }: Permission): boolean =>
  conversation !== undefined && Date.now() - grantedAt > CONVERSATION_LIFE_MS;

const readAll = (caller: Caller): Permission[] =>
  listFolder(permissionsFolder(caller))
    .filter((name) => name.endsWith(".json"))
    .flatMap((name) => readState(join(permissionsFolder(caller), name), permissionFormat).value ?? []);

/** "fs.unsaved-work on src/generated, for this repository". */
export const describePermission = ({ rule, label, conversation }: Permission): string =>
  `${rule} on ${label}, for ${conversation ? "one conversation" : "the repository"}`;

/** The standing permissions that concern the folders, oldest first. A damaged one grants nothing. */
export function listPermissions(caller: Caller, folders: Folders = "all"): Permission[] {
  const view = viewOf(caller, folders);
  return readAll(caller)
    .filter((permission) => !hasLapsed(permission) && concerns(view, { ...permission, cwd: permission.project }))
    .sort((a, b) => a.grantedAt - b.grantedAt);
}

/** Those that hold for a call in this repository and conversation. */
export const permissionsIn = (caller: Caller, project: string, conversation: string | undefined): Permission[] =>
  readAll(caller).filter(
    (permission) =>
      permission.project === project &&
      (permission.conversation ?? conversation) === conversation &&
      !hasLapsed(permission),
  );

function logPermission(caller: Caller, permission: Permission, outcome: "granted" | "revoked"): Promise<void> {
  const { rule, conversation, roots } = permission;
  const summary = `${outcome === "granted" ? "Allowed" : "Revoked"} ${describePermission(permission)}`;
  return log(caller, { kind: "trust", outcome, summary, rule, conversation, workspace: roots[0] });
}

export async function grantPermissions(caller: Caller, request: ReviewRequest, scope: Scope): Promise<void> {
  for (const { id } of readAll(caller).filter(hasLapsed)) rmSync(permissionPath(caller, id), { force: true });
  const { project, roots } = request;
  const conversation = scope === "conversation" ? request.conversation : undefined;
  for (const grant of request.grants) {
    const id = sha256(JSON.stringify([grant, project, conversation])).slice(0, 8);
    const permission = { ...grant, id, project, roots, conversation, grantedAt: Date.now() };
    writeState(permissionPath(caller, id), permissionFormat, permission);
    await logPermission(caller, permission, "granted");
  }
}

export async function revokePermission(caller: Caller, id: string): Promise<Permission> {
  const permission = readAll(caller).find((candidate) => candidate.id === id);
  if (!permission) throw new Error(`There is no standing permission ${id}.`);
  rmSync(permissionPath(caller, id), { force: true });
  await logPermission(caller, permission, "revoked");
  await endAway(caller);
  return permission;
}
