import { readFileSync } from "node:fs";
import { join } from "node:path";
import { getNodeValue } from "jsonc-parser";
import { parseJsonc } from "../setup/jsonc.ts";
import { belayHome, type Caller } from "../store/caller.ts";
import { errorMessage, unlessMissing } from "../store/errors.ts";

const DEFAULTS = { snapshotMegabytes: 2048, checkpointMegabytes: 512, keepMegabytes: 5120, keepDays: 14 };

type Limits = typeof DEFAULTS;

function parseLimits(text: string): Partial<Limits> {
  const root = parseJsonc(text);
  if (root && root.type !== "object") throw new Error("it must hold an object");
  const given: Record<string, unknown> = root ? getNodeValue(root) : {};
  for (const [name, value] of Object.entries(given)) {
    if (!Object.hasOwn(DEFAULTS, name)) throw new Error(`${JSON.stringify(name)} is not a setting`);
    if (typeof value !== "number" || value <= 0) throw new Error(`${name} must be a number above 0`);
  }
  return given;
}

/** A faulty file throws. The defaults would not do instead: they could delete what the person meant to keep. */
export function loadLimits(caller: Caller): Limits {
  const path = join(belayHome(caller), "undo.json");
  try {
    return { ...DEFAULTS, ...parseLimits(unlessMissing(() => readFileSync(path, "utf8")) ?? "") };
  } catch (cause) {
    throw new Error(`${path} cannot be used: ${errorMessage(cause)}.`, { cause });
  }
}
