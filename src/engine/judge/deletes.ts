import type { DeleteEffect } from "../effect.ts";
import { nameOf, parentOf } from "../paths.ts";
import { isKnown } from "../text.ts";
import { combine, raise, type Judgement } from "./judgement.ts";
import { judgeLoss, type FileMoment } from "./losses.ts";
import type { Moment } from "./moment.ts";
import { isForeign, judgeForeignDelete, judgeUnknownDelete } from "./unseen.ts";
import { isStorageDevice, isVital } from "./vital.ts";

const EVERYTHING = /^\*(?:\.\*)?$/;

/** The vital folder that these paths take down, by naming it or by sweeping up all that it holds. */
export function wipedFolder(
  { paths, recursive, swept }: Omit<DeleteEffect, "kind">,
  moment: Moment,
): string | undefined {
  const { situation, files } = moment;
  const emptied = swept ? Map.groupBy(paths, parentOf) : [];
  for (const [folder, children] of emptied) {
    if (!isVital(folder, situation)) continue;
    const names = new Set(children.map(nameOf));
    const shown = files.list(folder).filter(({ name }) => name[0] !== ".");
    if ([...names].some((name) => EVERYTHING.test(name))) return folder;
    if (recursive && shown.length > 0 && shown.every(({ name }) => names.has(name))) return folder;
  }
  return recursive ? paths.find((path) => isKnown(path) && isVital(path, situation)) : undefined;
}

export async function judgeDelete(effect: DeleteEffect, moment: FileMoment): Promise<Judgement> {
  const wiped = wipedFolder(effect, moment) ?? effect.paths.find(isStorageDevice);
  if (wiped !== undefined) return raise("fs.wipe", `deletes ${moment.show(wiped)}`, wiped);
  const judgements: Judgement[] = [];
  const paths: string[] = [];
  for (const path of new Set(effect.paths)) {
    if (isForeign(path, moment)) {
      judgements.push(judgeForeignDelete(path, moment));
    } else if (isKnown(path)) {
      const type = moment.files.type(path);
      if (type && (effect.recursive || type !== "folder")) paths.push(path);
    } else {
      judgements.push(await judgeUnknownDelete(path, effect, moment));
    }
  }
  return combine([...judgements, await judgeLoss({ paths, verb: "deletes", swept: effect.swept }, moment)]);
}
