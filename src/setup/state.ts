import { existsSync, statSync } from "node:fs";
import { join } from "node:path";
import type { Node } from "jsonc-parser";
import { HOST_IDS, type HostId } from "../hosts/protocol.ts";
import { belayHome, type Caller } from "../store/caller.ts";
import { readExactText } from "../store/changes.ts";
import { runtimesOf, servingOwner } from "./bundles.ts";
import { LAUNCHER_NAME, launcherPath, RUNTIMES_FILE } from "./commands.ts";
import { isDetected } from "./detect.ts";
import { addEntries, findOurs } from "./hook-file.ts";
import { childOf, nodeAt, parseJsonc } from "./jsonc.ts";

import { describeFault } from "./plan.ts";
import { readRecord, type SetupRecord } from "./record.ts";
import { type Registration, registrationOf } from "./registrations.ts";
import { saysDisabled } from "./switch.ts";

export interface HookState {
  readonly host: HostId;
  /** The host's hook file. */
  readonly path: string;
  readonly detected: boolean;
  /** "installed" says that the entry is right, not that the host has ever called it. */
  readonly state: "absent" | "installed" | "disabled" | "broken";
  /** Why it is disabled or broken, or cannot be set up. */
  readonly problem?: string;
}

type Finding = Pick<HookState, "state" | "problem">;

const REPAIR = "Set the hooks up again to repair it.";

/** Where the hooks really are: a host's folder variable may have been set only where they were installed. */
export function installedRegistration(caller: Caller, host: HostId, { files } = readRecord(caller)): Registration {
  const registration = registrationOf(host, caller);
  const recorded = files.filter((file) => file.host === host).map(({ path }) => path);
  return recorded.includes(registration.path)
    ? registration
    : { ...registration, path: recorded[0] ?? registration.path };
}

function switchInFile(root: Node | undefined, registration: Registration): string | undefined {
  if (saysDisabled(root, registration)) return `"enabled": false`;
  if (childOf(root, "disableAllHooks")?.value === true) return `"disableAllHooks": true`;
  if (nodeAt(root, ["hooksConfig", "enabled"])?.value === false) return `"hooksConfig.enabled": false`;
  const names = nodeAt(root, ["hooksConfig", "disabled"])?.children ?? [];
  return names.some(({ value }) => value === "belay") ? `"belay" in "hooksConfig.disabled"` : undefined;
}

function launcherFault(caller: Caller, { owners }: SetupRecord): string | undefined {
  const launcher = launcherPath(caller);
  if (!existsSync(launcher)) return `The launcher ${launcher} is missing.`;
  if (caller.platform !== "win32" && !(statSync(launcher).mode & 0o100))
    return `The launcher ${launcher} cannot be run.`;
  if (!existsSync(join(belayHome(caller), RUNTIMES_FILE))) return "Belay's list of runtimes is missing.";
  if (!servingOwner(caller, owners)) return "Belay's copy of its hook program is missing.";
  const runtimes = runtimesOf(owners);
  return runtimes.some((path) => existsSync(path)) ? undefined : `The hook's runtime is gone (${runtimes.join(", ")}).`;
}

function examine(caller: Caller, registration: Registration, record: SetupRecord): Finding {
  const { path } = registration;
  const wasInstalled = record.files.some((file) => file.path === path);
  let text: string | undefined;
  try {
    text = readExactText(path);
    const root = parseJsonc(text ?? "");
    if (findOurs(root, registration).length === 0) {
      return wasInstalled
        ? { state: "broken", problem: `Belay's entry is gone from ${path}. ${REPAIR}` }
        : { state: "absent" };
    }
    const off = switchInFile(root, registration);
    if (off) return { state: "disabled", problem: `Switched off by ${off} in ${path}.` };
    const isChanged = addEntries(text, registration) !== text;
    const fault = isChanged ? `Belay's entry in ${path} is incomplete or was changed.` : launcherFault(caller, record);
    return fault ? { state: "broken", problem: `${fault} ${REPAIR}` } : { state: "installed" };
  } catch (error) {
    const state = wasInstalled || text?.includes(LAUNCHER_NAME) ? "broken" : "absent";
    return { state, problem: describeFault(path, error) };
  }
}

/** One for each host. Reads only user-level files, starts no process and never throws. */
export function readHookStates(caller: Caller): HookState[] {
  const record = readRecord(caller);
  return HOST_IDS.map((host) => {
    const registration = installedRegistration(caller, host, record);
    return {
      host,
      path: registration.path,
      detected: isDetected(caller, host),
      ...examine(caller, registration, record),
    };
  });
}
