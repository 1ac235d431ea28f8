import { chmodSync, existsSync, mkdirSync, renameSync, rmSync, utimesSync } from "node:fs";
import { join } from "../engine/paths.ts";
import { cloneFile } from "./blobs.ts";
import type { GitStep } from "./change.ts";
import { onDisk } from "./disk.ts";
import type { SavedRepository } from "./format.ts";
import { stagedThen } from "./git-plan.ts";
import type { GitAtRisk } from "./git-save.ts";
import type { Git, Stash } from "./git.ts";
import type { Job } from "./job.ts";

const REFLOG = ["-m", "belay undo"];

/** Gives the saved objects back to the repository. Git takes no notice of a pack until it has an index. */
export async function installPacks(job: Job, git: Git, { packs }: SavedRepository): Promise<void> {
  const folder = join(git.commonDir, "objects/pack");
  for (const blob of packs) {
    const base = join(folder, `pack-${blob.slice(0, 40)}`);
    if (existsSync(`${base}.idx`)) continue;
    mkdirSync(folder, { recursive: true });
    rmSync(`${base}.pack`, { force: true });
    cloneFile(job.blobs.pathOf(blob), `${base}.pack`);
    chmodSync(`${base}.pack`, 0o444);
    await git.run(["index-pack", `${base}.pack`]);
  }
}

/** What the steps would replace. */
export async function replacedBy(git: Git, steps: readonly GitStep[]): Promise<GitAtRisk> {
  const refs = steps.flatMap((step) => (step.kind === "ref" ? [{ ref: step.ref, tip: step.now, to: step.tip }] : []));
  const movesHead = steps.some((step) => step.kind === "branch" || (step.kind === "ref" && step.ref === "HEAD"));
  const branch = movesHead ? await git.branch() : undefined;
  const detached = movesHead && !branch ? [{ ref: "HEAD", tip: await git.head() }] : [];
  return {
    index: steps.some(({ kind }) => kind === "index"),
    branch,
    refs: [...refs.filter(({ ref }) => ref !== "HEAD"), ...detached],
    stashes: steps.flatMap((step) => (step.kind === "stash" ? [step.tip] : [])),
  };
}

async function restoreIndex(job: Job, git: Git, saved: NonNullable<SavedRepository["index"]>): Promise<void> {
  const file = job.blobs.pathOf(saved.blob);
  if ((await git.head()) !== saved.head) {
    const lines = (await stagedThen(git, file, saved.head)).map((line) => `${line}\0`);
    await git.run(["update-index", "-z", "--index-info"], { input: onDisk(lines.join("")) });
    return;
  }
  const index = join(git.gitDir, "index");
  const temporary = `${index}.belay`;
  rmSync(temporary, { force: true });
  cloneFile(file, temporary);
  chmodSync(temporary, 0o644);
  utimesSync(temporary, new Date(), saved.modified / 1000);
  // Git's lock is respected but not taken: after a crash it would stop every git command, and the next undo.
  if (existsSync(`${index}.lock`)) {
    rmSync(temporary);
    throw new Error(`${index}.lock exists, so another git process may be at work`);
  }
  renameSync(temporary, index);
}

/** Git adds only at the top. So each newer stash is added again before its first entry is dropped, and none is ever missing. */
async function insertStash(git: Git, stash: Stash, order: readonly string[]): Promise<void> {
  const older = new Set(order.slice(0, order.indexOf(stash.tip)));
  const listed = await git.stashes();
  const place = listed.findIndex(({ tip }) => older.has(tip));
  const newer = listed.slice(0, place < 0 ? undefined : place).reverse();
  for (const { tip, message } of [stash, ...newer]) {
    await git.run(["update-ref", "--create-reflog", "-m", message || "Restored", "refs/stash", tip]);
    if (tip === stash.tip) continue;
    const first = (await git.stashes()).findLastIndex((other) => other.tip === tip);
    if (first > 0) await git.run(["stash", "drop", `stash@{${first}}`]);
  }
}

export async function applyGitStep(job: Job, git: Git, saved: SavedRepository, step: GitStep): Promise<void> {
  if (step.kind === "index") return saved.index && restoreIndex(job, git, saved.index);
  if (step.kind === "branch") {
    await git.run(["symbolic-ref", ...REFLOG, "HEAD", step.branch]);
  } else if (step.kind === "ref") {
    const change = step.tip ? [step.ref, step.tip] : ["-d", step.ref];
    // With the present tip, so that a commit made in the last moment is not dropped.
    await git.run(["update-ref", "--no-deref", ...REFLOG, ...change, step.now ?? ""]);
  } else if (step.message === undefined) {
    const place = (await git.stashes()).findIndex(({ tip }) => tip === step.tip);
    if (place >= 0) await git.run(["stash", "drop", `stash@{${place}}`]);
  } else {
    await insertStash(git, { tip: step.tip, message: step.message }, saved.stashOrder);
  }
}
