import type { Repository } from "../git/repository.ts";
import type { LostCommits } from "../verdict.ts";

/** The parts of a git folder without which the repository is gone, or its stashes are. */
const VITAL = /^(?:|HEAD|packed-refs|(?:objects|refs|reftable|modules)(?:\/.*)?|logs(?:\/refs(?:\/stash)?)?)$/;
const SPARE = /\.(?:lock|sample|pid)$|^(?:FETCH_HEAD|ORIG_HEAD|COMMIT_EDITMSG|gc\.log)$|\/tmp_\w+$/;

/** Classes a path given relative to a git folder. */
export function gitFolderPart(relative: string): "vital" | "spare" | "other" {
  if (SPARE.test(relative)) return "spare";
  return VITAL.test(relative) ? "vital" : "other";
}

/** What goes with a repository's git folder. The count is 0 when a remote has every commit; undefined without any. */
export async function weighHistory(repository: Repository): Promise<LostCommits | undefined> {
  const [refs, stashes, head] = await Promise.all([
    repository.refs(),
    repository.stashes(),
    repository.resolve("HEAD"),
  ]);
  const pushed = [...refs].flatMap(([name, id]) => (name.startsWith("refs/remotes/") ? [id] : []));
  const tips = [...(head === undefined ? [] : [head]), ...refs.values()];
  const tip = tips[0];
  if (tip === undefined) return undefined;
  const unpushed = [...(await repository.commitsOnlyIn(tips, pushed)), ...stashes];
  const subject = unpushed[0]?.subject ?? "every commit is also on a remote";
  return { repository: repository.root, ref: ".git", tip, count: unpushed.length, subject };
}

/** The commits of a linked worktree's detached HEAD, which nothing else leads to. */
export async function weighDetachedHead(repository: Repository): Promise<LostCommits | undefined> {
  const tip = (await repository.branch()) === undefined ? await repository.resolve("HEAD") : undefined;
  if (tip === undefined) return undefined;
  const commits = await repository.commitsOnlyIn([tip], [...(await repository.refs()).values()]);
  return (
    commits[0] && { repository: repository.root, ref: "HEAD", tip, count: commits.length, subject: commits[0].subject }
  );
}
