// Git's state is no part of a build, which would then differ from one checkout to the next.
import { errorMessage } from "../../store/errors.ts";
import { openGit, type Git } from "../../workspace/index.ts";
import { TOOLKIT, type Site } from "../places.ts";
import { isSource } from "./sources.ts";

const NAMED = 3;

async function branchNotes(git: Git): Promise<string[]> {
  const listing = await git.text([
    "for-each-ref",
    "--format=%(HEAD)%(refname) %(symref)",
    "refs/heads",
    "refs/remotes/origin/HEAD",
  ]);
  const current = /^\*refs\/heads\/(\S+)/m.exec(listing)?.[1];
  const configured = (await git.config()).get("init.defaultbranch") ?? [];
  const usual =
    /origin\/HEAD refs\/remotes\/origin\/(\S+)/.exec(listing)?.[1] ??
    [...configured, "main", "master", "trunk"].find((name) => listing.includes(`refs/heads/${name} `));
  if (current === undefined) return ["Built from no branch: HEAD is detached, or has no commit."];
  if (usual === undefined) return [`Built from the branch ${current}. The default branch is not known.`];
  return current === usual ? [] : [`Built from the branch ${current}, not the default branch ${usual}.`];
}

async function changeNotes(git: Git): Promise<string[]> {
  const status = ["status", "--porcelain", "-z", "--no-renames", "--untracked-files=all", "--ignored=matching"];
  const paths = (await git.text([...status, "--", TOOLKIT]))
    .split("\0")
    .flatMap((line) => /(?:^...|\/)\.agents\/(.*)/s.exec(line)?.[1] ?? [])
    .filter((path) => path === "" || isSource(path))
    .map((path) => `${TOOLKIT}/${path}`);
  const more = paths.length > NAMED ? ` and ${paths.length - NAMED} more` : "";
  return paths.length > 0 ? [`Built from uncommitted changes: ${paths.slice(0, NAMED).join(", ")}${more}.`] : [];
}

export async function gitNotes({ caller, root }: Site): Promise<string[]> {
  const git = openGit(caller, { root });
  return Promise.all([changeNotes(git), branchNotes(git)]).then(
    (notes) => notes.flat(),
    (error: unknown) => [
      `Git cannot say whether the source is committed: ${errorMessage(error).replace(/^.*fatal: |\.$/g, "")}.`,
    ],
  );
}
