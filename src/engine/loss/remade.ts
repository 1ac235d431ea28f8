import type { EntryType, Facts } from "../facts.ts";
import { type Repository, statusCovering } from "../git/repository.ts";
import { below, isWithin, join, nameOf, parentOf } from "../paths.ts";
import { regionOf, type Surroundings } from "./zones.ts";

/** People name their own folders `build` or `tmp` too. Nobody picks `node_modules` or `.pytest_cache`. */
const PLAIN_WORD = /^(?:[a-z]+|\.tmp)$/;
const TOOL_MARKERS = ["CACHEDIR.TAG", "pyvenv.cfg", "CMakeCache.txt"];
const OUTPUT_FOLDER = /^(?:dist|build|out|target|obj|coverage|htmlcov)$/;
const SOURCE_FILE =
  /(?<!\.d)\.[cm]?ts$|\.(?:config\.[cm]?js|[jt]sx|vue|svelte|scss|py|ipynb|rb|go|rs|java|kt|swift|cs|c|cc|cpp|h|php|sh|ps1|sql|tf|md|txt|ya?ml|toml|mk|cmake|gradle|sqlite3?|db)$|^(?:Makefile|Dockerfile|\.env.*|\.git)$/i;
const PLACEHOLDER = /^\.(?:gitkeep|keep|gitignore)$/;
const MOST_ENTRIES_SAMPLED = 2000;

function holdsSource(folder: string, facts: Facts): boolean {
  const folders = [folder];
  let seen = 0;
  for (const current of folders) {
    const entries = facts.list(current);
    if (entries.some(({ name }) => SOURCE_FILE.test(name))) return true;
    if ((seen += entries.length) > MOST_ENTRIES_SAMPLED) break;
    for (const { name, type } of entries) if (type === "folder") folders.push(join(current, name));
  }
  return false;
}

const isToolMade = (folder: string, facts: Facts): boolean =>
  !PLAIN_WORD.test(nameOf(folder)) || TOOL_MARKERS.some((marker) => facts.type(join(folder, marker)) === "file");

/** The path and the folders around it, below `top`, that have a name which builds use. */
function remadeNames(path: string, type: "file" | "folder", top: string, { policy }: Surroundings): string[] {
  const named: string[] = [];
  for (let at = path; at.length > top.length; at = parentOf(at)) {
    if (policy.isRemade(nameOf(at), at === path ? type : "folder")) named.push(at);
  }
  return named;
}

const isIgnored = async (path: string, repository: Repository | undefined): Promise<boolean> =>
  repository !== undefined && statusCovering(await repository.status([path], true), path)?.working === "ignored";

/**
 * Whether a build remakes the file, or everything in the folder, so that it is neither a loss nor worth a snapshot.
 * Nothing that git tracks is remade. Git is asked only about paths with a name that builds use.
 */
export async function isRemade(path: string, type: EntryType, surroundings: Surroundings): Promise<boolean> {
  const { facts, places } = surroundings;
  const region = regionOf(path, surroundings);
  const kind = type === "folder" ? "folder" : "file";
  const named = remadeNames(path, kind, region.folder, surroundings);
  if (named.length === 0 || (region.zone === "outside" && region.folder !== places.home)) return false;
  const repository = facts.repository(type === "folder" ? path : parentOf(path));
  const candidates = named.filter((at) => !repository || !isWithin(repository.root, at));
  const outermost = candidates.at(-1);
  // In the rest of the home folder, only another project's build output is: not ~/bin or a global node_modules.
  const isInProject = repository !== undefined && repository.root !== places.home;
  if (outermost === undefined || (region.zone === "outside" && !isInProject)) return false;

  const index = await repository?.index([outermost]);
  if (index?.count(path)) return false;
  if (candidates.some((at) => (at === path && kind === "file") || isToolMade(at, facts))) return true;
  const holdsTracked = (folder: string): boolean =>
    index !== undefined &&
    (index.count(folder) > 8 || index.within(folder).some((file) => !PLACEHOLDER.test(nameOf(file))));
  for (const folder of candidates) {
    if (await isIgnored(folder, repository)) return true;
    if (holdsTracked(folder)) continue;
    if (await isIgnored(path, repository)) return true;
    const isAmongSource = below(folder, region.folder).split("/").includes("src");
    if (OUTPUT_FOLDER.test(nameOf(folder)) && !isAmongSource && !holdsSource(folder, facts)) return true;
  }
  return false;
}
