import type { Moment } from "../judge/moment.ts";
import { regionOf } from "../loss/index.ts";
import { isWithin, join } from "../paths.ts";
import { foldPath, type Location } from "../policy/path-pattern.ts";
import type { FileRule } from "../policy/policy.ts";
import { checkDeadline } from "../policy/wildcards.ts";
import { isKnown, showUnknown } from "../text.ts";
import type { FileChange } from "../verdict.ts";
import { locationsOf, namesOf } from "./names.ts";

/** A file under all its names. Those in a temp folder are left out, since no agent or shell starts there. */
export interface Place {
  readonly names: readonly string[];
  readonly locations: readonly Location[];
}

/** Gemini CLI keeps what it remembers of a project inside its scratch folder. */
const KEPT_IN_SCRATCH = /\/\.gemini\/tmp\/[^/]+\/memory\//;

export function placeOf(path: string, real: string, moment: Moment): Place {
  const names = namesOf(path, real, moment).filter(
    (name) => regionOf(name, moment.situation).zone !== "disposable" || KEPT_IN_SCRATCH.test(name),
  );
  return { names, locations: locationsOf(names, moment) };
}

export function rulesFor({ locations }: Place, { situation }: Moment): FileRule[] {
  checkDeadline(situation.deadline);
  const rules = locations.flatMap((location) => situation.policy.fileRules(location));
  return [...new Set(rules)];
}

const fold = (path: string, { situation }: Moment): string =>
  foldPath(path, situation.platform === "win32" ? "win32" : "darwin");

const ownFolders = (moment: Moment): string[] => {
  const { belayHome, home, workspace } = moment.situation.places;
  return [belayHome, ...[home, ...workspace].map((folder) => join(folder, ".belay"))];
};

/** Whether it is Belay's state, or a policy file that some workspace reads. */
export function isBelays({ names }: Place, moment: Moment): boolean {
  if (moment.remote !== undefined) return false;
  const folders = ownFolders(moment).map((folder) => fold(folder, moment));
  return names
    .map((name) => fold(name, moment))
    .some((name) => name.endsWith("/.belay/policy.json") || folders.some((folder) => isWithin(name, folder)));
}

export const holdsBelayHome = (path: string, moment: Moment): boolean =>
  moment.remote === undefined && isWithin(fold(moment.situation.places.belayHome, moment), fold(path, moment));

/** `after` may hold text that is unknown, and then the change has none. */
export function changeOf(path: string, after: string, { files }: Moment): FileChange {
  const before = files.read(path)?.text;
  return { path, before: before && showUnknown(before), after: isKnown(after) ? after : undefined };
}
