import { readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { builtInPolicy } from "../engine/policy/layers.ts";
import type { Policy } from "../engine/policy/policy.ts";
import { belayHome, type Caller } from "../store/caller.ts";

/** Why a policy file, or a part of it, is not in force. */
export interface PolicyProblem {
  readonly kind: "invalid" | "unapproved";
  readonly file: string;
  readonly line?: number;
  /** Whole, with file and line. */
  readonly message: string;
}

export interface LoadedPolicy {
  readonly policy: Policy;
  readonly problems: readonly PolicyProblem[];
}

export const userPolicyPath = (caller: Caller): string => join(belayHome(caller), "policy.json");

export const workspacePolicyPath = (root: string): string => join(root, ".belay", "policy.json");

/** Reads the layers as they are now. A file with a problem leaves the others in force. */
export async function loadPolicy(caller: Caller, workspaceRoots: readonly string[]): Promise<LoadedPolicy> {
  let policy = builtInPolicy();
  const problems: PolicyProblem[] = [];
  const userFile = userPolicyPath(caller);
  for (const file of new Set([userFile, ...workspaceRoots.map(workspacePolicyPath)])) {
    try {
      if (!statSync(file, { throwIfNoEntry: false })) continue;
      const { policyFileSchema } = await import("../engine/policy/schema.ts");
      const { parse } = await import("jsonc-parser");
      const result = policy.extend(policyFileSchema.parse(parse(readFileSync(file, "utf8"))), file === userFile);
      if ("faults" in result) throw new Error(result.faults[0].message);
      policy = result.policy;
    } catch (error) {
      problems.push({ kind: "invalid", file, message: `${file}: ${String(error)}` });
    }
  }
  return { policy, problems };
}
