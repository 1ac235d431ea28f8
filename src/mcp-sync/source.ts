import { existsSync } from "node:fs";
import { join, resolve } from "node:path";
import type { Caller } from "../store/caller.ts";
import { readExactText } from "../store/changes.ts";
import { realPath } from "../store/real-path.ts";
import { findWorkspace } from "../workspace/index.ts";
import { type Dialect, DIALECTS } from "./dialects.ts";
import { parseFile, type ServerFile } from "./documents/file.ts";
import { findTargetId } from "./target-names.ts";
import { allTargets, type Target, targetOf } from "./targets.ts";

const LIST = join(".agents", "mcp_config.json");

const WORKSPACE_FILES: readonly (readonly [RegExp, Dialect])[] = [
  [/\.toml$/i, DIALECTS.codex],
  [/[\\/]\.vscode[\\/]mcp\.json$/i, DIALECTS.vscode],
  [/[\\/]\.cursor[\\/]mcp\.json$/i, DIALECTS.cursor],
  [/[\\/]\.gemini[\\/]settings\.json$/i, DIALECTS.gemini],
  [/[\\/]\.github[\\/]mcp\.json$/i, DIALECTS.copilot],
  [/[\\/]\.mcp\.json$/i, DIALECTS.claude],
];

/**
 * `word` is a host or a path. By default the list in the caller's folder, or else at its workspace's root.
 * Anything but a host's own file has the id `list`, and counts as a repository's.
 */
export function locateSource(caller: Caller, word?: string): Target {
  const host = word === undefined ? undefined : findTargetId(word);
  if (host) return targetOf(caller, host);
  const here = resolve(caller.cwd, word ?? LIST);
  const path = word !== undefined || existsSync(here) ? here : join(findWorkspace(caller).roots[0] ?? caller.cwd, LIST);
  const dialect = WORKSPACE_FILES.find(([pattern]) => pattern.test(path))?.[1] ?? DIALECTS.list;
  const own =
    word === undefined ? undefined : allTargets(caller).find((target) => realPath(target.path) === realPath(path));
  return own ?? { id: "list", name: "the list", path, dialect };
}

/** A file of no known name may also have VS Code's shape. */
export function parseTarget({ path, dialect }: Target, text: string | undefined): ServerFile {
  const file = parseFile(path, dialect, text);
  if (file.hasSection || dialect !== DIALECTS.list) return file;
  const other = parseFile(path, DIALECTS.vscode, text);
  return other.hasSection ? other : file;
}

export const openTarget = (target: Target): ServerFile => parseTarget(target, readExactText(target.path));

export function openSource(source: Target): ServerFile {
  const file = openTarget(source);
  if (file.text !== undefined) return file;
  throw new Error(`${source.path} does not exist. Name another source, or import a host's servers into the list.`);
}
