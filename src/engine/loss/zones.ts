import type { Facts } from "../facts.ts";
import type { Repository } from "../git/repository.ts";
import { absolute, fromNative, isWithin, join, nameOf, parentOf } from "../paths.ts";
import type { Situation } from "../situation.ts";

/** `disposable` is a temp folder, or a cache or an agent's scratch folder in the home folder. */
type Zone = "workspace" | "disposable" | "outside";

export type Surroundings = Pick<Situation, "facts" | "places" | "policy" | "platform">;

interface Region {
  readonly folder: string;
  readonly zone: Zone;
}

const HOME_CACHES = [
  ".cache",
  ".npm",
  ".pnpm-store",
  ".local/share/pnpm/store",
  ".yarn/cache",
  ".yarn/berry/cache",
  ".bun/install/cache",
  ".node-gyp",
  ".cargo/registry",
  ".cargo/git",
  ".gradle/caches",
  ".gradle/daemon",
  ".m2/repository",
  ".ivy2/cache",
  ".nuget/packages",
  ".composer/cache",
  ".pub-cache",
  ".ccache",
  ".cocoapods/repos",
  ".terraform.d/plugin-cache",
  "go/pkg/mod",
  "Library/Caches",
  "Library/Logs",
  "Library/pnpm/store",
  "Library/Developer/Xcode/DerivedData",
  "Library/Developer/CoreSimulator/Caches",
  "AppData/Local/Temp",
  "AppData/Local/npm-cache",
  "AppData/Local/pip/cache",
  "AppData/Local/Yarn/Cache",
];

const SYSTEM_CACHES = ["/var/lib/apt/lists", "/var/cache/apt", "/var/cache/apk", "/var/cache/dnf", "/var/cache/yum"];

/** Where agents keep their own plans and notes. */
const AGENT_SCRATCH = [
  ".claude/plans",
  ".claude/todos",
  ".gemini/tmp",
  ".gemini/antigravity/brain",
  ".copilot/session-state",
  ".cursor/plans",
];

/** Every working tree of a repository, read from git's own records. */
export function worktreesOf({ commonDir }: Repository, { facts, platform }: Surroundings): string[] {
  const records = join(commonDir, "worktrees");
  const dotGits = facts.list(records).flatMap(({ name }) => {
    const pointer = facts.readText(join(records, `${name}/gitdir`))?.trim();
    return pointer ? [absolute(join(records, name), fromNative(pointer, platform))] : [];
  });
  return [commonDir, ...dotGits]
    .filter((dotGit) => nameOf(dotGit) === ".git")
    .map(parentOf)
    .filter((tree) => facts.repository(tree)?.commonDir === commonDir);
}

function otherWorktrees(root: string, surroundings: Surroundings): string[] {
  const repository = surroundings.facts.repository(root);
  const trees = repository ? worktreesOf(repository, surroundings) : [];
  return trees.filter((tree) => tree !== repository?.root && !isWithin(surroundings.places.home, tree));
}

const regionsByVerdict = new WeakMap<Facts, readonly Region[]>();

/** Innermost first, so that a workspace or home inside a temp folder is not temp. */
function regionsOf(surroundings: Surroundings): readonly Region[] {
  const { facts, places } = surroundings;
  const known = regionsByVerdict.get(facts);
  if (known) return known;
  const as = (zone: Zone, folders: readonly string[]): Region[] => folders.map((folder) => ({ folder, zone }));
  const regions = [
    ...as("workspace", [
      ...places.workspace,
      ...places.workspace.flatMap((root) => otherWorktrees(root, surroundings)),
    ]),
    ...as("outside", [places.home, places.belayHome]),
    ...as("disposable", SYSTEM_CACHES),
    ...as("disposable", [...places.temp, ...[...HOME_CACHES, ...AGENT_SCRATCH].map((name) => join(places.home, name))]),
  ].sort((a, b) => b.folder.length - a.folder.length);
  regionsByVerdict.set(facts, regions);
  return regions;
}

/** The innermost workspace root, temp folder, cache or home folder around the path. */
export const regionOf = (path: string, surroundings: Surroundings): Region =>
  regionsOf(surroundings).find(({ folder }) => isWithin(path, folder)) ?? { folder: "/", zone: "outside" };

/** In a temp folder or cache, with no workspace or home folder below it. */
export const isDisposable = (path: string, surroundings: Surroundings): boolean =>
  regionOf(path, surroundings).zone === "disposable" &&
  !regionsOf(surroundings).some(({ folder, zone }) => zone !== "disposable" && isWithin(folder, path));
