// Compares a saved index, refs and stashes with the repository.
import { shortRef } from "../engine/loss/describe.ts";
import { join } from "../engine/paths.ts";
import type { GitStep } from "./change.ts";
import type { SavedRepository } from "./format.ts";
import type { Git } from "./git.ts";
import type { Job } from "./job.ts";

const short = (tip: string): string => tip.slice(0, 8);

/** The commit that HEAD names once the saved refs are back. */
export async function headAfter(git: Git, { branch, refs }: SavedRepository): Promise<string | undefined> {
  const name = branch ?? (refs.some(({ ref }) => ref === "HEAD") ? undefined : await git.branch()) ?? "HEAD";
  const saved = refs.find(({ ref }) => ref === name);
  if (saved) return saved.tip;
  return name === "HEAD" ? git.head() : (await git.refs()).get(name);
}

/** Lines as `git update-index --index-info` takes them. */
const listIndex = (git: Git, file = join(git.gitDir, "index")): Promise<string[]> =>
  git.fields(["ls-files", "-z", "--stage"], [], { env: { GIT_INDEX_FILE: file } });

const nameIn = (line: string): string => line.slice(line.indexOf("\t") + 1);

/**
 * What to stage again, for when commits have been made since: the whole earlier index would stage their reversal.
 * The lines are for `git update-index --index-info`.
 */
export async function stagedThen(git: Git, file: string, head: string | undefined): Promise<string[]> {
  const tree = head ? await git.fields(["ls-tree", "-r", "-z", head]) : [];
  const committed = new Set(tree.map((line) => line.replace(/^(\d+) \w+ (\w+)/, "$1 $2 0")));
  const [then, now] = await Promise.all([listIndex(git, file), listIndex(git)]);
  const namesOfDifferences = (one: Set<string>, other: Set<string>): Set<string> =>
    new Set(one.symmetricDifference(other).values().map(nameIn));
  const staged = namesOfDifferences(new Set(then), committed);
  const names = staged.intersection(namesOfDifferences(new Set(then), new Set(now)));
  const isWanted = (line: string): boolean => names.has(nameIn(line));
  const cleared = now.filter(isWanted).map((line) => line.replace(/^\d+/, "0"));
  return [...cleared, ...then.filter(isWanted)];
}

async function indexDiffers(job: Job, git: Git, saved: SavedRepository): Promise<boolean> {
  if (!saved.index) return false;
  const file = job.blobs.pathOf(saved.index.blob);
  if ((await headAfter(git, saved)) !== saved.index.head)
    return (await stagedThen(git, file, saved.index.head)).length > 0;
  const [then, now] = await Promise.all([listIndex(git, file), listIndex(git)]);
  return then.join("\0") !== now.join("\0");
}

function describeMove(ref: string, tip: string | undefined, now: string | undefined): string {
  const noun = ref.startsWith("refs/heads/") ? "Branch " : ref.startsWith("refs/tags/") ? "Tag " : "";
  const name = noun + shortRef(ref);
  if (!tip) return `${name} is removed`;
  return now ? `${name} moves from ${short(now)} back to ${short(tip)}` : `${name} comes back, at ${short(tip)}`;
}

export async function planGit(job: Job, git: Git, saved: SavedRepository): Promise<GitStep[]> {
  const repository = git.root;
  const [head, branch, refs, stashes] = await Promise.all([git.head(), git.branch(), git.refs(), git.stashes()]);
  const steps: GitStep[] = [];
  for (const { ref, tip } of saved.refs) {
    const now = ref === "HEAD" ? head : refs.get(ref);
    if (now === tip && !(ref === "HEAD" && branch)) continue;
    steps.push({ repository, kind: "ref", ref, tip, now, description: describeMove(ref, tip, now) });
  }
  if (saved.branch && saved.branch !== branch) {
    const description = `Branch ${shortRef(saved.branch)} is checked out again`;
    steps.push({ repository, kind: "branch", branch: saved.branch, description });
  }
  const listed = new Set(stashes.map(({ tip }) => tip));
  for (const { tip, message } of saved.stashes) {
    if (listed.has(tip) === (message !== undefined)) continue;
    const description = message === undefined ? `Stash ${short(tip)} is dropped` : `Stash "${message}" comes back`;
    steps.push({ repository, kind: "stash", tip, message, description });
  }
  if (await indexDiffers(job, git, saved)) {
    steps.push({ repository, kind: "index", description: "What was staged is staged again" });
  }
  return steps;
}
