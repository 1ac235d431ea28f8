import type { Stats } from "node:fs";
import { isRemade } from "../engine/loss/index.ts";
import { isRoot, nameOf, parentOf } from "../engine/paths.ts";
import { remember } from "../engine/remember.ts";
import { inspect, pathsIn } from "./disk.ts";
import type { Job } from "./job.ts";

export interface Found {
  readonly path: string;
  /** Absent when nothing is there. */
  readonly stats?: Stats;
}

export interface Survey {
  /** Files, links and folders, and the roots that do not exist. A folder comes before what it holds. */
  readonly found: Found[];
  readonly buildOutput: string[];
}

export interface SurveyOptions {
  /** Takes a root even if it is build output. */
  readonly keepRoots?: boolean;
  /** Folders that are listed, but not entered. */
  readonly stopAt?: (folder: string) => boolean;
  /** Receives the findings as they are made. */
  readonly into?: Survey;
}

/** The engine decides, so that nothing it calls a loss is skipped. It is asked only where a name gives cause. */
function buildOutputTest(job: Job): (path: string, type: "file" | "folder") => Promise<boolean> | false {
  const isSuspect: (folder: string) => boolean = remember(
    (folder: string) =>
      !isRoot(folder) && (job.policy.isRemade(nameOf(folder), "folder") || isSuspect(parentOf(folder))),
  );
  return (path, type) =>
    (isSuspect(parentOf(path)) || job.policy.isRemade(nameOf(path), type)) &&
    !path.includes("/.git/") &&
    isRemade(path, type, job.surroundings());
}

/** Walks the roots without following links, and never enters build output. Sockets, pipes and devices hold nothing. */
export async function survey(job: Job, roots: readonly string[], options: SurveyOptions = {}): Promise<Survey> {
  const result = options.into ?? { found: [], buildOutput: [] };
  const isBuildOutput = buildOutputTest(job);
  const named = new Set(roots);
  const seen = new Set<string>();
  const waiting = roots.toSorted().reverse();
  for (let path; (path = waiting.pop());) {
    if (seen.has(path)) continue;
    seen.add(path);
    await job.budget.pace();
    const stats = inspect(path);
    if (!stats && named.has(path)) result.found.push({ path });
    if (!stats || !(stats.isFile() || stats.isDirectory() || stats.isSymbolicLink())) continue;
    const type = stats.isDirectory() ? "folder" : "file";
    if (!(options.keepRoots && named.has(path)) && (await isBuildOutput(path, type))) {
      result.buildOutput.push(path);
      continue;
    }
    job.budget.countEntry();
    result.found.push({ path, stats });
    if (type === "file" || options.stopAt?.(path)) continue;
    for (const child of pathsIn(path)) waiting.push(child);
  }
  return result;
}
