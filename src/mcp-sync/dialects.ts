// What each host's file can say about a server.

export type Transport = "stdio" | "http" | "sse" | "ws";

/** Settings that several hosts have under names of their own. */
export type Setting = "disabled" | "disabledTools" | "enabledTools" | "timeout";

export interface Dialect {
  /** Files of one family take each other's fields as they are, known or not. */
  readonly family: string;
  readonly section: string;
  readonly isToml?: boolean;
  readonly transports: readonly Transport[];
  /** The transports for which the host needs to be told the `type`. */
  readonly typed: readonly Transport[];
  readonly urlKey: string;
  readonly hasCwd?: boolean;
  /** `${NAME}` or `${env:NAME}`. Absent where the host expands nothing. */
  readonly references?: "plain" | "env";
  /** It also expands `$NAME`. */
  readonly bareReferences?: boolean;
  /** It knows `${workspaceFolder}` and `${userHome}`. */
  readonly editorVariables?: boolean;
  readonly settings?: Readonly<Partial<Record<Setting, string>>>;
  /** Further fields that it takes from any family. */
  readonly fields?: readonly string[];
  /** Why the host would not load a server of this name. */
  readonly refuseName?: (name: string) => string | undefined;
}

const json = { section: "mcpServers", transports: ["stdio", "http", "sse"], typed: [], urlKey: "url" } as const;
const switches = { disabled: "disabled", disabledTools: "disabledTools" };
const CLAUDE_RESERVED = ["workspace", "claude-in-chrome", "computer-use", "Claude Preview", "Claude Browser"];
const CODEX_FIELDS = ["startup_timeout_sec", "startup_timeout_ms", "required"];

const antigravity: Dialect = {
  ...json,
  family: "antigravity",
  urlKey: "serverUrl",
  hasCwd: true,
  settings: switches,
  fields: ["authProviderType"],
};

export const DIALECTS = {
  antigravity,
  /** The shared list: Antigravity's shape, with references and whatever else can reach another host. */
  list: {
    ...antigravity,
    transports: ["stdio", "http", "sse", "ws"],
    typed: ["sse", "ws"],
    references: "plain",
    editorVariables: true,
    settings: { ...switches, enabledTools: "includeTools", timeout: "timeout" },
    fields: ["authProviderType", "description", "envFile", ...CODEX_FIELDS],
  },
  vscode: {
    ...json,
    family: "vscode",
    section: "servers",
    typed: json.transports,
    hasCwd: true,
    references: "env",
    editorVariables: true,
    fields: ["envFile"],
  },
  copilot: {
    ...json,
    family: "copilot",
    typed: json.transports,
    hasCwd: true,
    references: "plain",
    settings: { enabledTools: "tools", timeout: "timeout" },
  },
  claude: {
    ...json,
    family: "claude",
    transports: ["stdio", "http", "sse", "ws"],
    typed: ["stdio", "http", "sse", "ws"],
    references: "plain",
    refuseName: (name) => (CLAUDE_RESERVED.includes(name) ? "it keeps that name for itself" : undefined),
  },
  cursor: { ...json, family: "cursor", references: "env", editorVariables: true, fields: ["envFile"] },
  codex: {
    ...json,
    family: "codex",
    section: "mcp_servers",
    isToml: true,
    transports: ["stdio", "http"],
    hasCwd: true,
    settings: {
      disabled: "enabled",
      disabledTools: "disabled_tools",
      enabledTools: "enabled_tools",
      timeout: "tool_timeout_sec",
    },
    fields: CODEX_FIELDS,
    refuseName: (name) => (/^[\w-]+$/.test(name) ? undefined : 'its names hold only letters, digits, "-" and "_"'),
  },
  gemini: {
    ...json,
    family: "gemini",
    typed: ["http", "sse"],
    hasCwd: true,
    references: "plain",
    bareReferences: true,
    settings: { disabledTools: "excludeTools", enabledTools: "includeTools", timeout: "timeout" },
    fields: ["description", "authProviderType"],
  },
  windsurf: { ...json, family: "windsurf", urlKey: "serverUrl", references: "env", settings: switches },
} as const satisfies Record<string, Dialect>;
