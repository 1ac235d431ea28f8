// The kinds of tool that hosts have. An adapter fills in its host's argument names.
import { posix } from "node:path";
import type { Action, Content, Dialect, TextEdit } from "../engine/action.ts";
import { readPatch } from "./patch.ts";
import type { Keys, ToolArguments } from "./tool-arguments.ts";

/** `systemShell` is what a terminal runs on the caller's system. Throws when a vital argument is missing. */
export type ToolReader = (args: ToolArguments, systemShell: Dialect) => Action[];

export type ToolTable = Readonly<Record<string, ToolReader>>;

/** Tools that change nothing and print no file. Left unlisted, their prose would be searched for commands. */
export const harmless = (names: string): ToolTable =>
  Object.fromEntries(names.split(/\s+/).map((name) => [name, () => []]));

export const runs =
  (command: Keys, shell?: Dialect): ToolReader =>
  (args, systemShell) => [{ kind: "run", command: args.required(command), shell: shell ?? systemShell }];

/** A tool that only sometimes carries shell text: one that types into a process, or watches one. */
export const mayRun =
  (command: Keys, shell?: Dialect): ToolReader =>
  (args, systemShell) =>
    args.text(command) ? runs(command, shell)(args, systemShell) : [];

export const writes =
  (path: Keys, text: Keys, kind: "whole" | "append" | "sketch" = "whole"): ToolReader =>
  (args) => {
    const given = args.text(text);
    const content: Content = given === undefined ? { kind: "sketch", text: "" } : { kind, text: given };
    return [{ kind: "write", path: args.required(path), content }];
  };

export interface EditKeys {
  readonly path: Keys;
  readonly find: Keys;
  readonly replace: Keys;
  readonly all?: Keys;
}

/** One replacement, or a list of them. An item of the list may name a file of its own. */
export const edits =
  (keys: EditKeys, list?: string): ToolReader =>
  (args, systemShell) => {
    const items = list === undefined ? [args] : args.list(list);
    if (items.length === 0 && args.text(keys.path)) return writes(keys.path, [])(args, systemShell);
    const byFile = Map.groupBy(items, (item) => args.text(keys.path) ?? item.required(keys.path));
    return [...byFile].map(([path, own]) => ({ kind: "write", path, content: editedContent(own, keys) }));
  };

function editedContent(items: readonly ToolArguments[], keys: EditKeys): Content {
  const changes: TextEdit[] = items.map((item) => ({
    find: item.text(keys.find) ?? "",
    replace: item.text(keys.replace) ?? "",
    ...(item.flag(keys.all ?? []) && { all: true }),
  }));
  if (changes.every(({ find }) => find !== "")) return { kind: "edits", edits: changes };
  // Replacing the empty string is how an edit tool creates a file.
  const creates = items.length === 1 && items[0]?.text(keys.find) === "";
  return { kind: creates ? "whole" : "sketch", text: changes.map(({ replace }) => replace).join("\n") };
}

export const patches =
  (patch: Keys): ToolReader =>
  (args) =>
    readPatch(typeof args.value === "string" ? args.value : args.required(patch));

export const deletes =
  (path: Keys): ToolReader =>
  (args) => [{ kind: "delete", path: args.required(path) }];

export const moves =
  (from: Keys, to: Keys): ToolReader =>
  (args) => [{ kind: "move", from: args.required(from), to: args.required(to) }];

export const reads =
  (path: Keys): ToolReader =>
  (args) => [{ kind: "read", path: args.required(path) }];

/** A search prints lines of the places that it is given, and of any file that its filter names. */
export const searches =
  (place: Keys, filter: Keys): ToolReader =>
  (args) => {
    const places = args.texts(place).filter(Boolean);
    const names = args
      .texts(filter)
      .map((glob) => glob.replace(/^\*\*\//, "").replace(/\*$/, ""))
      .filter((name) => /^[^!*?{[]+$/.test(name));
    const named = names.map((name) => (posix.isAbsolute(name) ? name : posix.join(places[0] ?? "", name)));
    return [...places, ...named].map((path) => ({ kind: "read", path }));
  };

/** A search that lists file names unless it is told to print their lines. */
export const grep: ToolReader = (args, systemShell) =>
  args.text("output_mode") === "content" ? searches(["path", "paths"], "glob")(args, systemShell) : [];

export const fetches =
  (urls: Keys): ToolReader =>
  (args) =>
    args.texts(urls).map((url) => ({ kind: "fetch", url }));

/** Any tool that the host's table lacks. Most hosts prefix an MCP tool with its server. */
export function unknownTool(name: string, args: unknown): Action {
  const [, server, tool] = /^mcp__(.+?)__(.+)$/.exec(name) ?? /^mcp_([^_]+)_(.+)$/.exec(name) ?? [];
  return server && tool ? { kind: "mcp", server, tool, args } : { kind: "mcp", tool: name, args };
}
