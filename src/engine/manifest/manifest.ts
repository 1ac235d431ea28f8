import { wildcard } from "../policy/wildcards.ts";

/** All that an agent may do. What it does not name is denied. */
export interface Manifest {
  /** For refusals: "read-only", or the file's name. */
  readonly name: string;
  /** Names, in which `*` stands for anything. */
  readonly tools: readonly string[];
  /** Files and folders below the project root; `*` is all of it. */
  readonly read: readonly string[];
  readonly write: readonly string[];
  /** A program, with the words that must follow it: "git", "npm test", or `*`. */
  readonly programs: readonly string[];
  readonly shell: boolean;
  /** For a job's worker, which may not commit or push. `scratch` is its own temp folder, outside the project. */
  readonly worker?: { readonly scratch: string };
}

/** The names that stand for each kind of call, whatever a host calls its tool. Refusals use the first. */
export const TOOL_NAMES = {
  read: ["read_file", "list_files", "search_files", "file_info", "read", "grep", "glob"],
  write: ["write_file", "replace_in_file", "apply_patch", "write", "edit"],
  delete: ["delete_file", "delete"],
  run: ["run_command", "execute_code", "run", "bash"],
  fetch: ["web_fetch", "webfetch", "fetch"],
} as const;

export const allowsTool = ({ tools }: Manifest, name: string): boolean =>
  tools.some((pattern) => wildcard(pattern.toLowerCase())(name.toLowerCase()));

/** Some hosts have no way to read but a command. */
const READING_PROGRAMS = [
  ..."cat head tail nl wc ls pwd stat grep rg find sed diff echo get-content get-childitem select-string".split(" "),
  ..."status diff log show blame grep ls-files rev-parse".split(" ").map((subcommand) => `git ${subcommand}`),
];

export const READ_ONLY: Manifest = {
  name: "read-only",
  tools: ["read_file", "run_command", "web_search"],
  read: ["*"],
  write: [],
  programs: READING_PROGRAMS,
  shell: false,
};

/** Like read-only, and it may also fetch pages and call MCP tools, as long as they change no file. */
export const SAFE: Manifest = { ...READ_ONLY, name: "safe", tools: ["*"] };

export const BUILT_IN_MANIFESTS = { safe: SAFE, "read-only": READ_ONLY } as const;

export type BuiltInName = keyof typeof BUILT_IN_MANIFESTS;

export const isBuiltIn = (name: string): name is BuiltInName => Object.hasOwn(BUILT_IN_MANIFESTS, name);

/** What a job's mode brings. Neither kind has the web or MCP tools. */
export function workerManifest(writes: boolean, scratch: string): Manifest {
  const reader = { ...READ_ONLY, name: "read job", tools: ["read_file", "run_command"], worker: { scratch } };
  if (!writes) return reader;
  const tools = [...reader.tools, "write_file", "delete_file"];
  return { ...reader, name: "write job", tools, write: ["*"], programs: ["*"], shell: true };
}
