import type { PermissionsEffect } from "../effect.ts";
import { regionOf } from "../loss/index.ts";
import { wipedFolder } from "./deletes.ts";
import { combine, NOTHING, raise, type Judgement } from "./judgement.ts";
import type { Moment } from "./moment.ts";

export function judgePermissions(effect: PermissionsEffect, moment: Moment): Judgement {
  const { files, situation } = moment;
  if (!effect.recursive) return NOTHING;
  const change = (rule: string, path: string): Judgement =>
    raise(rule, `changes the owner or mode of everything in ${moment.show(path)}`, path);
  const wiped = wipedFolder(effect, moment);
  if (wiped !== undefined) return change("fs.wipe", wiped);
  const outside = effect.paths
    .map((path) => files.real(path))
    .filter((path) => files.type(path) === "folder" && regionOf(path, situation).zone === "outside");
  return combine(outside.map((path) => change("fs.recursive-permissions", path)));
}
