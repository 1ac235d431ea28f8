import { hash } from "node:crypto";
import { join } from "node:path";
import { remember } from "../engine/remember.ts";
import type { Caller } from "../store/caller.ts";
import { openGit, type Git } from "../workspace/index.ts";
import type { Tracker } from "../workspace/tracking.ts";

/** Both take a real path. A failure of git counts as "not committed", which only ever flags more. */
export interface Commits {
  /** Whether the last commit holds this very text, line endings aside. */
  holds(path: string, text: string): Promise<boolean>;
  textOf(path: string): Promise<string | undefined>;
}

function blobId(text: string, likeId: string): string {
  return hash(likeId.length === 40 ? "sha1" : "sha256", `blob ${Buffer.byteLength(text)}\0${text}`);
}

export function openCommits(caller: Caller, track: Tracker): Commits {
  const gitIn = (root: string): Git => openGit(caller, { root, gitDir: join(root, ".git") });
  // One listing serves every file that a pull has changed.
  const treeOf = remember((root: string) =>
    gitIn(root)
      .text(["ls-tree", "-r", "-z", "HEAD"])
      .catch(() => ""),
  );

  async function find(path: string): Promise<{ root: string; id: string } | undefined> {
    const tracking = await track(path);
    if (tracking.state !== "tracked") return undefined;
    const tree = await treeOf(tracking.repository);
    const end = tree.indexOf(`\t${tracking.entry}\0`);
    return end < 0 ? undefined : { root: tracking.repository, id: tree.slice(tree.lastIndexOf(" ", end) + 1, end) };
  }

  return {
    async holds(path, text) {
      const blob = await find(path);
      const forms = [text, text.replaceAll("\r\n", "\n")].flatMap((form) => [form, `\uFEFF${form}`]);
      return blob !== undefined && forms.some((form) => blobId(form, blob.id) === blob.id);
    },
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
