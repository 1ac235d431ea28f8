import { below, isWithin, join, nameOf } from "../../paths.ts";
import type { Step } from "../../step.ts";
import { foldersUp, readDocument, tableAt, textsAt } from "../documents.ts";
import { globPaths, nameMatcher } from "../globs.ts";
import { nearestPackage, readPackage, type Package } from "./packages.ts";

export interface Workspace {
  readonly folder: string;
  readonly root: Package | undefined;
  /** Without the root. */
  readonly members: readonly Package[];
}

const MEMBER_LISTS = [
  ["pnpm-workspace.yaml", "packages"],
  ["package.json", "workspaces"],
  ["package.json", "workspaces", "packages"],
  ["lerna.json", "packages"],
] as const;

async function memberPatterns(step: Step, folder: string): Promise<string[]> {
  for (const [file, ...keys] of MEMBER_LISTS) {
    const patterns = textsAt(await readDocument(step, join(folder, file)), ...keys);
    if (patterns.length > 0) return patterns;
  }
  return [];
}

async function workspaceAt(step: Step, folder: string, patterns: readonly string[]): Promise<Workspace> {
  const manifests = patterns.map((pattern) => `${pattern}/package.json`);
  const members = [];
  for (const path of globPaths(step, folder, manifests)) {
    members.push(await readPackage(step, step.files.real(path.slice(0, -"/package.json".length))));
  }
  return {
    folder,
    root: await readPackage(step, folder),
    members: members.filter((member) => member !== undefined).filter((member) => member.folder !== folder),
  };
}

/** The workspace around the step's folder. A package on its own is the root of one without members. */
export async function findWorkspace(step: Step): Promise<Workspace> {
  for (const folder of foldersUp(step.cwd)) {
    const patterns = await memberPatterns(step, folder);
    if (patterns.length > 0) return workspaceAt(step, folder, patterns);
  }
  const root = await nearestPackage(step);
  return { folder: root?.folder ?? step.cwd, root, members: [] };
}

export const withRoot = ({ root, members }: Workspace): Package[] => (root ? [root, ...members] : [...members]);

/** The packages whose scripts an install runs: the whole workspace, unless the step is in a package outside it. */
export async function installedPackages(step: Step): Promise<Package[]> {
  const nearest = await nearestPackage(step);
  const all = withRoot(await findWorkspace(step));
  return !nearest || all.some(({ folder }) => folder === nearest.folder) ? all : [nearest];
}

export function dependenciesOf({ manifest }: Package, all: readonly Package[]): Package[] {
  const kinds = ["dependencies", "devDependencies", "optionalDependencies", "peerDependencies"];
  const names = new Set(kinds.flatMap((kind) => Object.keys(tableAt(manifest, kind))));
  return all.filter(({ name }) => names.has(name));
}

function reachable(start: readonly Package[], next: (from: Package) => Package[]): Package[] {
  const reached = new Set(start.flatMap(next));
  for (const from of reached) for (const found of next(from)) reached.add(found);
  return [...reached];
}

function matchByName(pattern: string, all: readonly Package[]): Package[] {
  const matches = nameMatcher(pattern);
  const exact = all.filter(({ name }) => matches(name));
  return exact.length > 0 ? exact : all.filter(({ name }) => matches(nameOf(name)));
}

function matchByFolder(step: Step, pattern: string, all: readonly Package[]): Package[] {
  const folders = new Set(globPaths(step, step.cwd, [pattern]).map((path) => step.files.real(path)));
  const deep = pattern.endsWith("**") ? [...folders] : [];
  return all.filter(({ folder }) => folders.has(folder) || deep.some((top) => isWithin(folder, top)));
}

/** One selector of pnpm, Turborepo or Bun: `web`, `@shop/*`, `./apps/*`, `{apps/*}`, `web...`, `...^ui`, `[main]`. */
function matchSelector(step: Step, selector: string, all: readonly Package[]): Package[] {
  const [, up = "", core = "", down = ""] = /^(\.\.\.\^?)?(.*?)(\^?\.\.\.)?$/s.exec(selector) ?? [];
  // Which packages changed since a commit is not worked out, so each may have.
  const [, name = "", braced] = /^(.*?)(?:\{([^,]*)\})?(?:\[.*\])?$/s.exec(core) ?? [];
  const folder = braced ?? (name.startsWith(".") ? name : undefined);
  const inFolder = folder === undefined ? [...all] : matchByFolder(step, folder, all);
  const picked = name === "" || name === folder ? inFolder : matchByName(name, inFolder);
  const dependents = (of: Package): Package[] => all.filter((other) => dependenciesOf(other, [of]).length > 0);
  return [
    ...(`${up}${down}`.includes("^") ? [] : picked),
    ...(up ? reachable(picked, dependents) : []),
    ...(down ? reachable(picked, (from) => dependenciesOf(from, all)) : []),
  ];
}

/** What the selectors pick, less what those with a leading `!` pick. Without one that picks, all of `byDefault`. */
export function selectPackages(
  step: Step,
  workspace: Workspace,
  selectors: readonly string[],
  byDefault = workspace.members,
): Package[] {
  const all = withRoot(workspace);
  const match = (selector: string): Package[] => matchSelector(step, selector, all);
  const wanted = selectors.filter((selector) => selector[0] !== "!");
  const unwanted = selectors.filter((selector) => selector[0] === "!" && !selector.includes("["));
  const excluded = new Set(unwanted.flatMap((selector) => match(selector.slice(1))));
  const isWide = (selector: string): boolean => /^[.^]*(?:\*+|\[.*\])[.^]*$/.test(selector);
  const picked = wanted.flatMap((selector) => (isWide(selector) ? byDefault : match(selector)));
  return [...new Set(wanted.length > 0 ? picked : byDefault)].filter((found) => !excluded.has(found));
}

/** The package's folder from the workspace's: "apps/web". */
export const placeIn = (workspace: Workspace, { folder }: Package): string => below(folder, workspace.folder);
