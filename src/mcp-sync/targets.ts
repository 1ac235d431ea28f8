// Where each host keeps its user-level servers.
import { existsSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import { isDetected } from "../setup/detect.ts";
import { registrationOf } from "../setup/registrations.ts";
import { type Caller, userHome } from "../store/caller.ts";
import { type Dialect, DIALECTS } from "./dialects.ts";
import { TARGET_IDS, type TargetId, targetName } from "./target-names.ts";

/** A file that servers can be written to: a host's, or the shared list. */
export interface Target {
  readonly id: TargetId | "list";
  readonly name: string;
  readonly path: string;
  readonly dialect: Dialect;
}

function vscodeProfile(caller: Caller): string {
  const { env, platform } = caller;
  const home = userHome(caller);
  if (platform === "win32") return join(env.APPDATA || join(home, "AppData", "Roaming"), "Code", "User");
  if (platform === "darwin") return join(home, "Library", "Application Support", "Code", "User");
  return join(env.XDG_CONFIG_HOME || join(home, ".config"), "Code", "User");
}

function placeOf(caller: Caller, id: TargetId): [path: string, dialect: Dialect] {
  const hookFile = registrationOf(id === "antigravity-cli" ? "antigravity" : id, caller).path;
  const besideHooks = (name: string): string => join(dirname(hookFile), name);
  switch (id) {
    case "antigravity":
      return [besideHooks("mcp_config.json"), DIALECTS.antigravity];
    case "antigravity-cli":
      return [besideHooks("../antigravity-cli/mcp_config.json"), DIALECTS.antigravity];
    case "vscode":
      return [join(vscodeProfile(caller), "mcp.json"), DIALECTS.vscode];
    case "copilot-cli":
      return [besideHooks("../mcp-config.json"), DIALECTS.copilot];
    case "claude-code":
      return [resolve(caller.cwd, caller.env.CLAUDE_CONFIG_DIR || userHome(caller), ".claude.json"), DIALECTS.claude];
    case "cursor":
      return [besideHooks("mcp.json"), DIALECTS.cursor];
    case "codex":
      return [besideHooks("config.toml"), DIALECTS.codex];
    case "gemini-cli":
      return [hookFile, DIALECTS.gemini];
    case "windsurf":
      return [besideHooks("mcp_config.json"), DIALECTS.windsurf];
  }
}

export function targetOf(caller: Caller, id: TargetId): Target {
  const [path, dialect] = placeOf(caller, id);
  return { id, name: targetName(id), path, dialect };
}

export const allTargets = (caller: Caller): Target[] => TARGET_IDS.map((id) => targetOf(caller, id));

export function isPresent(caller: Caller, { id, path }: Target): boolean {
  if (id === "antigravity-cli" || id === "list") return existsSync(dirname(path));
  return existsSync(path) || isDetected(caller, id);
}
