import { existsSync } from "node:fs";
import { dirname } from "node:path";
import type { GitConfig } from "../engine/git/repository.ts";
import { once } from "../engine/remember.ts";
import type { Caller } from "../store/caller.ts";

export interface GitLocation {
  readonly root: string;
  /** Without it, git looks for the repository from `root` upwards. */
  readonly gitDir?: string;
}

export interface GitOptions {
  /** Where git starts, if not at the root. */
  readonly cwd?: string;
  readonly input?: string | Buffer;
  /** Added to the environment, such as `GIT_INDEX_FILE`. */
  readonly env?: Readonly<Record<string, string>>;
  /** Exit codes besides 0 that are an answer and not a failure. */
  readonly accept?: readonly number[];
}

/** Git, called so that it runs no program that any configuration names. Every failure rejects. */
export interface Git {
  /** `args` starts with the subcommand. Paths among them are literal. */
  text(args: readonly string[], options?: GitOptions): Promise<string>;
  bytes(args: readonly string[], options?: GitOptions): Promise<Buffer>;
  config(): Promise<GitConfig>;
}

const DEFAULT_TIME_LIMIT_MS = 30_000;

const INERT_SETTINGS = [
  "core.quotePath=false",
  "core.fsmonitor=",
  "core.hooksPath=/dev/null",
  "commit.gpgSign=false",
  "tag.gpgSign=false",
  "log.showSignature=false",
  "submodule.recurse=false",
  "status.submoduleSummary=false",
  "diff.submodule=short",
  "diff.autoRefreshIndex=false",
  "gc.auto=0",
  "maintenance.auto=false",
];

const INERT_ENVIRONMENT = {
  GIT_OPTIONAL_LOCKS: "0",
  GIT_LITERAL_PATHSPECS: "1",
  GIT_TERMINAL_PROMPT: "0",
  GIT_EDITOR: ":",
  // A partial clone fetches on demand, through whatever transport the repository configures.
  GIT_NO_LAZY_FETCH: "1",
  GIT_ALLOW_PROTOCOL: "none",
  // simple-git waits 50 ms for a process that printed nothing. A trace line is something.
  GIT_TRACE: "1",
  LC_ALL: "C",
};

/** Looking into a submodule would start git there, under that repository's configuration. */
const SHALLOW = "--ignore-submodules=dirty";
const PLAIN_DIFF = ["--no-ext-diff", "--no-textconv", SHALLOW];
const INERT_FLAGS: Readonly<Record<string, readonly string[]>> = {
  status: [SHALLOW],
  diff: PLAIN_DIFF,
  "diff-files": PLAIN_DIFF,
  "diff-index": PLAIN_DIFF,
  "diff-tree": PLAIN_DIFF,
  log: PLAIN_DIFF,
  show: PLAIN_DIFF,
};

/** These neither convert a file nor fire a hook, so the configuration need not be read first. */
const READS_OBJECTS_ONLY = /^(?:config|diff-tree|for-each-ref|log|ls-tree|rev-list|rev-parse)$/;
const LISTS_INDEX_ONLY = /^(?:-[vzs]|--stage|--|[^-].*)$/s;
/** These look into submodules and have no flag against it. */
const ENTERS_SUBMODULES = /^(?:add|checkout|commit|describe|merge|mv|rm|stash|switch|worktree)$/;

/** Settings that switch off each filter, merge driver and hook that the configuration defines. */
function disarm(config: GitConfig): string[] {
  return [...config.keys()].flatMap((key) => {
    const [, section, name] = /^(filter|merge|hook)\.(.*)\.(?:clean|smudge|process|driver|command)$/s.exec(key) ?? [];
    if (name === undefined) return [];
    if (name.includes("=")) throw new Error(`git is configured with a ${section} that cannot be switched off: ${name}`);
    if (section === "filter") return [`${key}=`, `filter.${name}.required=false`];
    return section === "hook" ? [`hook.${name}.enabled=false`] : [`${key}=false`];
  });
}

function parseConfig(listing: string): GitConfig {
  const config = new Map<string, string[]>();
  for (const entry of listing.split("\0").slice(0, -1)) {
    const [key = "", ...lines] = entry.split("\n");
    const values = config.get(key) ?? [];
    values.push(lines.length === 0 ? "true" : lines.join("\n"));
    config.set(key, values);
  }
  return config;
}

