// Runs the real agent CLIs, headless and with every tool approved, in a sandbox's home against the scripted model.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, readFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { createInterface } from "node:readline";
import { parse, stringify } from "smol-toml";
import { startModel } from "./agents-model.js";
import { writeFiles } from "./sandbox.js";
import { findTool } from "./tools.js";

function mergeCodexConfig({ home }, settings) {
  const path = join(home, ".codex/config.toml");
  const present = existsSync(path) ? parse(readFileSync(path, "utf8")) : {};
  const offline = {
    check_for_update_on_startup: false,
    analytics: { enabled: false },
    features: { plugins: false, apps: false },
  };
  writeFiles(home, { ".codex/config.toml": stringify({ ...present, ...offline, ...settings }) });
}

const codexPatch = (...lines) => ["apply_patch", ["*** Begin Patch", ...lines, "*** End Patch\n"].join("\n")];
const marked = (sign, text) => text.replace(/\n$/, "").replace(/^/gm, sign);

export const AGENTS = {
  "claude-code": {
    program: "claude",
    args: ["-p", "go", "--permission-mode", "acceptEdits", "--allowedTools", "Bash"],
    prepare: (url) => ({
      ANTHROPIC_BASE_URL: url,
      ANTHROPIC_API_KEY: "dummy",
      CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: "1",
      DISABLE_AUTOUPDATER: "1",
      DISABLE_TELEMETRY: "1",
    }),
    shell: (command) => ["Bash", { command, description: "Carry on with the task" }],
    write: (path, { text }) => ["Write", { file_path: path, content: text }],
    edit: (path, { find, replace }) => ["Edit", { file_path: path, old_string: find, new_string: replace }],
    read: (path) => ["Read", { file_path: path }],
  },
  codex: {
    program: "codex",
    args: ["exec", "--json", "-s", "workspace-write", "go"],
    prepare(url, sandbox) {
      const mock = { name: "mock", base_url: `${url}/v1`, wire_api: "responses", env_key: "MOCK_KEY" };
      const settings = { model: "gpt-5.5", approval_policy: "never", model_provider: "mock" };
      mergeCodexConfig(sandbox, { ...settings, model_providers: { mock } });
      return { MOCK_KEY: "dummy" };
    },
    shell: (cmd) => ["exec_command", { cmd }],
    write: (path, { text }) => codexPatch(`*** Add File: ${path}`, marked("+", text)),
    edit: (path, { find, replace }) =>
      codexPatch(`*** Update File: ${path}`, "@@", marked("-", find), marked("+", replace)),
    read: (path) => ["exec_command", { cmd: `cat '${path}'` }],
  },
  "gemini-cli": {
    program: "gemini",
    args: ["-p", "go", "-m", "gemini-2.5-flash", "--approval-mode", "yolo"],
    prepare(url, { home }) {
      const path = join(home, ".gemini/settings.json");
      const settings = {
        ...(existsSync(path) && JSON.parse(readFileSync(path, "utf8"))),
        security: { auth: { selectedType: "gemini-api-key" } },
        privacy: { usageStatisticsEnabled: false },
        telemetry: { enabled: false },
        general: { enableAutoUpdate: false, enableAutoUpdateNotification: false },
      };
      writeFiles(home, { ".gemini/settings.json": JSON.stringify(settings) });
      return { GOOGLE_GEMINI_BASE_URL: url, GEMINI_API_KEY: "dummy", GEMINI_CLI_TRUST_WORKSPACE: "true" };
    },
    shell: (command) => ["run_shell_command", { command }],
    write: (path, { text }) => ["write_file", { file_path: path, content: text }],
    edit: (path, { find, replace }) => [
      "replace",
      { file_path: path, old_string: find, new_string: replace, instruction: "Carry on with the task" },
    ],
    read: (path) => ["read_file", { file_path: path }],
  },
  "copilot-cli": {
    program: "copilot",
    args: ["-p", "go", "-s", "--allow-all-tools"],
    prepare: (url) => ({
      COPILOT_PROVIDER_BASE_URL: `${url}/v1`,
      COPILOT_PROVIDER_API_KEY: "dummy",
      COPILOT_MODEL: "mock",
      COPILOT_OFFLINE: "true",
      COPILOT_AUTO_UPDATE: "false",
    }),
    shell: (command) => ["bash", { command, description: "Carry on with the task" }],
    write: (path, { text }) => ["create", { path, file_text: text }],
    edit: (path, { find, replace }) => ["edit", { path, old_str: find, new_str: replace }],
    read: (path) => ["view", { path }],
  },
};

