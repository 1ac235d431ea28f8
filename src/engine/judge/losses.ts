import type { Concern } from "../effect.ts";
import type { Overlay } from "../files/overlay.ts";
import { mergeLosses } from "../findings.ts";
import { describeLoss, isDisposable, isRemade, weighLoss } from "../loss/index.ts";
import { isRoot, parentOf } from "../paths.ts";
import type { FileState, Loss } from "../verdict.ts";
import { NOTHING, type Judgement } from "./judgement.ts";
import type { Moment } from "./moment.ts";

export type FileMoment = Moment & { readonly files: Overlay };

export interface Destruction {
  /** Known, local paths. */
  readonly paths: readonly string[];
  readonly verb: string;
  readonly swept: boolean;
}

const UNSAVED = "fs.unsaved-work";
const RULES: Readonly<Record<FileState, string>> = {
  modified: UNSAVED,
  staged: UNSAVED,
  untracked: UNSAVED,
  ignored: "fs.only-copy",
  outside: "fs.outside-workspace",
};
const MOST_PATHS_NAMED = 3;

export function showPaths(paths: readonly string[], moment: Moment): string {
  const named = paths.slice(0, MOST_PATHS_NAMED).map((path) => moment.show(path));
  return named.join(", ") + (paths.length > named.length ? ` and ${paths.length - named.length} more` : "");
}

/** Which of the given paths a lost file goes down with. */
function holderOf(path: string, given: ReadonlySet<string>): string {
  let at = path;
  while (!given.has(at) && !isRoot(at)) at = parentOf(at);
  return given.has(at) ? at : path;
}

function sharedFolder(paths: readonly string[]): string | undefined {
  const [first = "", ...rest] = paths;
  if (rest.length === 0) return first;
  return rest.every((path) => parentOf(path) === parentOf(first)) ? parentOf(first) : undefined;
}

/** The part of a loss that needs a person: not single files that the agent named, nor what it made itself. */
async function concernsOf(loss: Loss, destruction: Destruction, moment: FileMoment): Promise<Concern[]> {
  const { paths, verb, swept } = destruction;
  const renamed = paths.flatMap((path) => (moment.files.type(path) === "file" ? moment.files.movedInto(path) : []));
  const given = new Set([...paths, ...renamed]);
  const excused = new Set<string>();
  const asked = loss.files.filter(({ path, state }) => swept || !given.has(path) || RULES[state] !== UNSAVED);
  for (const holder of swept ? [] : new Set(asked.map(({ path }) => holderOf(path, given)))) {
    if (await moment.situation.authorship?.madeFile(holder)) excused.add(holder);
  }
  const isKept = (path: string): boolean => !excused.has(holderOf(path, given));
  const byRule = Map.groupBy(
    asked.filter(({ path }) => isKept(path)),
    ({ state }) => RULES[state],
  );
  const commits = loss.commits.filter(({ repository }) => isKept(repository));
  const historyRule = byRule.has(RULES.outside) ? RULES.outside : UNSAVED;
  if (commits.length > 0 && !byRule.has(historyRule)) byRule.set(historyRule, []);
  return [...byRule].map(([rule, files]) => {
    const isMain = rule === (byRule.has(UNSAVED) ? UNSAVED : byRule.keys().next().value);
    const others = isMain ? loss.fileCount - (asked.length - files.length) : files.length;
    const part = { ...loss, files, commits: rule === historyRule ? commits : [], fileCount: others };
    const holders = files.length > 0 ? [...new Set(files.map(({ path }) => holderOf(path, given)))] : paths;
    const detail = `${verb} ${showPaths(holders, moment)}: ${describeLoss(part)}`;
    return { rule, detail, target: sharedFolder(holders), loss: part };
  });
}

async function worthSaving(paths: readonly string[], { situation }: Moment): Promise<string[]> {
  const kept: string[] = [];
  for (const path of paths) {
    const type = isDisposable(path, situation) ? undefined : situation.facts.type(path);
    if (type && !(await isRemade(path, type, situation))) kept.push(path);
  }
  return kept;
}

/** Weighs what goes when these paths do, including what earlier steps moved into them. */
export async function judgeLoss(destruction: Destruction, moment: FileMoment): Promise<Judgement> {
  const { files, situation, history, remote } = moment;
  const present = await worthSaving(destruction.paths, moment);
  const moved = destruction.paths.flatMap((path) => files.movedInto(path));
  if (present.length + moved.length === 0) return NOTHING;
  const losses = [await weighLoss(present, moment)];
  if (moved.length > 0) {
    const show = (path: string): string => moment.show(path);
    losses.push(await weighLoss(moved, { situation, history, remote, show, files: files.untouched() }));
  }
  const loss = mergeLosses(losses);
  const paths = [...present, ...moved];
  const onlyCopy = loss !== undefined && loss.files.length + loss.commits.length > 0;
  return {
    concerns: onlyCopy ? await concernsOf(loss, destruction, moment) : [],
    risks: [{ paths, repositories: [], onlyCopy }],
  };
}