/** The caller's variables, less those that would point git at another repository or name a program. */
const inherited = ({ env }: Caller): Record<string, string | undefined> =>
  Object.fromEntries(
    Object.entries(env).filter(([name]) => !/^GIT_(?!CONFIG_(?:GLOBAL|SYSTEM|NOSYSTEM)$)/i.test(name)),
  );

function complaint(stderr: readonly Buffer[], exitCode: number): string {
  const lines = Buffer.concat(stderr).toString().split("\n");
  return lines.find((line) => /^(?:fatal|error):/i.test(line)) ?? `exit code ${exitCode}`;
}

/** `deadline` is on the `performance.now()` clock; without one, each process gets 30 seconds. */
export function openGit(caller: Caller, { root, gitDir }: GitLocation, deadline?: number): Git {
  async function start(args: readonly string[], settings: readonly string[], options: GitOptions): Promise<Buffer> {
    const { simpleGit } = await import("simple-git");
    const [command = "", ...rest] = args;
    const timeLeft = deadline === undefined ? DEFAULT_TIME_LIMIT_MS : Math.ceil(deadline - performance.now());
    const abort = timeLeft > 0 ? AbortSignal.timeout(Math.min(timeLeft, 2 ** 31 - 1)) : AbortSignal.abort();
    const place = gitDir === undefined ? {} : { GIT_DIR: gitDir, GIT_WORK_TREE: root };
    const env = { ...inherited(caller), ...INERT_ENVIRONMENT, ...place, ...options.env };
    const config = [...INERT_SETTINGS, ...settings];
    let output = Buffer.alloc(0);
    const git = simpleGit({
      // Not the repository: Windows, or a relative entry in PATH, would find a program named git there.
      baseDir: dirname(process.execPath),
      config,
      abort,
      strict: true,
      allowConfig: config.map((setting) => setting.slice(0, setting.indexOf("="))),
      allowEnvironment: Object.keys(env),
      unsafe: { allowUnsafeConfigPaths: true },
      completion: { onClose: true, onExit: false },
      // An empty string would leave stdin open, and git waiting.
      input: () => Buffer.from(options.input ?? ""),
      errors(_error, { exitCode, stdOut, stdErr }) {
        if (abort.aborted) return new Error(`git ${command} ran out of time`);
        if (exitCode !== 0 && !options.accept?.includes(exitCode)) {
          return new Error(`git ${command} failed: ${complaint(stdErr, exitCode)}`);
        }
        output = Buffer.concat(stdOut);
        return undefined;
      },
    });
    await git
      .env(env)
      .raw(["-C", options.cwd ?? root, "--no-pager", command, ...(INERT_FLAGS[command] ?? []), ...rest]);
    return output;
  }

  const config = once(async () => parseConfig(String(await start(["config", "--list", "-z"], [], {}))));

  async function settingsFor([command = "", ...rest]: readonly string[]): Promise<string[]> {
    if (READS_OBJECTS_ONLY.test(command)) return [];
    if (command === "ls-files" && rest.every((arg) => LISTS_INDEX_ONLY.test(arg))) return [];
    const own = disarm(await config());
    return ENTERS_SUBMODULES.test(command) ? [...own, ...(await submoduleSettings(caller, git, root, deadline))] : own;
  }

  const git: Git = {
    config,
    bytes: async (args, options = {}) => start(args, await settingsFor(args), options),
    text: async (args, options) => String(await git.bytes(args, options)),
  };
  return git;
}

async function submoduleSettings(caller: Caller, git: Git, root: string, deadline?: number): Promise<string[]> {
  const settings: string[] = [];
  for (const [, path] of (await git.text(["ls-files", "--stage", "-z"])).matchAll(
    /(?<=^|\0)160000 [^\t]*\t([^\0]*)/g,
  )) {
    const folder = `${root}/${path}`;
    if (!existsSync(`${folder}/.git`)) continue;
    const inner = openGit(caller, { root: folder, gitDir: `${folder}/.git` }, deadline);
    settings.push(...disarm(await inner.config()), ...(await submoduleSettings(caller, inner, folder, deadline)));
  }
  return settings;
}
