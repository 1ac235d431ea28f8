import { statSync } from "node:fs";
import { resolve } from "node:path";
import { allTargets, isPresent, locateSource, type Target } from "../../mcp-sync/index.ts";
import { type Caller, thisProcess } from "../../store/caller.ts";

/** Those of all the `mcp` commands that sync. */
export interface Options {
  readonly target?: readonly string[];
  readonly server?: readonly string[];
  readonly source?: string;
  readonly root?: string;
  readonly apply?: boolean;
  readonly force?: boolean;
  readonly wrap?: boolean;
  readonly print?: boolean;
  readonly list?: boolean;
  readonly dryRun?: boolean;
  readonly yes?: boolean;
  readonly json?: boolean;
}

export function callerOf({ root = "." }: Options): Caller {
  const cwd = resolve(root);
  if (!statSync(cwd, { throwIfNoEntry: false })?.isDirectory()) throw new Error(`${cwd} is not a folder.`);
  return { ...thisProcess(), cwd };
}

export function targetsOf(caller: Caller, words: readonly string[]): Target[] {
  const targets = words.flatMap((word) => {
    if (word === "all") return allTargets(caller);
    if (word === "found") return allTargets(caller).filter((target) => isPresent(caller, target));
    return locateSource(caller, word === "list" ? undefined : word);
  });
  if (targets.length === 0) throw new Error("No agent host was found. Name one with --target.");
  return [...new Map(targets.map((target) => [target.id, target])).values()];
}
