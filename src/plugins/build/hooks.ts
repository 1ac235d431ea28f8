// Antigravity loads named groups only, and runs a plugin's hooks in the plugin's folder.
import { isFields, listOf, type Fields } from "../../scan/parts/part.ts";

const EVENT = /^[A-Z][A-Za-z]+$/;
const TOOL_EVENT = /ToolUse$/;
const TOOLKIT_PATH = /(?<![\w./\\-])(?:(?:\$\{?\w+\}?|\.)[/\\])?\.agents[/\\]([^\s"';&|)]+)/g;

/** `bundled` gives a source file's place in the plugin. */
export function pluginHooks(hooks: Fields, name: string, bundled: (source: string) => string | undefined): Fields {
  const relocate = (command: string): string =>
    command.replace(TOOLKIT_PATH, (whole, source: string) => {
      const path = bundled(source.replaceAll("\\", "/"));
      if (path === undefined) throw new Error(`.agents/hooks.json runs ${whole}, which is not part of the plugin.`);
      return path;
    });

  function handler(entry: unknown): Fields {
    if (isFields(entry) && typeof entry.command === "string") {
      return { type: "command", ...entry, command: relocate(entry.command) };
    }
    throw new Error(".agents/hooks.json has a hook without a command, so Antigravity would drop the whole file.");
  }

  function entries(event: string, entry: unknown): Fields[] {
    const { matcher = "*", hooks: nested, ...bare } = isFields(entry) ? entry : {};
    const handlers = listOf(nested ?? bare).map(handler);
    return TOOL_EVENT.test(event) ? [{ matcher, hooks: handlers }] : handlers;
  }

  const eventsOf = (group: Fields): [string, unknown][] =>
    Object.entries(group).filter(([key, value]) => EVENT.test(key) && Array.isArray(value));

  const groupOf = (group: Fields): Fields => ({
    enabled: group.enabled !== false,
    ...Object.fromEntries(
      eventsOf(group).map(([event, list]) => [event, listOf(list).flatMap((entry) => entries(event, entry))]),
    ),
  });

  const named = Object.entries(hooks).flatMap(([key, value]) => (isFields(value) ? [[key, groupOf(value)]] : []));
  const flat =
    eventsOf(hooks).length > 0 ? [[Object.hasOwn(hooks, name) ? `${name}-hooks` : name, groupOf(hooks)]] : [];
  return Object.fromEntries([...flat, ...named]);
}
