// The script that hosts call. It holds no policy: it starts the hook on the first recorded runtime that exists.
// It fixes BELAY_HOME and drops NODE_OPTIONS, since a workspace's settings can put variables into a hook's environment.
import { belayHome, type Caller } from "../store/caller.ts";
import { BUNDLES_FOLDER, RUNTIMES_FILE } from "./commands.ts";
import { forSh } from "./launcher-sh.ts";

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
