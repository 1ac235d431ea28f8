// The script that hosts call. It holds no policy: it starts the hook on the first recorded runtime that exists.
// It fixes BELAY_HOME and drops NODE_OPTIONS, since a workspace's settings can put variables into a hook's environment.
import { belayHome, type Caller } from "../store/caller.ts";
import { quoteForSh } from "./commands.ts";

export const BUNDLES_FOLDER = "bundles";
/** One path a line. Apart from the launcher, so that an older Belay can add its runtime to a newer one's. */
export const RUNTIMES_FILE = "runtimes.txt";

// A host's own shell may read this in place of running it, so it keeps to POSIX and always ends that shell.
const forSh = (home: string, bundle: string): string => `#!/bin/sh
# Written by Belay, and replaced when it is updated.
export BELAY_HOME=${quoteForSh(home)}
belay_hook="$BELAY_HOME/${BUNDLES_FOLDER}/${bundle}/hook.js"
belay_runtime=
if [ -r "$belay_hook" ] && [ -r "$BELAY_HOME/${RUNTIMES_FILE}" ]; then
  while IFS= read -r belay_runtime; do
    if [ -f "$belay_runtime" ] && [ -x "$belay_runtime" ]; then break; fi
  done <"$BELAY_HOME/${RUNTIMES_FILE}"
fi
if [ -n "$belay_runtime" ]; then
  unset NODE_OPTIONS NODE_EXTRA_CA_CERTS
  export ELECTRON_RUN_AS_NODE=1
  exec "$belay_runtime" "$belay_hook" "$@"
fi
cat >/dev/null 2>&1
exit 0
`;

// In ASCII and with no path of its own, since cmd reads it in the console's code page.
const forCmd = (bundle: string): string =>
  `@echo off
rem Written by Belay, and replaced when it is updated.
setlocal DisableDelayedExpansion
for %%H in ("%~dp0..") do set "BELAY_HOME=%%~fH"
set "belay_hook=%BELAY_HOME%\\${BUNDLES_FOLDER}\\${bundle}\\hook.js"
if not exist "%belay_hook%" exit /b 0
if not exist "%BELAY_HOME%\\${RUNTIMES_FILE}" exit /b 0
set "belay_runtime="
call :find
if defined belay_runtime goto run
rem The list is UTF-8. Changing the code page starts a process, so it is tried second.
"%SystemRoot%\\System32\\chcp.com" 65001 <nul >nul 2>nul
call :find
if not defined belay_runtime exit /b 0
:run
set "NODE_OPTIONS="
set "NODE_EXTRA_CA_CERTS="
set "ELECTRON_RUN_AS_NODE=1"
"%belay_runtime%" "%belay_hook%" %*
exit /b %ERRORLEVEL%
:find
for /f "usebackq delims=" %%R in ("%BELAY_HOME%\\${RUNTIMES_FILE}") do (
  if not defined belay_runtime if exist "%BELAY_HOME%\\%%R" set "belay_runtime=%BELAY_HOME%\\%%R"
  if not defined belay_runtime if "%%R"=="%%~fR" if exist "%%R" set "belay_runtime=%%R"
)
exit /b 0
`.replaceAll("\n", "\r\n");

/** `bundle` names a folder in Belay's folder of bundles. */
export const launcherText = (caller: Caller, bundle: string): string =>
  caller.platform === "win32" ? forCmd(bundle) : forSh(belayHome(caller), bundle);