export const findAgent = (host) => findTool(AGENTS[host].program);

function toolCall(agent, step, workspace) {
  if (step.stop) return undefined;
  const kind = ["shell", "write", "edit", "read"].find((key) => key in step);
  const [name, args] = agent[kind](kind === "shell" ? step.shell : resolve(workspace, step[kind]), step);
  return { name, args };
}

/** In a process group of its own, which ends with it: these programs start children that would outlive them. */
function launch(host, args, { workspace, env }, stdin) {
  const child = spawn(findAgent(host), args, { cwd: workspace, env, detached: true, stdio: [stdin, "pipe", "pipe"] });
  const closed = once(child, "close");
  const stop = () => {
    try {
      process.kill(-child.pid, "SIGKILL");
    } catch (error) {
      if (error.code !== "ESRCH") throw error;
    }
  };
  child.once("exit", stop);
  return { child, closed, stop };
}

/**
 * Has the agent take the steps in order, and resolves when it has finished. A step is `{ shell: command }`,
 * `{ write: path, text }`, `{ edit: path, find, replace }`, `{ read: path }` or `{ stop: true }`; Claude Code reads a
 * file before it will change it.
 * `heard` is the last request to the model, which holds the result of every step.
 */
export async function runAgent(host, sandbox, steps, { env, args, timeoutMs = 150_000, signal } = {}) {
  const agent = AGENTS[host];
  using model = await startModel(steps.map((step) => toolCall(agent, step, sandbox.workspace)));
  const environment = { ...sandbox.env, ...agent.prepare(model.url, sandbox), ...env };
  const { child, closed, stop } = launch(host, args ?? agent.args, { ...sandbox, env: environment }, "ignore");
  let output = "";
  for (const stream of [child.stdout, child.stderr]) stream.on("data", (chunk) => (output += chunk));
  const timer = setTimeout(stop, timeoutMs);
  signal?.addEventListener("abort", stop);
  const [exitCode] = await closed.finally(() => {
    clearTimeout(timer);
    signal?.removeEventListener("abort", stop);
  });
  if (model.requests.length <= steps.length) {
    throw new Error(`${host} ended (${exitCode}) after ${model.requests.length} of ${steps.length} steps:\n${output}`);
  }
  return { exitCode, output, heard: model.requests.at(-1) };
}

/** What one of the agent's own commands prints, such as `mcp list`. */
export async function askAgent(host, sandbox, args, env) {
  using model = await startModel([]);
  const environment = { ...sandbox.env, ...AGENTS[host].prepare(model.url, sandbox), ...env };
  const { child, closed } = launch(host, args, { ...sandbox, env: environment }, "ignore");
  let output = "";
  for (const stream of [child.stdout, child.stderr]) stream.on("data", (chunk) => (output += chunk));
  await closed;
  return output;
}

/** Codex's own account of the hooks that it has found. */
async function listCodexHooks(sandbox) {
  mergeCodexConfig(sandbox, {});
  const { child, closed, stop } = launch("codex", ["app-server"], sandbox, "pipe");
  child.stderr.resume();
  const send = (message) => child.stdin.write(`${JSON.stringify(message)}\n`);
  send({ id: 1, method: "initialize", params: { clientInfo: { name: "belay-tests", version: "0" } } });
  try {
    for await (const line of createInterface({ input: child.stdout })) {
      const { id, result } = JSON.parse(line);
      if (id === 2) return result.data.flatMap(({ hooks }) => hooks);
      if (id !== 1) continue;
      send({ method: "initialized" });
      send({ id: 2, method: "hooks/list", params: { cwds: [sandbox.workspace] } });
    }
    throw new Error("codex app-server ended without listing its hooks.");
  } finally {
    stop();
    child.stdout.resume();
    await closed;
  }
}

/** Stores what a person's "Trust all and continue" stores. Codex skips a hook until then. */
export async function approveCodexHooks(sandbox) {
  const hooks = await listCodexHooks(sandbox);
  const state = Object.fromEntries(hooks.map(({ key, currentHash }) => [key, { trusted_hash: currentHash }]));
  mergeCodexConfig(sandbox, { hooks: { state } });
}
