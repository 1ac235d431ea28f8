// What keeps a host from calling a correct entry. Hosts say nothing about any of these.
import { existsSync } from "node:fs";
import { dirname, join } from "node:path";
import type { Node } from "jsonc-parser";
import { HOST_NAMES, type HostId } from "../hosts/protocol.ts";
import { type Caller, userHome } from "../store/caller.ts";
import { readExactText } from "../store/changes.ts";
import { codexObstacle } from "./codex-approval.ts";
import { childOf, nodeAt, parseJsonc } from "./jsonc.ts";
import type { Registration } from "./registrations.ts";
import { installedRegistration } from "./state.ts";

type Switch = readonly [file: string, key: readonly string[], off: boolean];

const disablesAll = (...folders: string[]): Switch[] =>
  folders.flatMap((folder) =>
    ["settings.json", "settings.local.json"].map((name): Switch => [`${folder}/${name}`, ["disableAllHooks"], true]),
  );

/** A host's own switches for all of its hooks, which it also takes from a workspace. */
const WORKSPACE_SWITCHES: Partial<Record<HostId, readonly Switch[]>> = {
  "claude-code": disablesAll(".claude"),
  "copilot-cli": disablesAll(".github/copilot"),
  "gemini-cli": [[".gemini/settings.json", ["hooksConfig", "enabled"], false]],
  vscode: [[".vscode/settings.json", ["chat.useHooks"], false]],
};

function readTree(path: string): Node | undefined {
  try {
    return parseJsonc(readExactText(path) ?? "");
  } catch {
    // The host cannot take a setting from it either.
    return undefined;
  }
}

function* foldersUpToRepository(caller: Caller): Generator<string> {
  for (let folder = caller.cwd; folder !== userHome(caller) && folder !== dirname(folder); folder = dirname(folder)) {
    yield folder;
    if (existsSync(join(folder, ".git"))) return;
  }
}

const workspaceSwitches = (caller: Caller, host: HostId): string[] =>
  [...foldersUpToRepository(caller)].flatMap((folder) =>
    (WORKSPACE_SWITCHES[host] ?? [])
      .filter(([file, key, off]) => nodeAt(readTree(join(folder, file)), key)?.value === off)
      .map(
        ([file, key]) => `"${key.join(".")}" in ${join(folder, file)} tells the host to call no hooks here. Remove it.`,
      ),
  );

/** One malformed entry makes Antigravity drop the whole file. */
function malformedNeighbours(path: string): string[] {
  const isWellFormed = (hook: Node | undefined): boolean =>
    hook?.type === "object" &&
    ["SessionStart", "PreInvocation", "PostInvocation", "Stop"]
      .flatMap((event) => childOf(hook, event)?.children ?? [])
      .every((handler) => childOf(handler, "command"));
  return (readTree(path)?.children ?? [])
    .filter(({ children }) => !isWellFormed(children?.[1]))
    .map(
      ({ children }) =>
        `"${children?.[0]?.value}" in ${path} is not a valid hook, so Antigravity may drop the whole file.`,
    );
}

/** Belay keeps a file's comments, but some hosts skip a file that has any. Claude Code allows a byte order mark. */
function notPlainJson(path: string, host: HostId): string[] {
  const text = readExactText(path) ?? "{}";
  try {
    JSON.parse(host === "claude-code" ? text.replace(/^\uFEFF/, "") : text);
    return [];
  } catch {
    const extras = host === "codex" && text.startsWith("\uFEFF") ? "byte order mark" : "comments and trailing commas";
    return [`${HOST_NAMES[host]} skips ${path}, because it is not plain JSON. Remove its ${extras}.`];
  }
}

function ownObstacles(host: HostId, registration: Registration): string[] {
  const { path } = registration;
  if (host === "antigravity") return malformedNeighbours(path);
  if (host === "claude-code") return notPlainJson(path, host);
  return host === "codex" ? [...notPlainJson(path, host), codexObstacle(registration) ?? []].flat() : [];
}

export const findObstacles = (caller: Caller, host: HostId): string[] => [
  ...ownObstacles(host, installedRegistration(caller, host)),
  ...workspaceSwitches(caller, host),
];
