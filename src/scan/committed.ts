import { hash } from "node:crypto";
import { join } from "node:path";
import { below } from "../engine/paths.ts";
import { remember } from "../engine/remember.ts";
import type { Caller } from "../store/caller.ts";
import { openDisk } from "../workspace/disk.ts";
import { findGitFolders } from "../workspace/git-folders.ts";
import { openGit, realPath, type Git } from "../workspace/index.ts";

/** Each takes a real path. A failure of git counts as "not committed", which only ever flags more. */
export interface Commits {
  /** Whether the last commit holds this very text, line endings aside. */
  holds(path: string, text: string): Promise<boolean>;
  has(path: string): Promise<boolean>;
  textOf(path: string): Promise<string | undefined>;
}

function blobId(text: string, likeId: string): string {
  return hash(likeId.length === 40 ? "sha1" : "sha256", `blob ${Buffer.byteLength(text)}\0${text}`);
}

export function openCommits(caller: Caller): Commits {
  const disk = openDisk();
  const gitIn = (root: string): Git => openGit(caller, { root, gitDir: join(root, ".git") });
  // One listing of an agent's folder serves every file in it, and spares a large repository's whole tree.
  const treeOf = remember((root: string) =>
    remember(async (scope: string) => {
      const listing = await gitIn(root)
        .text(["ls-tree", "-r", "-z", "HEAD", "--", scope])
        .catch(() => "");
      return new Map(listing.matchAll(/(\w+)\t([^\0]*)\0/g).map(([, id, name]) => [name, id]));
    }),
  );

  async function find(path: string): Promise<{ root: string; id: string } | undefined> {
    const root = findGitFolders(caller, disk, realPath(caller, path))?.root;
    if (root === undefined) return undefined;
    const name = below(realPath(caller, path), root);
    const id = (await treeOf(root)(/^(?:.*?\/)??\.[^/]+/.exec(name)?.[0] ?? name)).get(name);
    return id === undefined ? undefined : { root, id };
  }

  return {
    async holds(path, text) {
      const blob = await find(path);
      const forms = [text, text.replaceAll("\r\n", "\n")].flatMap((form) => [form, `\uFEFF${form}`]);
      return blob !== undefined && forms.some((form) => blobId(form, blob.id) === blob.id);
    },
    has: async (path) => (await find(path)) !== undefined,
    async textOf(path) {
      const blob = await find(path);
      return (
        blob &&
        gitIn(blob.root)
          .text(["cat-file", "blob", blob.id])
          .catch(() => undefined)
      );
    },
  };
}
