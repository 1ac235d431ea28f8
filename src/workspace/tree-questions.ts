import type { PathStatus, Repository, Status } from "../engine/git/repository.ts";
import { pathsWithin } from "../engine/git/sorted-paths.ts";
import { absolute, below, isWithin, join, parentOf } from "../engine/paths.ts";
import { remember } from "../engine/remember.ts";
import type { Disk } from "./disk.ts";
import type { Git } from "./git.ts";
import { type HiddenFile, parseIndex } from "./index-listing.ts";

type TreeQuestions = Pick<Repository, "status" | "index" | "changedLines" | "cleanable">;

/** Past either figure the whole tree is asked for, which bounds the processes that one verdict starts. */
const MOST_PATHS = 40;
const MOST_NARROW_QUESTIONS = 4;

const STATUS = ["status", "--porcelain=v2", "-z", "--no-renames"];
const WITH_OTHERS = ["--untracked-files=all", "--ignored=matching"];
const CHANGED = /^1 (.)(.) (\S)\S+ \d+ \d+ \d+ (\w+) (\w+) (.*)$/s;
const CONFLICTED = /^u (?:\S+ ){5}(\d+) (?:\S+ ){3}(.*)$/s;
const UNLISTED = /^([?!]) (.*?)(\/?)$/s;

const isAbsentId = (id: string): boolean => /^0+$/.test(id);

/** `git clean` has no `-z`, and quotes an unusual name as C would. */
function unquote(name: string): string {
  if (!name.startsWith('"')) return name;
  return name
    .slice(1, -1)
    .replace(/\\([0-7]{3}|.)/g, (_, code: string) =>
      code.length === 3
        ? String.fromCharCode(parseInt(code, 8))
        : ("\x07\b\t\n\v\f\r"["abtnvfr".indexOf(code)] ?? code),
    );
}

function parseStatus(listing: string, root: string): Map<string, PathStatus> {
  const records = listing.split("\0");
  const statuses = new Map<string, PathStatus>();
  const changed = records.map((record) => CHANGED.exec(record)).filter((match) => match !== null);
  const committedIds = new Set(changed.map((match) => match[4]));
  for (const [, staged, working, kind, headId = "", indexId = "", name = ""] of changed) {
    if (kind === "S") continue;
    const isNewContent = !isAbsentId(indexId) && !committedIds.has(indexId);
    const path = join(root, name);
    statuses.set(path, {
      path,
      working: working === "D" || staged === "D" ? "absent" : working === "." ? "same" : "modified",
      index: staged === "." ? "same" : isNewContent ? "staged" : "rearranged",
      committed: !isAbsentId(headId),
    });
  }
  for (const record of records) {
    const [, mode, conflicted] = CONFLICTED.exec(record) ?? [];
    const [, mark, unlisted, slash] = UNLISTED.exec(record) ?? [];
    const path = join(root, conflicted ?? unlisted ?? "");
    if (mode !== undefined) {
      statuses.set(path, {
        path,
        working: isAbsentId(mode) ? "absent" : "modified",
        index: "conflict",
        committed: true,
      });
    } else if (mark !== undefined) {
      const working = mark === "?" ? "untracked" : "ignored";
      statuses.set(path, {
        index: "same",
        committed: false,
        ...statuses.get(path),
        path,
        working,
        folder: slash === "/",
      });
    }
  }
  return statuses;
}

/** Asks about the paths alone while that is cheaper, and reuses any earlier answer that covers them. */
function narrowed<T>(root: string, ask: (scope: readonly string[]) => T): (scope: readonly string[]) => T {
  const asked: { readonly scope: readonly string[]; readonly answer: T }[] = [];
  return (wanted) => {
    const known = asked.find(({ scope }) => wanted.every((path) => scope.some((folder) => isWithin(path, folder))));
    if (known) return known.answer;
    const scope = wanted.length > MOST_PATHS || asked.length >= MOST_NARROW_QUESTIONS ? [root] : wanted;
    const answer = ask(scope);
    asked.push({ scope, answer });
    return answer;
  };
}

/** Questions about the index and the files on disk. */
export function treeQuestions(git: Git, disk: Disk, root: string): TreeQuestions {
  const pathspecs = (scope: readonly string[]): string[] =>
    scope.includes(root) ? [] : ["--", ...scope.map((path) => `./${below(path, root)}`)];

  const index = narrowed(root, async (scope) =>
    parseIndex(await git.bytes(["ls-files", "-v", "--stage", "-z", ...pathspecs(scope)]), root),
  );

  async function hiddenEdits(scope: readonly string[]): Promise<HiddenFile[]> {
    // A sparse checkout hides whole folders, which one look rules out.
    const isPresent = ({ path }: HiddenFile): boolean =>
      disk.type(parentOf(path)) === "folder" && disk.type(path) === "file";
    const present = (await index(scope)).hidden.filter(isPresent);
    if (present.length === 0) return [];
    const input = present.map(({ path }) => `"${path.replace(/["\\]/g, "\\$&").replaceAll("\n", "\\n")}"\n`).join("");
    const ids = (await git.text(["hash-object", "--stdin-paths"], { input })).split("\n");
    return present.filter(({ id }, at) => id !== ids[at]);
  }

  const status = remember((others: boolean) =>
    narrowed(root, async (scope): Promise<Status> => {
      const [listing, edits] = await Promise.all([
        git.text([...STATUS, ...(others ? WITH_OTHERS : ["--untracked-files=no"]), ...pathspecs(scope)]),
        hiddenEdits(scope),
      ]);
      const statuses = parseStatus(listing, root);
      for (const { path, skipped } of edits) {
        statuses.set(path, {
          index: "same",
          committed: true,
          ...statuses.get(path),
          path,
          working: "modified",
          hidden: true,
          skipped,
        });
      }
      const paths = [...statuses.keys()].sort();
      return {
        at: (path) => statuses.get(path),
        within: (folder) => pathsWithin(paths, folder).flatMap((path) => statuses.get(path) ?? []),
      };
    }),
  );

  const changedLines = narrowed(root, async (scope) => {
    // Before the first commit there is no HEAD, and git exits with 128. The counts are only a description.
    const args = ["diff-index", "--numstat", "-z", "--no-renames", "HEAD", ...pathspecs(scope)];
    const counts = (await git.text(args, { accept: [128] })).matchAll(/(?<=^|\0)(\d+)\t(\d+)\t([^\0]+)/g);
    return new Map(
      Array.from(counts, ([, added, removed, name = ""]) => [join(root, name), Number(added) + Number(removed)]),
    );
  });

  async function cleanable(cwd: string, options: readonly string[], patterns: readonly string[]): Promise<string[]> {
    const args = ["clean", "--dry-run", ...options, "--", ...patterns];
    const listing = await git.text(args, { cwd, env: { GIT_LITERAL_PATHSPECS: "0" } });
    return Array.from(listing.matchAll(/(?<=^|\n)Would remove ([^\n]+)/g), ([, name = ""]) =>
      absolute(cwd, unquote(name)),
    );
  }

  return { index, changedLines, cleanable, status: (scope, others) => status(others)(scope) };
}
