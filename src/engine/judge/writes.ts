import type { WriteEffect } from "../effect.ts";
import { regionOf } from "../loss/index.ts";
import { isKnown } from "../text.ts";
import { combine, NOTHING, raise, type Judgement } from "./judgement.ts";
import { judgeLoss, type FileMoment } from "./losses.ts";
import { isForeign } from "./unseen.ts";
import { isStorageDevice } from "./vital.ts";

function losesText(path: string, write: WriteEffect, moment: FileMoment): boolean {
  if (write.mode === "append" || isForeign(path, moment) || moment.files.type(path) !== "file") return false;
  const { zone } = regionOf(path, moment.situation);
  // Editing the workspace is the agent's job, and checkpoints cover it.
  if (write.mode === "edit" && zone === "workspace") return false;
  const before = zone === "disposable" ? undefined : moment.files.read(path)?.text;
  return before === undefined || !isKnown(before) || (before !== "" && before !== write.content.text);
}

/** What the writes destroy. They come from one program, so they are weighed together. */
export async function judgeOverwrites(writes: readonly WriteEffect[], moment: FileMoment): Promise<Judgement> {
  const judgements: Judgement[] = [];
  const paths: string[] = [];
  for (const write of writes) {
    const path = moment.files.real(write.path);
    if (isStorageDevice(path)) judgements.push(raise("fs.device", `overwrites ${moment.show(path)}`, path));
    else if (losesText(path, write, moment)) paths.push(path);
  }
  const swept = writes.some((write) => write.swept);
  const verb = writes[0]?.mode === "edit" ? "changes" : "overwrites";
  return combine([...judgements, paths.length > 0 ? await judgeLoss({ paths, verb, swept }, moment) : NOTHING]);
}
