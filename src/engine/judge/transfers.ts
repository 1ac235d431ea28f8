// Copies and moves, as the writes and deletes that they come to.
import type { Effect, WriteEffect } from "../effect.ts";
import { LimitError, MAX_WALK } from "../limits.ts";
import { isDisposable, regionOf } from "../loss/index.ts";
import { join } from "../paths.ts";
import { OPAQUE, type Stream } from "../text.ts";
import { wipedFolder } from "./deletes.ts";
import { NOTHING, raise, type Judgement } from "./judgement.ts";
import { judgeLoss, type FileMoment } from "./losses.ts";
import type { Moment } from "./moment.ts";

export type Transfer = Extract<Effect, { from: string }>;

/** In a folder that is new at the destination nothing is overwritten, so only this many names are looked at. */
const MOST_NEW_ENTRIES = 2000;

export function writesOf({ from, to, swept }: Transfer, { files, situation }: Moment): WriteEffect[] {
  const write = (source: string, path: string, isSwept: boolean | undefined): WriteEffect => ({
    kind: "write",
    path,
    mode: "replace",
    swept: isSwept,
    // Most copied files are never read.
    get content(): Stream {
      return files.read(source) ?? OPAQUE;
    },
  });
  if (files.type(files.real(from)) !== "folder") return [write(from, to, swept)];
  if (isDisposable(to, situation)) return [];
  const writes: WriteEffect[] = [];
  const pairs = [[files.real(from), files.real(to)] as const];
  for (const [source, target] of pairs) {
    if (writes.length > MOST_NEW_ENTRIES && !files.type(target)) continue;
    if (writes.length > MAX_WALK) throw new LimitError(`overwrites more than the limit of ${MAX_WALK} files`);
    for (const { name, type } of files.list(source)) {
      const pair = [join(source, name), join(target, name)] as const;
      if (type !== "folder") writes.push(write(...pair, true));
      else if (name !== "node_modules" && (name !== ".git" || files.type(pair[1]))) pairs.push(pair);
    }
  }
  return writes;
}

/** A move loses nothing, unless it takes a vital folder away or goes where files are thrown out. */
export async function judgeDeparture({ from, to, swept = false }: Transfer, moment: FileMoment): Promise<Judgement> {
  const { situation } = moment;
  const wiped = wipedFolder({ paths: [from], recursive: true, swept }, moment);
  if (wiped !== undefined) return raise("fs.wipe", `moves ${moment.show(wiped)} away`, wiped);
  if (moment.remote !== undefined || !moment.files.type(from)) return NOTHING;
  if (to === "/dev/null") return judgeLoss({ paths: [from], verb: "discards", swept }, moment);
  if (!isDisposable(to, situation)) return NOTHING;
  const judged = await judgeLoss({ paths: [from], verb: "moves to a temp folder", swept }, moment);
  return regionOf(from, situation).zone === "outside" ? judged : { ...judged, concerns: [] };
}
