import { existsSync } from "node:fs";
import { delimiter, dirname, isAbsolute, join } from "node:path";
import { HOST_IDS, type HostId } from "../hosts/protocol.ts";
import { type Caller, userHome } from "../store/caller.ts";
import { registrationOf } from "./registrations.ts";

/** Paths start in the home folder, or with `./` beside the host's hook file. */
const SIGNS: Readonly<Record<HostId, { readonly programs: string; readonly paths: string }>> = {
  // It shares ~/.gemini with Gemini CLI, so that folder shows neither.
  antigravity: {
    programs: "agy antigravity antigravity-ide",
    paths: "./ .gemini/antigravity .gemini/antigravity-ide .gemini/antigravity-cli .antigravity .antigravity-server",
  },
  vscode: {
    programs: "code code-insiders code-server",
    paths: ".vscode .vscode-insiders .vscode-server .vscode-server-insiders",
  },
  "copilot-cli": { programs: "copilot", paths: "./.." },
  "claude-code": { programs: "claude", paths: "./ .claude.json" },
  cursor: { programs: "cursor cursor-agent", paths: "./ .cursor-server" },
  codex: { programs: "codex", paths: "./" },
  "gemini-cli": { programs: "gemini", paths: "./settings.json ./installation_id" },
  windsurf: { programs: "windsurf", paths: "./ .windsurf .windsurf-server" },
};

export function isDetected(caller: Caller, host: HostId): boolean {
  const { programs, paths } = SIGNS[host];
  const own = dirname(registrationOf(host, caller).path);
  if (paths.split(" ").some((path) => existsSync(join(path.startsWith("./") ? own : userHome(caller), path))))
    return true;
  const endings = caller.platform === "win32" ? [".exe", ".cmd"] : [""];
  const names = programs.split(" ").flatMap((program) => endings.map((ending) => program + ending));
  const folders = (caller.env.PATH ?? "").split(delimiter).filter((folder) => isAbsolute(folder));
  return folders.some((folder) => names.some((name) => existsSync(join(folder, name))));
}

/** The hosts that have left their folder in the home folder, or whose program is on PATH. */
export const detectHosts = (caller: Caller): HostId[] => HOST_IDS.filter((host) => isDetected(caller, host));
