// What a worker's own configuration says about the hook and about the variables that it needs.
import { existsSync } from "node:fs";
import { delimiter, isAbsolute, join } from "node:path";
import { parse as parseJsonc } from "jsonc-parser";
import { parse as parseToml } from "smol-toml";
import { anyOf } from "../engine/policy/wildcards.ts";
import { userHome, type Caller } from "../store/caller.ts";
import { readSubject } from "../trust/trust.ts";
import type { Adapter, HookWay } from "./adapters.ts";

/** What any program needs to start, find its settings and reach the network. */
const COMMON = `PATH HOME USER LOGNAME SHELL LANG LC_* TZ XDG_* HTTP_PROXY HTTPS_PROXY ALL_PROXY NO_PROXY SSL_CERT_*
  NODE_EXTRA_CA_CERTS PATHEXT SYSTEMROOT SYSTEMDRIVE WINDIR COMSPEC USERPROFILE USERNAME APPDATA LOCALAPPDATA
  PROGRAMDATA PROGRAMFILES* BELAY_ACCESS`.split(/\s+/);

const valueAt = (value: unknown, [key, ...rest]: readonly string[]): unknown =>
  key === undefined
    ? value
    : valueAt(typeof value === "object" && value !== null ? Reflect.get(value, key) : undefined, rest);

function setting(file: string, key: string): unknown {
  try {
    const { text } = readSubject(file);
    return valueAt(file.endsWith(".toml") ? parseToml(text) : parseJsonc(text), key.split("."));
  } catch {
    // The worker cannot take a setting from it either.
    return undefined;
  }
}

const codexConfig = (caller: Caller): string =>
  join(caller.env.CODEX_HOME ?? join(userHome(caller), ".codex"), "config.toml");

function providerVariables(caller: Caller, { hook }: Adapter): string[] {
  const { env } = caller;
  if (hook === "claude") {
    return [
      ...(env.CLAUDE_CODE_USE_BEDROCK ? ["AWS_*"] : []),
      ...(env.CLAUDE_CODE_USE_VERTEX ? ["GOOGLE_*", "CLOUD_ML_REGION"] : []),
    ];
  }
  const provider = hook === "codex" && setting(codexConfig(caller), "model_provider");
  const key = typeof provider === "string" && setting(codexConfig(caller), `model_providers.${provider}.env_key`);
  return typeof key === "string" ? [key] : [];
}

/** Without an adapter, only what any program needs. */
export function environmentFor(caller: Caller, adapter?: Adapter): Record<string, string> {
  const own = adapter ? [...(adapter.passEnv ?? []), ...providerVariables(caller, adapter)] : [];
  const isNeeded = anyOf([...COMMON, ...own].map((name) => name.toUpperCase()));
  const kept = Object.entries(caller.env).flatMap(([name, value]) => {
    if (value === undefined || !isNeeded(name.toUpperCase())) return [];
    // A relative entry would find a program in the repository.
    return [[name, name.toUpperCase() === "PATH" ? value.split(delimiter).filter(isAbsolute).join(delimiter) : value]];
  });
  return {
    ...Object.fromEntries(kept),
    ...(caller.platform === "win32" && { NoDefaultCurrentDirectoryInExePath: "1" }),
    ...adapter?.env,
  };
}

type Switch = readonly [files: readonly string[], key: string, off: boolean | string];

function switchesOf(way: HookWay, caller: Caller, project: string): Switch[] {
  const { env, platform } = caller;
  const home = userHome(caller);
  const system = (posix: string, other: string): string =>
    platform === "linux"
      ? `/etc/${posix}`
      : join(platform === "darwin" ? "/Library/Application Support" : (env.ProgramData ?? ""), other);
  const settingsIn = (...folders: string[]): string[] =>
    folders.flatMap((folder) => ["settings.json", "settings.local.json"].map((name) => join(folder, name)));
  if (way === "claude") {
    const managed = join(system("claude-code", "ClaudeCode"), "managed-settings.json");
    const files = [managed, ...settingsIn(env.CLAUDE_CONFIG_DIR ?? join(home, ".claude"), join(project, ".claude"))];
    return [
      [files, "disableAllHooks", true],
      [files, "env.CLAUDE_CODE_SIMPLE", "1"],
      [files, "env.CLAUDE_CODE_SAFE_MODE", "1"],
      [[managed], "allowManagedHooksOnly", true],
    ];
  }
  if (way === "codex") {
    const files = [codexConfig(caller), join(project, ".codex", "config.toml")];
    return [
      [files, "features.hooks", false],
      [files, "features.codex_hooks", false],
      [["/etc/codex/requirements.toml"], "allow_managed_hooks_only", true],
    ];
  }
  if (way === "gemini") {
    const folders = [
      join(env.GEMINI_CLI_HOME ?? home, ".gemini"),
      join(project, ".gemini"),
      system("gemini-cli", "gemini-cli"),
    ];
    return [[settingsIn(...folders), "hooksConfig.enabled", false]];
  }
  const own = env.COPILOT_HOME ?? join(home, ".copilot");
  const files = [join(own, "config.json"), ...settingsIn(own, join(project, ".github", "copilot"))];
  return way === "copilot" ? [[files, "disableAllHooks", true]] : [];
}

const SILENCING_FLAG =
  /^(?:--bare|--safe-mode|--pure|--disable=(?:codex_)?hooks)$|features\.(?:codex_)?hooks\s*=\s*false/;

/** Why Belay's hook would not fire in this worker, if it would not. */
export function hookObstacle(
  caller: Caller,
  adapter: Adapter,
  args: readonly string[],
  project: string,
): string | undefined {
  if (!adapter.hook) return 'its adapter does not say how it takes a hook. Give it a "hook"';
  const flag = args
    .map((arg, at) => (arg === "--disable" ? `${arg}=${args[at + 1]}` : arg))
    .find((arg) => SILENCING_FLAG.test(arg));
  const variable = ["CLAUDE_CODE_SIMPLE", "CLAUDE_CODE_SAFE_MODE"].find(
    (name) => environmentFor(caller, adapter)[name],
  );
  if (flag ?? variable) return `${flag ?? variable} in its adapter switches hooks off. Remove it`;
  for (const [files, key, off] of switchesOf(adapter.hook, caller, project)) {
    const file = files.find((each) => existsSync(each) && setting(each, key) === off);
    if (file) return `"${key}" in ${file} switches hooks off. Remove it`;
  }
  return undefined;
}
