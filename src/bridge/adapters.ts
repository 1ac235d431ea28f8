// How each worker is started. Configured adapters are in Belay's home, or in an approved file of the project.
import { existsSync } from "node:fs";
import { delimiter, isAbsolute, join, resolve } from "node:path";
import * as z from "zod/mini";
import { parseDocument } from "../policy/parse.ts";
import { belayHome, type Caller } from "../store/caller.ts";
import { readSubject, standingOf } from "../trust/trust.ts";

const words = z.optional(z.array(z.string()));

const overridesSchema = z.object({
  bin: z.optional(z.string().check(z.regex(/\S/, "must not be empty"))),
  baseArgs: words,
  readArgs: words,
  writeArgs: words,
  promptVia: z.optional(z.enum(["stdin", "arg"], 'must be "stdin" or "arg"')),
  outputVia: z.optional(z.enum(["file", "stdout"], 'must be "file" or "stdout"')),
  env: z.optional(z.record(z.string(), z.string())),
  /** The variables that it is handed. `*` stands for anything. */
  passEnv: words,
  /** Whose way of taking a hook it shares. `command`: it runs `$BELAY_HOOK` with Claude Code's payloads. */
  hook: z.optional(
    z.enum(["claude", "codex", "gemini", "copilot", "cursor", "opencode", "command"], "names no known way"),
  ),
});

export type Adapter = z.infer<typeof overridesSchema> & { readonly bin: string };
export type HookWay = NonNullable<Adapter["hook"]>;

const split = (line: string): string[] => line.split(/\s+/);

const BUILT_IN: Readonly<Record<string, Adapter>> = {
  claude: {
    bin: "claude",
    // A repository's own settings can name programs, so they are left out.
    baseArgs: split("-p --output-format stream-json --verbose --setting-sources user --strict-mcp-config"),
    readArgs: split("--permission-mode dontAsk --tools Read,Grep,Glob"),
    writeArgs: split("--permission-mode acceptEdits --allowedTools Bash --tools Bash,Read,Grep,Glob,Edit,Write"),
    passEnv: split(`ANTHROPIC_* CLAUDE_CONFIG_DIR CLAUDE_CODE_OAUTH_TOKEN CLAUDE_CODE_USE_* CLAUDE_CODE_GIT_BASH_PATH
      CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC DISABLE_AUTOUPDATER DISABLE_TELEMETRY DISABLE_ERROR_REPORTING`),
    hook: "claude",
  },
  codex: {
    bin: "codex",
    baseArgs: split("exec --color never -c approval_policy=never -c web_search=disabled"),
    readArgs: split("-s read-only"),
    writeArgs: split("-s workspace-write -c sandbox_workspace_write.exclude_slash_tmp=true"),
    passEnv: split("OPENAI_* CODEX_HOME CODEX_API_KEY"),
    hook: "codex",
  },
  gemini: {
    bin: "gemini",
    baseArgs: split("-p {prompt}"),
    // It takes a hook only from a trusted folder. Belay's settings there stand in for the repository's own.
    env: { GEMINI_CLI_TRUST_WORKSPACE: "true" },
    readArgs: split("--approval-mode default"),
    writeArgs: split("--approval-mode yolo"),
    promptVia: "arg",
    passEnv: split("GEMINI_API_KEY GEMINI_MODEL GEMINI_CLI_HOME GOOGLE_*"),
    hook: "gemini",
  },
  copilot: {
    bin: "copilot",
    baseArgs: split("-p {prompt} -s --no-ask-user --disable-builtin-mcps --allow-all-tools"),
    readArgs: split("--available-tools view,grep,glob"),
    promptVia: "arg",
    passEnv: split(`COPILOT_HOME COPILOT_MODEL COPILOT_PROVIDER_* COPILOT_OFFLINE COPILOT_AUTO_UPDATE
      COPILOT_GITHUB_TOKEN GH_TOKEN GITHUB_TOKEN GH_HOST`),
    hook: "copilot",
  },
  cursor: {
    bin: "cursor-agent",
    baseArgs: split("-p {prompt} --trust"),
    readArgs: split("--mode ask"),
    writeArgs: ["--force"],
    promptVia: "arg",
    passEnv: ["CURSOR_API_KEY"],
    hook: "cursor",
  },
  opencode: {
    bin: "opencode",
    baseArgs: split("run {prompt}"),
    readArgs: split("--agent plan"),
    promptVia: "arg",
    env: { OPENCODE_DISABLE_PROJECT_CONFIG: "true" },
    passEnv: split("OPENCODE_API_KEY OPENCODE_CONFIG ANTHROPIC_* OPENAI_* OPENROUTER_API_KEY"),
    hook: "opencode",
  },
};

const HOST_ALIASES = new Map(
  Object.entries({ "claude-code": "claude", "gemini-cli": "gemini", "copilot-cli": "copilot" }),
);

const projectFile = (project: string): string => join(project, ".agent", "bridge", "adapters.json");

function readLayer(caller: Caller, file: string, needsApproval: boolean): Record<string, Partial<Adapter>> {
  if (!existsSync(file)) return {};
  const subject = readSubject(file);
  if (needsApproval && standingOf(caller, subject) !== "trusted") return {};
  const parsed = parseDocument(subject.text, z.record(z.string(), overridesSchema));
  if ("line" in parsed) throw new Error(`${file}:${parsed.line}: ${parsed.message}.`);
  return parsed.file;
}

function loadAdapters(caller: Caller, project: string): Map<string, Adapter> {
  const adapters = new Map(Object.entries(BUILT_IN));
  const own = readLayer(caller, join(belayHome(caller), "adapters.json"), false);
  for (const [id, overrides] of [own, readLayer(caller, projectFile(project), true)].flatMap((layer) =>
    Object.entries(layer),
  )) {
    adapters.set(id, { bin: id, ...adapters.get(id), ...overrides });
  }
  return adapters;
}

export function findAdapter(caller: Caller, project: string, agent: string): Adapter {
  const adapters = loadAdapters(caller, project);
  const adapter = adapters.get(agent) ?? adapters.get(HOST_ALIASES.get(agent) ?? "");
  if (adapter) return adapter;
  const hint = existsSync(projectFile(project))
    ? ` ${projectFile(project)} counts once approved with "belay trust".`
    : "";
  throw new Error(`There is no agent ${JSON.stringify(agent)}. Choose from ${[...adapters.keys()].join(", ")}.${hint}`);
}

/** Looks along the PATH, and runs nothing. */
export function listAgents(caller: Caller, project: string): { id: string; installed: boolean }[] {
  const folders = (caller.env.PATH ?? "").split(delimiter).filter(isAbsolute);
  const endings = caller.platform === "win32" ? ["", ".exe", ".cmd"] : [""];
  const isInstalled = (bin: string): boolean =>
    folders.some((folder) => endings.some((ending) => existsSync(resolve(folder, bin + ending))));
  return [...loadAdapters(caller, project)].map(([id, { bin }]) => ({ id, installed: isInstalled(bin) }));
}
