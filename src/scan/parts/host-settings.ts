// Hooks, MCP servers and permissions. Hosts differ in layout and agree on key names, so one walk reads them all.
import type { KeyPath, SettingsDocument } from "./document.ts";
import { commandLine, isFields, withVariables, type Fields, type Part } from "./part.ts";

/** The keys of one handler or server that name its program. */
const PROGRAM_KEY = /^(?:command|commandWindows|command_windows|bash|powershell|windows|linux|osx|bin)$/;
/** Settings whose value is a command. */
const COMMAND_KEY = /^(?:oracle|notify|\w+Helper|awsAuthRefresh|awsCredentialExport|\w+Command|(?:test|lint)-cmd)$/;
const SERVER_LIST = /^(?:mcp_?servers|servers|mcp|context_servers)$/i;
const ADDRESS_KEY = /^(?:url|serverUrl|httpUrl)$/;

const isCommand = (value: unknown): boolean => (typeof value === "string" || Array.isArray(value)) && value.length > 0;

function triggerOf(path: KeyPath): string {
  const keys = path.filter((key) => typeof key === "string");
  const list = keys.findLastIndex((key, at) => SERVER_LIST.test(key) && at < keys.length - 1);
  if (list >= 0) return `MCP server ${keys[list + 1]}`;
  if (keys.at(-1) === "oracle") return "Oracle";
  const name = keys.findLast((key) => key !== "hooks") ?? "Command";
  return keys.includes("hooks") || typeof path.at(-1) === "number" ? `${name} hook` : name;
}

/** `matters` says which settings other than commands count, by their lower-case keys. */
export function settingParts(
  { value: top, locate }: SettingsDocument,
  matters: (keys: readonly string[], value: unknown) => boolean,
  commandsMatter: (keys: readonly string[]) => boolean = () => true,
): Part[] {
  const parts: Part[] = [];
  const names = (path: KeyPath): string[] => path.filter((key) => typeof key === "string");
  const lowered = (path: KeyPath): string[] => names(path).map((key) => key.toLowerCase());
  const add = (path: KeyPath, whole: unknown, part: Pick<Part, "label" | "text" | "shell">): void =>
    void parts.push({ ...part, ...locate(path), identity: JSON.stringify([names(path), whole]) });

  /** A handler or server counts as a whole, so a change to its arguments, variables or address is a new part. */
  function takeHandler(fields: Fields, path: KeyPath): boolean {
    const before = parts.length;
    for (const [key, value] of Object.entries(fields)) {
      const label = triggerOf(path);
      if (!isCommand(value)) continue;
      if (PROGRAM_KEY.test(key)) {
        const shell = /powershell|windows/i.test(key) || fields.shell === "powershell" ? "powershell" : "bash";
        const line = commandLine(value, fields.args ?? fields.baseArgs);
        add([...path, key], fields, { label, text: shell === "bash" ? withVariables(line, fields.env) : line, shell });
      } else if (ADDRESS_KEY.test(key)) add([...path, key], fields, { label, text: commandLine(value) });
    }
    return parts.length > before;
  }

  function walk(value: unknown, path: KeyPath, inHandler: boolean): void {
    const keys = lowered(path);
    if (COMMAND_KEY.test(String(path.at(-1))) && isCommand(value) && commandsMatter(keys)) {
      add(path, value, { label: triggerOf(path), text: commandLine(value), shell: "bash" });
    } else if (Array.isArray(value)) value.forEach((item, at) => walk(item, [...path, at], inHandler));
    else if (isFields(value)) {
      const isHandler = path.length > 0 && commandsMatter(keys) && takeHandler(value, path);
      for (const [key, child] of Object.entries(value)) walk(child, [...path, key], inHandler || isHandler);
    } else if (value !== undefined && !inHandler && matters(keys, value)) {
      add(path, value, { label: names(path).join("."), text: JSON.stringify(value) });
    }
  }

  walk(top, [], false);
  return parts;
}

const HARMLESS =
  /^(?:\$schema|version|name|description|model\w*|theme|language|outputstyle|includecoauthoredby|cleanupperioddays|alwaysthinkingenabled|(?:ui|attribution|general\.vimmode)(?:\..*)?|permissions\.(?:deny|ask)|inputs\.(?:type|id|description|password)|(?:.*\.)?(?:matcher|padding))$/;

/** Hosts keep adding settings, so each one counts unless it is known to be harmless. */
export const widensHost = (keys: readonly string[], value: unknown): boolean =>
  (!HARMLESS.test(keys.join(".")) || keys.join(".").startsWith("model_provider")) &&
  !(keys.length <= 2 && keys.at(-1) === "enabled" && value === true && !/plugin/.test(keys[0] ?? ""));
