// Where memory lies. The hook asks this at each conversation's start, so it loads nothing heavy.
import { existsSync } from "node:fs";
import { join, resolve } from "node:path";
import { below, isRoot, isWithin, parentOf } from "../engine/paths.ts";
import { belayHome, userHome, type Caller } from "../store/caller.ts";
import { fileNameFor } from "../store/file-name.ts";
import { listFolder } from "../store/private-files.ts";
import { findWorkspace, realPath } from "../workspace/index.ts";

/** A workspace's memory, and who is asking. `root` is a real path. */
export interface MemoryScope {
  readonly caller: Caller;
  readonly root: string;
}

/** `host` is an agent host's own file: it is reviewed like the others, but the host loads it by itself. */
export type MemoryKind = "record" | "notes" | "anima" | "handoff" | "host";

export const MEMORY_FOLDER = ".agent/memory";
export const RECORDS_FOLDER = `${MEMORY_FOLDER}/records`;
export const HANDOFF_JSON = ".agent/handoff/handoff.json";
export const HANDOFF_PAGE = ".agent/handoff/HANDOFF.md";
const ANIMA_FILE = "Memory/memory.json";
const NOTES_FOLDERS = [MEMORY_FOLDER, ".agents/memory"];
/** MaaawKit generates it from the records, approved or not. */
const GENERATED = `${MEMORY_FOLDER}/digest.md`;

const isMarkdown = (name: string): boolean => /\.md$/i.test(name);

export const mayHoldMemory = (folder: string): boolean =>
  [".agent", ".agents/memory", ANIMA_FILE].some((name) => existsSync(join(folder, name)));

/** The nearest folder that holds memory, up to the top of the working tree; else that top. */
export function memoryScope(caller: Caller, folder = caller.cwd): MemoryScope {
  const start = realPath(caller, folder);
  const top = findWorkspace({ ...caller, cwd: start }).roots[0] ?? start;
  let root = start;
  while (root !== top && !isRoot(root) && !mayHoldMemory(root)) root = parentOf(root);
  return { caller, root };
}

/** In Belay's home folder. */
export const statePath = (caller: Caller, ...names: readonly string[]): string =>
  join(belayHome(caller), "memory", ...names);

export const workspaceStatePath = ({ caller, root }: MemoryScope, name: string): string =>
  statePath(caller, "workspaces", fileNameFor(root), name);

export const sessionPath = (caller: Caller, conversation: string): string =>
  statePath(caller, "sessions", `${fileNameFor(conversation)}.json`);

/** From the workspace's root where the file is below it. */
export const nameIn = ({ root }: MemoryScope, path: string): string =>
  isWithin(path, root) ? below(path, root) : path;

/** Undefined for a name, from the workspace's root, from which Belay reads no memory. */
export function kindOfName(name: string): MemoryKind | undefined {
  if (name === HANDOFF_JSON || name === HANDOFF_PAGE) return "handoff";
  if (name === ANIMA_FILE) return "anima";
  if (!isMarkdown(name) || name === GENERATED) return undefined;
  const folder = name.slice(0, name.lastIndexOf("/"));
  if (folder === RECORDS_FOLDER) return "record";
  return NOTES_FOLDERS.some((notes) => folder === notes || folder === `${notes}/archive`) ? "notes" : undefined;
}

const present = ({ root }: MemoryScope, ...names: string[]): string[] =>
  names.filter((name) => existsSync(join(root, name)));

/** The files that hold records, from the workspace's root. */
export function recordNames(scope: MemoryScope): string[] {
  const folders = [RECORDS_FOLDER, ...NOTES_FOLDERS.flatMap((notes) => [notes, `${notes}/archive`])];
  const pages = folders.flatMap((folder) =>
    listFolder(join(scope.root, folder))
      .filter(isMarkdown)
      .map((name) => `${folder}/${name}`),
  );
  return [...pages.filter((name) => name !== GENERATED), ...present(scope, ANIMA_FILE)];
}

export const memoryNames = (scope: MemoryScope): string[] => [
  ...recordNames(scope),
  ...present(scope, HANDOFF_JSON, HANDOFF_PAGE),
];

/** What Claude Code has noted about the workspace. The other hosts' folders cannot be derived from its path. */
export function hostMemoryPaths({ caller, root }: MemoryScope): string[] {
  const config = resolve(caller.cwd, caller.env.CLAUDE_CONFIG_DIR || join(userHome(caller), ".claude"));
  const folder = realPath(caller, join(config, "projects", root.replace(/[^a-z0-9]/gi, "-"), "memory"));
  return listFolder(folder).flatMap((name) => (isMarkdown(name) ? [`${folder}/${name}`] : []));
}
