import { Overlay } from "../files/overlay.ts";
import { describeLoss } from "../loss/describe.ts";
import { weighLoss, withLines } from "../loss/weigh.ts";
import { regionOf } from "../loss/zones.ts";
import type { Step } from "../step.ts";
import type { Loss, LostFile } from "../verdict.ts";
import type { Repository } from "./repository.ts";
import { type Change, stateOf } from "./change.ts";

export const NO_LOSS: Loss = { files: [], commits: [], fileCount: 0 };

const MOST_FILES_NAMED = 3;

export function sumLosses(losses: readonly Loss[]): Loss {
  const all = losses.flatMap(({ files }) => files);
  const files = [...new Map(all.map((file) => [file.path, file])).values()];
  return {
    files,
    commits: losses.flatMap(({ commits }) => commits),
    fileCount: losses.reduce((sum, { fileCount }) => sum + fileCount, files.length - all.length),
    ...(losses.some(({ partial }) => partial) && { partial: true }),
  };
}

/** What earlier steps moved to these paths, weighed where it lies now. */
export async function weighMovedInto(paths: readonly string[], step: Step): Promise<Loss> {
  const { files, situation, remote } = step;
  const origins = files instanceof Overlay ? paths.flatMap((path) => files.movedInto(path)) : [];
  if (origins.length === 0) return NO_LOSS;
  const history = { add: () => {}, recall: () => [] };
  return weighLoss(origins, { situation, remote, history, files: new Overlay(situation.facts), show: String });
}

/** What goes when these changes are thrown away. Text that earlier steps write is in the command, so it is no loss. */
export async function weighChanges(changes: readonly Change[], repository: Repository, step: Step): Promise<Loss> {
  const files = changes.flatMap((change): LostFile[] => {
    const state = stateOf(change) ?? (change.index === "staged" ? "staged" : undefined);
    return state && !change.fresh ? [{ path: change.origin ?? change.path, state }] : [];
  });
  const paths = changes.map(({ path }) => path);
  const own = { files: await withLines(files, repository), commits: [], fileCount: files.length };
  return sumLosses([own, await weighMovedInto(paths, step)]);
}

export interface FileDiscard {
  /** "discards", "deletes" */
  readonly verb: string;
  readonly loss: Loss;
  /** Also kept in the snapshot, though no reason to ask. */
  readonly spared?: readonly string[];
  /** Some of the spared files hold work, such as a half-resolved conflict. */
  readonly sparesWork?: boolean;
  /** Staged content goes too. */
  readonly index?: boolean;
  /** The command names what it drops, so the conversation's own work may go. */
  readonly isNamed?: boolean;
}

async function isExcused({ loss, isNamed }: FileDiscard, { situation }: Step): Promise<boolean> {
  if (!isNamed || loss.partial || loss.commits.length > 0) return false;
  for (const { path } of loss.files) {
    if (regionOf(path, situation).zone === "outside") return false;
    if (!(await situation.authorship?.madeFile(path))) return false;
  }
  return true;
}

function describe(loss: Loss, step: Step): string {
  const names = loss.files.slice(0, MOST_FILES_NAMED).map(({ path }) => step.show(path));
  const unnamed = loss.files.length - names.length;
  if (names.length === 0) return describeLoss(loss);
  return `${describeLoss(loss)}: ${names.join(", ")}${unnamed > 0 ? ` and ${unnamed} more` : ""}`;
}

/** Asks if the only copy of anything goes, and has it snapshotted either way. */
export async function loseFiles(discard: FileDiscard, repository: Repository, step: Step): Promise<void> {
  const { root } = repository;
  const { verb, loss, spared = [], sparesWork = false, index = false } = discard;
  const isLoss = loss.files.length > 0 || loss.commits.length > 0;
  if (!isLoss && spared.length === 0) return;
  const paths = [...new Set([...loss.files.map(({ path }) => path), ...spared])];
  const onlyIgnored = loss.commits.length === 0 && loss.files.every(({ state }) => state === "ignored");
  const concern = {
    rule: onlyIgnored ? "fs.only-copy" : "git.unsaved-work",
    detail: `${verb} ${describe(loss, step)}`,
    target: loss.files.length === 1 ? loss.files[0]?.path : root,
    loss,
  };
  step.emit({
    kind: "discard",
    concern: isLoss && !(await isExcused(discard, step)) ? concern : undefined,
    atRisk: {
      paths,
      repositories: index ? [{ root, index, refs: [] }] : [],
      onlyCopy: isLoss || sparesWork,
    },
  });
}
