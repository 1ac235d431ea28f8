import { accessSync, closeSync, constants, openSync, rmSync, statSync, utimesSync } from "node:fs";
import { dirname, join } from "node:path";
import * as z from "zod/mini";
import { once } from "../engine/remember.ts";
import { HOST_IDS, type HostId } from "../hosts/protocol.ts";
import { belayHome, type Caller } from "../store/caller.ts";
import { errorCode, errorMessage, unlessMissing } from "../store/errors.ts";
import { sha256 } from "../store/hash.ts";
import { listFolder, makePrivateFolder } from "../store/private-files.ts";
import { loadRedactor } from "../store/redact/redactor.ts";
import { readState, writeState } from "../store/state-file.ts";
import { log } from "./log.ts";
import { ageOf } from "./tidy.ts";

const WARNING_LIFE_MS = 24 * 60 * 60_000;
/** A fault that recurs on every call is logged this often. */
const RELOG_AFTER_MS = 60 * 60_000;
const REFRESH_AFTER_MS = 60_000;

const warningFormat = once(() => ({
  version: 1,
  schema: z.object({
    kind: z.enum(["payload", "policy", "engine", "home"]),
    host: z.optional(z.enum(HOST_IDS)),
    /** Redacted. */
    message: z.string(),
    /** Of the message before redaction. */
    digest: z.optional(z.string()),
    /** The policy file at fault. */
    file: z.optional(z.string()),
    /** When it was last seen. Times are milliseconds since 1970. */
    at: z.number(),
    loggedAt: z.number(),
  }),
}));

export type Warning = z.infer<ReturnType<typeof warningFormat>["schema"]>;

export interface Health {
  /** When each host last called the hook by itself. Probes and the demo do not count. */
  readonly lastCalls: Partial<Record<HostId, number>>;
  /** The last day's, newest first: one for each kind and host. */
  readonly warnings: readonly Warning[];
}

const stampsFolder = (caller: Caller): string => join(belayHome(caller), "last-call-v1");
const warningsFolder = (caller: Caller): string => join(belayHome(caller), "warnings");

/** The stamp is the time of an empty file, so that it costs each call one system call. */
export function stampCall(caller: Caller, host: HostId): void {
  const path = join(stampsFolder(caller), host);
  const touch = (): true => {
    utimesSync(path, new Date(), new Date());
    return true;
  };
  if (unlessMissing(touch)) return;
  makePrivateFolder(stampsFolder(caller));
  closeSync(openSync(path, "a", 0o600));
}

/** The message need not be redacted. A fault that recurs on every call costs each of them only one small read. */
export async function recordWarning(
  caller: Caller,
  warning: Pick<Warning, "kind" | "message" | "file"> & { readonly host: HostId },
): Promise<void> {
  const { kind, host } = warning;
  const path = join(warningsFolder(caller), `${kind}.${host}.json`);
  const format = warningFormat();
  const digest = sha256(warning.message);
  const at = Date.now();
  const stored = readState(path, format).value;
  const known = stored?.digest === digest && isCurrent(stored) ? stored : undefined;
  if (known && at - known.at < REFRESH_AFTER_MS) return;
  const message = known?.message ?? (await loadRedactor(caller)).text(warning.message);
  const loggedAt = known && at - known.loggedAt < RELOG_AFTER_MS ? known.loggedAt : at;
  writeState(path, format, { ...warning, message, digest, at, loggedAt }, { durable: false });
  if (loggedAt === at) await log(caller, { kind: "warning", outcome: "failed", agent: host, summary: message });
}

/** A warning about a file ends when the file is changed or removed. */
function isCurrent({ at, file }: Warning): boolean {
  const age = Date.now() - at;
  return age < WARNING_LIFE_MS && (file === undefined || (ageOf(file) ?? -Infinity) >= age - 1);
}

export function clearWarnings(caller: Caller): void {
  rmSync(warningsFolder(caller), { recursive: true, force: true });
}

export const describeHomeFault = (caller: Caller, error: unknown): string =>
  `Belay's home folder ${belayHome(caller)} cannot be written (${errorMessage(error)}). ` +
  "Make it writable, or set BELAY_HOME to a folder that is.";

function readStoredHealth(caller: Caller): Health {
  const format = warningFormat();
  const stamps = HOST_IDS.flatMap((host) => {
    const stats = statSync(join(stampsFolder(caller), host), { throwIfNoEntry: false });
    return stats ? [[host, Math.round(stats.mtimeMs)] as const] : [];
  });
  const warnings = listFolder(warningsFolder(caller))
    .flatMap((name) => readState(join(warningsFolder(caller), name), format).value ?? [])
    .filter(isCurrent)
    .sort((a, b) => b.at - a.at);
  return { lastCalls: Object.fromEntries(stamps), warnings };
}

/** A folder that is not there yet must be one that can be made. */
function requireWritable(folder: string): void {
  try {
    accessSync(folder, constants.W_OK);
  } catch (error) {
    if (errorCode(error) !== "ENOENT" || dirname(folder) === folder) throw error;
    requireWritable(dirname(folder));
  }
}

/** Never throws. A hook cannot leave word that the home folder is unwritable, so that is checked here. */
export function readHealth(caller: Caller): Health {
  try {
    requireWritable(belayHome(caller));
    return readStoredHealth(caller);
  } catch (error) {
    const at = Date.now();
    return { lastCalls: {}, warnings: [{ kind: "home", message: describeHomeFault(caller, error), at, loggedAt: at }] };
  }
}
