import { type Commit, REF_PREFIXES, type Repository, type TreeChange } from "../engine/git/repository.ts";
import { join } from "../engine/paths.ts";
import { once, remember } from "../engine/remember.ts";
import type { Disk } from "./disk.ts";
import type { GitFolders } from "./git-folders.ts";
import type { Git } from "./git.ts";

type HistoryQuestions = Pick<
  Repository,
  "compare" | "branch" | "resolve" | "refs" | "stashes" | "commitsOnlyIn" | "defaultBranch"
>;

const COMMIT_FORMAT = "--format=%H %s";
const CHANGE_KINDS: Readonly<Record<string, TreeChange["kind"]>> = { A: "added", D: "deleted" };

const parseCommits = (listing: string): Commit[] =>
  Array.from(listing.matchAll(/^([\da-f]{40,}) (.*)$/gm), ([, id = "", subject = ""]) => ({ id, subject }));

/** Questions about commits and refs. Those that a small file answers start no process. */
export function historyQuestions(git: Git, disk: Disk, { root, gitDir, commonDir }: GitFolders): HistoryQuestions {
  const keepsRefsInFiles = (): boolean => disk.type(join(commonDir, "reftable")) === undefined;

  function isSurelyAbsent(revision: string): boolean {
    const isPlainName = /^[\w./-]+$/.test(revision) && !/(?:^|-g)[\da-f]{4,}$/i.test(revision);
    if (!isPlainName || !keepsRefsInFiles()) return false;
    const isLoose = (prefix: string): boolean =>
      [gitDir, commonDir].some((folder) => disk.type(join(folder, prefix + revision)) !== undefined);
    if (REF_PREFIXES.some(isLoose)) return false;
    const packed = join(commonDir, "packed-refs");
    return disk.type(packed) === undefined || disk.readText(packed)?.includes(revision) === false;
  }

  async function symbolicRef(folder: string, name: string): Promise<string | undefined> {
    if (keepsRefsInFiles()) return /^ref: (.*)/.exec(disk.readText(join(folder, name)) ?? "")?.[1];
    return (await git.text(["symbolic-ref", "--quiet", name], { accept: [1] })).trim() || undefined;
  }

  const resolve = remember(async (revision: string) => {
    if (revision.startsWith("-") || isSurelyAbsent(revision)) return undefined;
    // 128 is also git's answer to `@{upstream}` where there is none; a broken repository fails the next question.
    const accept = revision.includes("@{") ? [1, 128] : [1];
    const peeled = revision.includes(":") ? revision : `${revision}^{}`;
    return /^[\da-f]+$/.exec((await git.text(["rev-parse", "--verify", "--quiet", peeled], { accept })).trim())?.[0];
  });

  const listTree = remember(async (tree: string): Promise<TreeChange[]> => {
    const names = (await git.text(["ls-tree", "-r", "-z", "--name-only", tree])).split("\0").slice(0, -1);
    return names.map((name) => ({ path: join(root, name), kind: "added" }));
  });

  const compareTrees = remember(async (pair: string): Promise<TreeChange[]> => {
    const listing = await git.text(["diff-tree", "-r", "-z", "--name-status", "--no-renames", ...pair.split(" ")]);
    return Array.from(listing.matchAll(/(\w)\0([^\0]+)\0/g), ([, letter = "", name = ""]) => ({
      path: join(root, name),
      kind: CHANGE_KINDS[letter] ?? "modified",
    }));
  });

  const walk = remember(async (input: string) =>
    parseCommits(await git.text(["rev-list", COMMIT_FORMAT, "--stdin"], { input })),
  );

  return {
    resolve,
    compare: async (from, to) => (from === to ? [] : from === undefined ? listTree(to) : compareTrees(`${from} ${to}`)),
    branch: once(() => symbolicRef(gitDir, "HEAD")),
    async defaultBranch(remote) {
      const prefix = `refs/remotes/${remote}/`;
      return /^[\w.-]+$/.test(remote)
        ? (await symbolicRef(commonDir, `${prefix}HEAD`))?.slice(prefix.length)
        : undefined;
    },
    refs: once(async () => {
      const listing = await git.text(["for-each-ref", "--format=%(refname) %(objectname) %(symref)"]);
      const direct = listing.matchAll(/^(?!refs\/stash )([^ \n]+) ([\da-f]+) $/gm);
      return new Map(Array.from(direct, ([, name = "", id = ""]) => [name, id]));
    }),
    stashes: once(async () => {
      if (isSurelyAbsent("refs/stash")) return [];
      return parseCommits(
        await git.text(["log", "--walk-reflogs", "--ignore-missing", COMMIT_FORMAT, "refs/stash", "--"]),
      );
    }),
    async commitsOnlyIn(tips, kept) {
      const safe = new Set(kept);
      const open = tips.filter((tip) => !safe.has(tip));
      return open.length === 0 ? [] : walk(`${[...open, ...Array.from(safe, (id) => `^${id}`)].join("\n")}\n`);
    },
  };
}
