import type { Effect } from "../effect.ts";
import type { Moment } from "../judge/moment.ts";
import { absolute, isWithin, join, parentOf } from "../paths.ts";
import { foldPath } from "../policy/path-pattern.ts";
import { isKnown } from "../text.ts";
import type { Manifest } from "./manifest.ts";

export type Use = readonly [access: "read" | "write", path: string];

const HARMLESS_DEVICE = /^\/dev\/(?:null|zero|u?random|tty|std(?:in|out|err)|fd\/\d+)$/;

/** The places that an effect touches. A last link is followed unless the link itself is what changes. */
export function usesOf(effect: Effect, { files }: Moment): Use[] {
  const through = (access: Use[0], path: string): Use => [access, HARMLESS_DEVICE.test(path) ? path : files.real(path)];
  switch (effect.kind) {
    case "read":
      return [through("read", effect.path)];
    case "write":
    case "make-folder":
      return [through("write", effect.path)];
    case "delete":
      return effect.paths.map((path) => ["write", path]);
    case "permissions":
      return effect.paths.map((path) => through("write", path));
    case "copy":
      return [through("read", effect.from), through("write", effect.to)];
    case "move":
      return [["write", effect.from], through("write", effect.to)];
    case "link":
      return [through("read", absolute(parentOf(effect.path), effect.target)), ["write", effect.path]];
    case "discard":
      return effect.atRisk.paths.map((path) => ["write", path]);
    default:
      return [];
  }
}

/** A grant is not followed through links: a folder that became a link must not carry its grant along. */
export function permits(manifest: Manifest, [access, path]: Use, { situation }: Moment): boolean {
  if (HARMLESS_DEVICE.test(path)) return true;
  const holds = (folder: string): boolean =>
    isWithin(foldPath(path, situation.platform), foldPath(folder, situation.platform));
  const { workspace } = situation.places;
  if (manifest.worker && manifest.write.length > 0 && holds(manifest.worker.scratch)) return true;
  if (!isKnown(path)) return false;
  // In a job's worktree this file says which repository git works on.
  if (manifest.worker && access === "write" && workspace.some((root) => holds(join(root, ".git")))) return false;
  return workspace.some((root) =>
    manifest[access].some((entry) => holds(entry === "*" ? root : absolute(root, entry))),
  );
}
