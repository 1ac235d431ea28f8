import { join } from "node:path";
import { errorMessage } from "../../store/errors.ts";
import { DEFAULT_OUTPUT, TOOLKIT, type Site } from "../places.ts";
import { readSource } from "../source.ts";
import { exists } from "../swap.ts";
import { differences, filterTree, hashesOf, type Tree } from "../tree.ts";
import { gitNotes } from "./git-notes.ts";
import { BUILD_MARK, checkArtifact, contentOf } from "./inventory.ts";
import { layOut } from "./layout.ts";
import { readSources, withPlainEndings } from "./sources.ts";

export interface Checked {
  readonly name?: string;
  readonly version?: string;
  /** One sentence for each cause of failure. */
  readonly problems: readonly string[];
  /** Worth knowing, and no failure. */
  readonly notes: readonly string[];
}

const STALE = { changed: "its source has changed", missing: "its source is new", extra: "its source is gone" };

/** Another builder generates other files, so only the copied ones can be compared. */
const copiedPart = (tree: Tree): Tree =>
  new Map(
    [...filterTree(tree, (path) => /^(?:skills|agents|rules)\/(?!.*-context\.md$)/.test(path))].map(([path, file]) => [
      path,
      withPlainEndings(path, file),
    ]),
  );

async function againstSource(site: Site, tree: Tree, version: string | undefined): Promise<string[]> {
  const fresh = layOut(await readSources(site));
  const comparable = (one: Tree): Tree =>
    tree.has(BUILD_MARK) ? filterTree(contentOf(one), (path) => path !== BUILD_MARK) : copiedPart(one);
  const stale = differences(hashesOf(comparable(fresh.tree)), hashesOf(comparable(tree))).map(
    ({ path, state }) => `${path} is stale: ${STALE[state]}.`,
  );
  if (version === fresh.version) return stale;
  return [`Its version is ${version ?? "not given"}, and ${TOOLKIT}/VERSION says ${fresh.version}.`, ...stale];
}

/** `origin` is the workspace that it was built from, where that is at hand. */
export async function checkBuild(site: Site, tree: Tree, origin: string | undefined): Promise<Checked> {
  const { inventory, problems } = await checkArtifact(tree, site.progress);
  const checked = { name: inventory?.name, version: inventory?.version, problems, notes: [] };
  if (!inventory) return checked;
  if (origin === undefined || !exists(join(origin, TOOLKIT, "VERSION"))) {
    return { ...checked, notes: ["Its source is not here, so it was checked against its own inventory only."] };
  }
  const source = { ...site, root: origin };
  const [outdated, notes] = await Promise.all([
    againstSource(source, tree, inventory.version).catch((error: unknown) => [errorMessage(error)]),
    gitNotes(source),
  ]);
  // A file that was tampered with also differs from its source, which says nothing more.
  const named = new Set(problems.map((problem) => problem.replace(/ (?:was changed|is missing|is extra).*/s, "")));
  const news = outdated.filter((problem) => !named.has(problem.replace(/ is stale: .*/s, "")));
  return { ...checked, problems: [...problems, ...news], notes };
}

export interface Verification extends Checked {
  readonly ok: boolean;
  readonly source: string;
  readonly sha256: string;
  readonly files: number;
}

export async function verifyPlugin(site: Site, options: { path?: string; hash?: string } = {}): Promise<Verification> {
  const { path = join(site.root, DEFAULT_OUTPUT), hash } = options;
  if (options.path === undefined && !exists(path)) throw new Error(`There is no ${DEFAULT_OUTPUT}. Build it first.`);
  const { address, sha256, tree } = await readSource(site, path, hash);
  const checked = await checkBuild(site, tree, site.root);
  return { ok: checked.problems.length === 0, source: address, sha256, files: tree.size, ...checked };
}
