import type { DeleteEffect, Effect, ReadEffect, WriteEffect } from "../effect.ts";
import { absolute, isWithin, parentOf } from "../paths.ts";
import { OPAQUE } from "../text.ts";
import { judgeCommand } from "./commands.ts";
import { judgeDelete } from "./deletes.ts";
import { combine, NOTHING, type Judgement } from "./judgement.ts";
import type { FileMoment } from "./losses.ts";
import { judgePermissions } from "./permissions.ts";
import { judgeProtectedFiles } from "./protected-files.ts";
import { judgeDeparture, writesOf, type Transfer } from "./transfers.ts";
import { judgeOverwrites } from "./writes.ts";

type FileEffect = WriteEffect | DeleteEffect | ReadEffect;

async function judgeProtected(effects: readonly FileEffect[], moment: FileMoment): Promise<Judgement> {
  const judgements: Judgement[] = [];
  for (const effect of effects) judgements.push({ concerns: await judgeProtectedFiles(effect, moment) });
  return combine(judgements);
}

const judgeWrites = async (writes: readonly WriteEffect[], moment: FileMoment): Promise<Judgement> =>
  combine([await judgeProtected(writes, moment), await judgeOverwrites(writes, moment)]);

/** Nothing more need be said about what a wipe takes with it. */
const isWipe = ({ concerns }: Judgement): boolean => concerns.some(({ rule }) => rule === "fs.wipe");

async function judgeRemoval(effect: DeleteEffect, moment: FileMoment): Promise<Judgement> {
  const loss = await judgeDelete(effect, moment);
  return isWipe(loss) ? loss : combine([loss, await judgeProtected([effect], moment)]);
}

async function judgeTransfer(transfer: Transfer, moment: FileMoment): Promise<Judgement> {
  const { kind, from, to } = transfer;
  if (from === to) return NOTHING;
  const departure = kind === "move" ? await judgeDeparture(transfer, moment) : NOTHING;
  if (isWipe(departure)) return departure;
  const source: FileEffect =
    kind === "move"
      ? { kind: "delete", paths: [from], recursive: true, swept: false }
      : { kind: "read", path: from, use: "copy" };
  const arrival = await judgeWrites(writesOf(transfer, moment), moment);
  // Undoing the overwrite takes the moved file away, so it must return to where it came from.
  const origin = { paths: [from], repositories: [], onlyCopy: false };
  const risks = kind === "move" && arrival.risks?.length ? [origin] : [];
  return combine([departure, await judgeProtected([source], moment), arrival, { concerns: [], risks }]);
}

/** What an effect would mean at this moment. Everyday effects are answered without a promise. */
export function judgeEffect(effect: Effect, moment: FileMoment): Judgement | Promise<Judgement> {
  switch (effect.kind) {
    case "command":
      return { concerns: judgeCommand(effect, moment) };
    case "hazard":
      return { concerns: [effect] };
    case "discard":
      return { concerns: effect.concern ? [effect.concern] : [], risks: [effect.atRisk] };
    case "make-folder":
      return NOTHING;
    case "read":
      return judgeProtected([effect], moment);
    case "write":
      return judgeWrites([effect], moment);
    case "delete":
      return judgeRemoval(effect, moment);
    case "copy":
    case "move":
      return judgeTransfer(effect, moment);
    case "link": {
      // Whoever opens the link gets the target's text.
      const from = absolute(parentOf(effect.path), effect.target);
      return judgeProtected(writesOf({ kind: "copy", from, to: effect.path }, moment), moment);
    }
    case "permissions": {
      // A launcher that cannot be run is a guard switched off.
      const path = effect.paths.find((each) => isWithin(moment.files.real(each), moment.situation.places.belayHome));
      if (path === undefined) return judgePermissions(effect, moment);
      return judgeProtected([{ kind: "write", path, mode: "edit", content: OPAQUE }], moment);
    }
  }
}
