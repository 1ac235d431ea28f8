import { describeLoss } from "../loss/describe.ts";
import type { Step } from "../step.ts";
import type { LostCommits } from "../verdict.ts";
import { type GitCall, note } from "./call.ts";
import { loseFiles, weighChanges } from "./lose-files.ts";
import type { GitEvent } from "./notes.ts";
import { Refs, type Tip } from "./refs.ts";
import type { Repository } from "./repository.ts";
import { workingTree } from "./working-tree.ts";

export interface RefMove {
  /** A full name, or `HEAD` when detached. */
  readonly ref: string;
  /** Undefined when the ref is deleted, or where it goes is not known. */
  readonly to?: Tip;
}

export interface Stranded {
  readonly commits: readonly LostCommits[];
  /** Commits that earlier steps make. */
  readonly made: readonly GitEvent[];
}

/** The commits that no ref would lead to after the moves. */
export async function strandedBy(moves: readonly RefMove[], refs: Refs, repository: Repository): Promise<Stranded> {
  const tips = await Promise.all(moves.map(({ ref }) => refs.tip(ref)));
  const stays = (tip: Tip | undefined, at: number): boolean =>
    !tip || (tip.made.length === 0 && tip.ids.every((id) => moves[at]?.to?.ids.includes(id)));
  if (tips.every(stays)) return { commits: [], made: [] };
  const moved = new Set(moves.map(({ ref }) => ref));
  const others = [...(await refs.all())].flatMap(([ref, tip]) => (moved.has(ref) || tip.unsure ? [] : [tip]));
  const kept = [...others, ...moves.flatMap(({ to }) => to ?? [])];
  const keptIds = kept.flatMap(({ ids }) => ids);
  const keptEvents = new Set(kept.flatMap(({ made }) => made.map(({ event }) => event)));
  const commits: LostCommits[] = [];
  for (const [at, { ref }] of moves.entries()) {
    const only = await repository.commitsOnlyIn(tips[at]?.ids ?? [], keptIds);
    const [newest] = only;
    if (newest) {
      commits.push({ repository: repository.root, ref, tip: newest.id, count: only.length, subject: newest.subject });
    }
  }
  const made = tips.flatMap((tip) => tip?.made ?? []).flatMap(({ event }) => (keptEvents.has(event) ? [] : [event]));
  return { commits, made };
}

/** Has the refs snapshotted where they point now, and asks about `commits` if there are any. */
export async function riskRefs(
  moves: readonly RefMove[],
  commits: readonly LostCommits[],
  { repository, step, asks }: { repository: Repository; step: Step; asks: boolean },
): Promise<void> {
  const present = await Promise.all(moves.map(({ ref }) => repository.resolve(ref)));
  const refs = moves.flatMap(({ ref, to }, at) => {
    const tip = present[at];
    return tip === undefined || tip === to?.ids[0] ? [] : [{ ref, tip, to: to?.ids[0] }];
  });
  if (refs.length === 0 && commits.length === 0) return;
  const loss = { files: [], commits, fileCount: 0 };
  const target = `${repository.root} ${commits.map(({ ref }) => ref).join(" ")}`;
  const concern = { rule: "git.unmerged-commits", detail: `drops ${describeLoss(loss)}`, target, loss };
  step.emit({
    kind: "discard",
    concern: asks && commits.length > 0 ? concern : undefined,
    atRisk: { paths: [], repositories: [{ root: repository.root, index: false, refs }], onlyCopy: commits.length > 0 },
  });
}

/** Moves or deletes refs. With `isNamed`, a ref that this conversation made may go. */
export async function loseCommits(
  moves: readonly RefMove[],
  { refs, repository, step }: { refs: Refs; repository: Repository; step: Step },
  isNamed = false,
): Promise<void> {
  const { commits, made } = await strandedBy(moves, refs, repository);
  const { authorship } = step.situation;
  const own = await Promise.all(
    commits.map(async ({ ref, tip }) => isNamed && (await authorship?.madeRef(repository.root, ref, tip))),
  );
  await riskRefs(moves, commits, { repository, step, asks: !own.every(Boolean) });
  if (made.length === 0) return;
  const tree = await workingTree(repository, { scope: [repository.root], others: true, edits: true }, step);
  const changes = made.flatMap((event) => tree.committedBy(event));
  const loss = await weighChanges(changes, repository, step);
  await loseFiles({ verb: "commits and then drops", loss, index: true }, repository, step);
}

/** Points a ref, by its full name, at a revision, whatever it held. */
export async function overwriteRef(
  ref: string,
  revision: string,
  call: GitCall,
  repository: Repository,
): Promise<void> {
  const { step } = call;
  const refs = await Refs.at(repository, step);
  if (await refs.tip(ref)) await loseCommits([{ ref, to: await refs.tip(revision) }], { refs, repository, step }, true);
  note(call, { kind: "point", ref, revision });
}
