import type { Caller } from "../store/caller.ts";
import { contentsOf, listSnapshots } from "./catalog.ts";
import { inspect } from "./disk.ts";
import type { Contents, Snapshot } from "./format.ts";

const MOST_SNAPSHOTS = 200;

export interface Vanished {
  readonly checkpoint: Snapshot;
  readonly paths: ReadonlySet<string>;
}

function readableContents(caller: Caller, snapshot: Snapshot): Pick<Contents, "entries" | "baseline"> {
  try {
    return contentsOf(caller, snapshot);
  } catch {
    return { entries: [] };
  }
}

/**
 * Losses that Belay did not see coming, newest first: files that are gone, though no step or undo since is known to
 * have removed or renamed them. Each comes with the last checkpoint that holds it.
 */
export function* findVanished(caller: Caller, workspace: readonly string[]): Generator<Vanished, undefined> {
  const explained = new Set<string>();
  const renamed = new Set<string | undefined>();
  for (const checkpoint of listSnapshots(caller, workspace).take(MOST_SNAPSHOTS)) {
    const { entries, baseline } = readableContents(caller, checkpoint);
    const gone = entries.filter(
      ({ type, path }) =>
        (type === "file" || type === "link") &&
        baseline &&
        !explained.has(path) &&
        !renamed.has(baseline.stamps[path]?.identity) &&
        !inspect(path),
    );
    if (gone.length > 0) yield { checkpoint, paths: new Set(gone.map(({ path }) => path)) };
    for (const { path } of entries) explained.add(path);
    for (const { identity } of Object.values(baseline?.stamps ?? {})) renamed.add(identity);
  }
}
