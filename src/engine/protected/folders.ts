import type { Concern } from "../effect.ts";
import type { Moment } from "../judge/moment.ts";
import { isWithin, join, nameOf, parentOf } from "../paths.ts";
import { foldPath } from "../policy/path-pattern.ts";

export const PROTECTED_FOLDER_RULE = "manifest.protected";

/** Where letter case is ignored, an ordinary `plugins/` must not pass for `Plugins/`: the name on disk decides. */
function holds(folder: string, path: string, { files, situation: { platform } }: Moment): boolean {
  if (isWithin(path, folder)) return true;
  if (!isWithin(foldPath(path, platform), foldPath(folder, platform))) return false;
  return files.list(parentOf(folder)).some(({ name }) => name === nameOf(folder));
}

const foldersOf = ({ situation: { places, policy }, remote }: Moment): string[] =>
  remote === undefined
    ? places.workspace.flatMap((root) => policy.protectedFolders.map((name) => join(root, name)))
    : [];

export const isInProtectedFolder = (names: readonly string[], moment: Moment): boolean =>
  foldersOf(moment).some((folder) => names.some((name) => holds(folder, name, moment)));

export const judgeProtectedRemovals = (paths: readonly string[], moment: Moment): Concern[] =>
  paths
    .filter((path) => isInProtectedFolder([path], moment) && moment.files.type(path))
    .map((path) => ({
      rule: PROTECTED_FOLDER_RULE,
      detail: `deletes ${moment.show(path)}`,
      target: path,
      change:
        moment.files.type(path) === "file" ? { path, before: moment.files.read(path)?.text, after: "" } : undefined,
    }));
