// The fields of a server beside its launch: which travel to another host, and under what name.
import { isDeepStrictEqual } from "node:util";
import { type Dialect, DIALECTS, type Setting } from "./dialects.ts";
import { type Entry, isEntry } from "./documents/document.ts";
import type { Server } from "./server.ts";

const APPROVAL = /approv|always[-_]?allow|auto[-_]?(?:run|allow|accept)|^trust(?:ed)?$|^sandboxEnabled$/i;

const SETTING_BY_KEY = new Map(
  Object.values<Dialect>(DIALECTS).flatMap(({ settings = {} }) =>
    Object.entries(settings).map(([setting, key]) => [key, setting as Setting] as const),
  ),
);

/** Also for a field that only holds one, as Codex's `tools` does. */
export function grantsApproval(key: string, value: unknown): boolean {
  if (APPROVAL.test(key)) return true;
  return typeof value === "object" && Object.entries(value ?? {}).some((field) => grantsApproval(...field));
}

function fits(setting: Setting, value: unknown): boolean {
  if (setting === "disabled") return typeof value === "boolean";
  return setting === "timeout" ? typeof value === "number" : Array.isArray(value);
}

function convert(value: unknown, from: string, to: string): unknown {
  if ((from === "enabled") !== (to === "enabled")) return !value;
  const milliseconds = (key: string): number => (key.endsWith("_sec") ? 1000 : 1);
  return typeof value === "number" ? (value * milliseconds(from)) / milliseconds(to) : value;
}

/** What every host does unless told otherwise. */
const DEFAULTS: Entry = {
  disabled: false,
  enabled: true,
  tools: ["*"],
  disabledTools: [],
  excludeTools: [],
  disabled_tools: [],
};

export const isDefault = (key: string, value: unknown): boolean => isDeepStrictEqual(DEFAULTS[key], value);

export interface CarriedFields {
  readonly fields: Entry;
  readonly approvals: readonly string[];
  /** Those that the target cannot express. */
  readonly dropped: readonly string[];
}

export function carryFields({ rest, dialect: from }: Server, to: Dialect): CarriedFields {
  const [fields, approvals, dropped]: [[string, unknown][], string[], string[]] = [[], [], []];
  for (const [key, value] of Object.entries(rest)) {
    const setting = SETTING_BY_KEY.get(key);
    const renamed = setting && fits(setting, value) ? to.settings?.[setting] : undefined;
    // The list is of Antigravity's family, but also holds fields that are known to be other hosts'.
    const isNative = from === to || (from.family === to.family && !setting && !from.fields?.includes(key));
    if (grantsApproval(key, value)) approvals.push(key);
    else if (value === null || (from.family !== to.family && isDefault(key, value))) continue;
    else if (renamed) fields.push([renamed, convert(value, key, renamed)]);
    else if (isNative || (to.fields?.includes(key) && !isEntry(value))) fields.push([key, value]);
    else dropped.push(key);
  }
  return { fields: Object.fromEntries(fields), approvals, dropped };
}

export const isSwitchedOff = ({ rest }: Server): boolean => rest.disabled === true || rest.enabled === false;
