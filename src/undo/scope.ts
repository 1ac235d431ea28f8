import { join } from "node:path";
import * as z from "zod/mini";
import type { Policy } from "../engine/policy/policy.ts";
import { belayHome, type Caller } from "../store/caller.ts";
import { requireState } from "../store/state-file.ts";

/** Whose files are saved or restored. */
export interface UndoScope {
  readonly caller: Caller;
  /** The workspace's roots, as in `Places`. */
  readonly workspace: readonly string[];
  readonly policy: Policy;
}

type Part = "blobs" | "snapshots" | "undone" | "writing" | "conversations" | "swept" | "restoring";

export const storePath = (caller: Caller, part: Part, name = ""): string => join(belayHome(caller), "undo", part, name);

const DEFAULT_LIMITS = { snapshotMegabytes: 2048, checkpointMegabytes: 512, keepMegabytes: 5120, keepDays: 14 };

export type Limits = typeof DEFAULT_LIMITS;

export function loadLimits(caller: Caller): Limits {
  const amount = z.optional(z.number().check(z.positive()));
  const schema = z.strictObject({
    snapshotMegabytes: amount,
    checkpointMegabytes: amount,
    keepMegabytes: amount,
    keepDays: amount,
  });
  return { ...DEFAULT_LIMITS, ...requireState(join(belayHome(caller), "undo.json"), { version: 1, schema }) };
}
