// The commands that hosts are given. They must never change: Codex's approval of a hook covers its text.
import { join } from "node:path";
import type { HostId } from "../hosts/protocol.ts";
import { belayHome, type Caller } from "../store/caller.ts";

/** Given to the launcher, so that it can tell events apart without reading the payload. */
export const MOMENTS = ["before-tool", "after-tool", "start", "stop"] as const;
export type Moment = (typeof MOMENTS)[number];

export const LAUNCHER_NAME = "belay-hook";
export const BUNDLES_FOLDER = "bundles";
/** One path a line. Apart from the launcher, so that an older Belay can add its runtime to a newer one's. */
export const RUNTIMES_FILE = "runtimes.txt";

export const launcherPath = (caller: Caller): string =>
  join(belayHome(caller), "bin", caller.platform === "win32" ? `${LAUNCHER_NAME}.cmd` : LAUNCHER_NAME);

/** The quotes are also broken after a `$`, since some hosts expand variables in their settings. */
export const quoteForSh = (text: string): string => `'${text.replaceAll("'", `'\\''`).replaceAll("$", () => "$''")}'`;

/** PowerShell takes typographic quotes for plain ones. */
const quoteForPowerShell = (text: string): string => `'${text.replace(/['\u2018-\u201B]/g, "$&$&")}'`;

/** Reached only when the launcher is gone. A host reports an error if its payload is left unread. */
const STAY_SILENT = "cat >/dev/null 2>&1; exit 0";

export type CommandForm = (launcher: string, host: HostId, moment: Moment) => string;

/** For a host that is known to use sh or bash: its own shell reads the launcher, which saves starting another. */
export const sourced: CommandForm = (launcher, host, moment) =>
  `test -r ${quoteForSh(launcher)} && set -- ${host} ${moment} && . ${quoteForSh(launcher)}; ${STAY_SILENT}`;

/** For a host that may use the person's own shell, such as zsh or fish. */
export const executed: CommandForm = (launcher, host, moment) =>
  `test -x ${quoteForSh(launcher)} && exec ${quoteForSh(launcher)} ${host} ${moment}; ${STAY_SILENT}`;

const ifPresent = (launcher: string, rest: string): string =>
  `if (Test-Path -LiteralPath ${quoteForPowerShell(launcher)}) { & ${quoteForPowerShell(launcher)} ${rest} }`;

export const inPowerShell: CommandForm = (launcher, host, moment) =>
  ifPresent(launcher, `${host} ${moment}; exit $LASTEXITCODE`);

function refuseCharacters(path: string, unwritable: RegExp): void {
  const [found] = unwritable.exec(path) ?? [];
  if (found === undefined) return;
  throw new Error(`its command cannot hold the "${found}" in ${path}; set BELAY_HOME to a folder without one`);
}

/** For a Windows host that may use either cmd or PowerShell: both read this alike. */
export const inAnyWindowsShell: CommandForm = (launcher, host, moment) => {
  refuseCharacters(launcher, /[$%`\u201C-\u201E]/);
  return `powershell -NoProfile -NonInteractive -Command "${ifPresent(launcher, `${host} ${moment}`)}"`;
};

/** Antigravity breaks any double quote on its way to cmd. A relative path avoids the space in a user's name. */
export const inCmdWithoutQuotes: CommandForm = (relativeLauncher, host, moment) => {
  refuseCharacters(relativeLauncher, /[\s"%&()<>^|,;=!]/);
  return `if exist ${relativeLauncher} (call ${relativeLauncher} ${host} ${moment}) & exit 0`;
};
