// Makes a file local: out of git's index and into .gitignore. It stays on disk, and nothing is committed.
import { lstatSync } from "node:fs";
import { join } from "node:path";
import { recordEvent } from "../store/audit/record.ts";
import type { Caller } from "../store/caller.ts";
import { applyChanges, planChange, type PlannedChange } from "../store/changes.ts";
import { realPath } from "../store/real-path.ts";
import { openGit } from "../workspace/index.ts";
import { openTracker } from "../workspace/tracking.ts";
import { liesWithin } from "./place-findings.ts";

interface Entry {
  readonly repository: string;
  readonly entry: string;
}

export interface UntrackPlan {
  readonly root: string;
  /** The file, and the link through which git holds it. */
  readonly entries: readonly Entry[];
  /** To each repository's .gitignore. */
  readonly changes: readonly PlannedChange[];
}

function planIgnore(repository: string, entries: readonly Entry[]): PlannedChange[] {
  const path = join(repository, ".gitignore");
  if (lstatSync(path, { throwIfNoEntry: false })?.isSymbolicLink())
    throw new Error(`${path} is a link, which git does not read.`);
  const patterns = entries.map(({ entry }) => `/${entry.replace(/[\\*?[\]]| $/g, "\\$&").replace(/[\r\n]/g, "?")}`);
  const append = (before = ""): string => {
    const ending = before.includes("\r\n") ? "\r\n" : "\n";
    const missing = patterns.filter((pattern) => !before.split(/\r?\n/).includes(pattern));
    const gap = missing.length > 0 && /[^\n]$/.test(before) ? ending : "";
    return before + gap + missing.map((pattern) => pattern + ending).join("");
  };
  return [planChange(path, append, 0o644) ?? []].flat();
}

export async function planUntrack(caller: Caller, root: string, names: readonly string[]): Promise<UntrackPlan> {
  const track = openTracker(caller);
  const entries = new Map<string, Entry>();
  const name = names.join(" or ");
  const places = names.flatMap((one) => [join(root, one), realPath(join(root, one))]);
  for (const place of places.filter((one) => liesWithin(one, root))) {
    const tracking = await track(place);
    if (tracking.state === "unknown")
      throw new Error(`Git could not say whether ${name} is tracked: ${tracking.problem}.`);
    if (tracking.state === "untracked") continue;
    const whole = join(tracking.repository, tracking.entry);
    if (liesWithin(whole, root)) entries.set(whole, tracking);
  }
  if (entries.size === 0) throw new Error(`${name} is not tracked in this workspace.`);
  const byRepository = Map.groupBy(entries.values(), ({ repository }) => repository);
  return { root, entries: [...entries.values()], changes: [...byRepository].flatMap((group) => planIgnore(...group)) };
}

export async function untrack(caller: Caller, { root, entries, changes }: UntrackPlan): Promise<void> {
  const summary = `Untracked ${entries.map(({ entry }) => entry).join(" and ")}`;
  for (const { repository, entry } of entries) {
    await openGit(caller, { root: repository, gitDir: join(repository, ".git") }).text([
      "rm",
      "--cached",
      "--quiet",
      "--",
      entry,
    ]);
  }
  const backup = await applyChanges(caller, summary, changes);
  await recordEvent(caller, { kind: "trust", outcome: "done", summary, workspace: root, backup: backup?.id });
}
