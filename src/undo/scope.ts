import { join } from "node:path";
import type { Policy } from "../engine/policy/policy.ts";
import { belayHome, type Caller } from "../store/caller.ts";

/** Whose files are saved or restored. */
export interface UndoScope {
  readonly caller: Caller;
  /** The workspace's roots, as in `Places`. */
  readonly workspace: readonly string[];
  readonly policy: Policy;
}

type Part = "blobs" | "snapshots" | "undone" | "writing" | "conversations" | "swept" | "restoring";

export const storePath = (caller: Caller, part: Part, name = ""): string => join(belayHome(caller), "undo", part, name);
