// Deletes whose files Belay cannot look at: an unknown path, another machine, or another system's drive.
import type { DeleteEffect } from "../effect.ts";
import { escapePattern } from "../files/pattern.ts";
import { regionOf } from "../loss/index.ts";
import { join, nameOf, parentOf, rootOf } from "../paths.ts";
import { isKnown, UNKNOWN } from "../text.ts";
import { NOTHING, raise, type Judgement } from "./judgement.ts";
import { judgeLoss, type FileMoment } from "./losses.ts";
import type { Moment } from "./moment.ts";

/** Builds use these names, but so do systems and people, so the name alone proves nothing. */
const AMBIGUOUS = /^(?:bin|deps|vendor|logs)$/;
const SCRATCH = /^(?:\/private)?\/(?:tmp|var\/(?:tmp|cache|lib\/apt\/lists)|dev\/shm)\/|\/(?:Temp|\.npm)\//i;

function isRemadeByName(path: string, { situation: { policy } }: Moment): boolean {
  const names = path.split("/");
  return (
    policy.isRemade(nameOf(path), "file") ||
    names.some((name, at) => !AMBIGUOUS.test(name) && !names.includes("src", at) && policy.isRemade(name, "folder"))
  );
}

export const isForeign = (path: string, { remote, situation }: Moment): boolean =>
  remote !== undefined || (situation.platform !== "win32" && (rootOf(path) ?? "/") !== "/");

export function judgeForeignDelete(path: string, moment: Moment): Judgement {
  if (SCRATCH.test(path) || isRemadeByName(path, moment) || moment.files.type(path)) return NOTHING;
  const rule = moment.remote === undefined ? "fs.outside-workspace" : "fs.remote-delete";
  return raise(rule, `deletes ${moment.show(path)}`, moment.show(path));
}

/** Passes only where the worst that the unknown part could be loses nothing. */
export async function judgeUnknownDelete(path: string, effect: DeleteEffect, moment: FileMoment): Promise<Judgement> {
  if (!effect.recursive && !effect.swept) return NOTHING;
  const concern = raise("fs.unknown-target", `deletes ${moment.show(path)}, which could be anything`);
  const gap = path.indexOf(UNKNOWN);
  if (isRemadeByName(path.slice(gap), moment) && gap === 0) return NOTHING;
  if (rootOf(path) === undefined) return concern;
  const end = path.indexOf("/", gap);
  const reach = end < 0 ? path : path.slice(0, end);
  const { zone } = regionOf(parentOf(reach), moment.situation);
  if (zone === "disposable" || (zone === "workspace" && isRemadeByName(path.slice(gap), moment))) return NOTHING;
  if (zone === "outside" && nameOf(reach) === UNKNOWN) return concern;
  const pattern = join(escapePattern(parentOf(reach)), nameOf(reach).replaceAll(UNKNOWN, "*"));
  const paths = moment.files.glob(pattern, { dot: true });
  if (!paths.every(isKnown)) return concern;
  const worst = await judgeLoss({ paths, verb: "deletes", swept: true }, moment);
  return worst.concerns.length > 0 ? concern : worst;
}
