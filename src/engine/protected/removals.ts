import type { Concern } from "../effect.ts";
import type { Moment } from "../judge/moment.ts";
import { below, join, nameOf } from "../paths.ts";
import { locate } from "../policy/path-pattern.ts";
import { judgeChange, judgeHookEntries } from "./changes.ts";
import { changeOf, placeOf, rulesFor } from "./place.ts";

const MOST_ENTRIES = 2000;
const MOST_LEVELS = 4;
const UNSEARCHED = /^(?:\.git|worktrees)$/;

/** Nearest first. Deeper down, the loss of the files themselves is what counts. */
function filesIn(folder: string, { files, situation: { policy } }: Moment): string[] {
  const found: string[] = [];
  const queue = [{ path: folder, level: 1 }];
  for (const { path, level } of queue) {
    if (found.length + queue.length > MOST_ENTRIES) break;
    if (UNSEARCHED.test(nameOf(path)) || policy.isRemade(nameOf(path), "folder")) continue;
    for (const { name, type } of files.list(path).slice(0, MOST_ENTRIES)) {
      if (type !== "folder") found.push(join(path, name));
      else if (level < MOST_LEVELS) queue.push({ path: join(path, name), level: level + 1 });
    }
  }
  return found;
}

/** Concerns for deleting the file, or the folder with all that it holds. */
export async function judgeRemoval(path: string, moment: Moment): Promise<Concern[]> {
  const { files, situation } = moment;
  const isFolder = files.type(files.real(path)) === "folder";
  const isConfig = nameOf(path).startsWith(".");
  // Removing a link to an ordinary folder leaves that folder's files where agents look for them.
  if (isFolder && files.type(path) === "link" && !isConfig) return [];
  const concerns: Concern[] = [];
  for (const file of isFolder ? filesIn(path, moment) : [path]) {
    const rules = rulesFor(placeOf(file, file, moment), moment);
    if (rules.length === 0) continue;
    const change = changeOf(file, "", moment);
    // An ordinary folder takes its own instructions and settings with it, and nothing else is steered by them.
    const inner = locate(`/${below(file, path)}`, situation.places.home, situation.platform);
    const isOwn = isFolder && !isConfig && situation.policy.fileRules(inner).length > 0;
    concerns.push(
      ...(await (isOwn ? judgeHookEntries(rules, change, moment) : judgeChange(rules, change, "deletes", moment))),
    );
  }
  return concerns;
}
