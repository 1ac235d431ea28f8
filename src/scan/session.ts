import type { Caller } from "../store/caller.ts";
import { realPath } from "../store/real-path.ts";
import { loadRedactor, type Redactor } from "../store/redact/redactor.ts";
import { openTracker, type Tracker } from "../workspace/tracking.ts";
import { openCommits, type Commits } from "./committed.ts";
import { openOwnTest, type OwnTest } from "./own-edits.ts";
import type { Parts } from "./parts/index.ts";
import { openRunJudge, type RunJudge } from "./runs.ts";
import { openSeen, type SeenFiles } from "./seen.ts";
import type { TextFinding } from "./text/inspect.ts";

/** What follows from a file's text alone. */
export interface Reading extends Parts {
  readonly text: string;
  readonly remarks: readonly TextFinding[];
}

/** What one scan knows. Git and the engine are asked only when a file needs them, and their answers are kept. */
export interface Session {
  readonly caller: Caller;
  readonly root: string;
  readonly redactor: Redactor;
  readonly track: Tracker;
  readonly commits: Commits;
  readonly judge: RunJudge;
  readonly seen: SeenFiles;
  readonly isOwn: OwnTest;
  /** By name. A watcher hands them on from scan to scan. */
  readonly readings: Map<string, Reading>;
}

export async function openSession(
  caller: Caller,
  folder: string,
  readings = new Map<string, Reading>(),
): Promise<Session> {
  const root = realPath(folder);
  const redactor = await loadRedactor(caller, [root]);

  return {
    caller,
    root,
    redactor,
    track: openTracker(caller),
    commits: openCommits(caller),
    judge: openRunJudge(caller, root, redactor),
    seen: openSeen(caller, root),
    isOwn: openOwnTest(caller),
    readings,
  };
}
