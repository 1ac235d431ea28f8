import { spawnSync } from "node:child_process";
import { readdirSync, readFileSync } from "node:fs";
import { join, relative } from "node:path";
import { commandOf, findOurs } from "../../src/setup/hook-file.ts";
import { applyInstall, applyUninstall, planInstall, planUninstall, readHookStates } from "../../src/setup/index.ts";
import { parseJsonc } from "../../src/setup/jsonc.ts";
import { registrationOf } from "../../src/setup/registrations.ts";
import { makeSandbox, writeFiles } from "../support/sandbox.js";

/** A hook program that reports how it was started. */
const reporter = (version) => `
const { env, argv, execPath } = process;
const input = require("node:fs").readFileSync(0, "utf8");
console.log(JSON.stringify({ version: "${version}", args: argv.slice(2), input, env, execPath }));
process.exitCode = Number(env.EXIT_WITH ?? 0);`;

/** A scratch home, with a space in its path, and the ways to set hooks up in it. */
export function makeHome(homeFiles = {}, { env = {}, platform = "linux", name } = {}) {
  const sandbox = makeSandbox({ committed: null, homeFiles });
  const home = name ? join(sandbox.root, name) : sandbox.home;
  const caller = { env: { HOME: home, USERPROFILE: home, PATH: "", ...env }, cwd: sandbox.workspace, platform };

  function owner(id = "editor", version = "1.0.0", rest = {}) {
    const bundle = join(sandbox.root, `${id}-${version}`);
    writeFiles(bundle, { "hook.js": reporter(version), "package.json": '{ "type": "commonjs" }', "cli.js": "" });
    return { id, version, bundle, runtime: process.execPath, electron: false, ...rest };
  }

  function command(host) {
    const registration = registrationOf(host, caller);
    return commandOf(findOurs(parseJsonc(readFileSync(registration.path, "utf8")), registration)[0].node);
  }

  /** Runs the registered command with nothing of Node's on PATH. */
  function call(host, { shell = ["/bin/sh", "-c"], input = "{}", env: more } = {}) {
    const options = { input, encoding: "utf8", env: { HOME: home, PATH: "/bin", BELAY_SERVICE: "off", ...more } };
    const { status, stdout, stderr, error } = spawnSync(shell[0], [...shell.slice(1), command(host)], options);
    return { status, stdout, stderr, error, report: stdout ? JSON.parse(stdout) : undefined };
  }

  /** The text of every file outside Belay's own folder. */
  const files = () =>
    Object.fromEntries(
      readdirSync(home, { recursive: true, withFileTypes: true })
        .filter((entry) => entry.isFile() && !entry.parentPath.includes(".belay"))
        .map(({ parentPath, name: file }) => join(parentPath, file))
        .map((path) => [relative(home, path), readFileSync(path, "utf8")]),
    );

  return {
    ...sandbox,
    home,
    caller,
    owner,
    command,
    call,
    files,
    install: (hosts, by = owner()) => applyInstall(caller, planInstall(caller, hosts), by),
    uninstall: (hosts) => applyUninstall(caller, planUninstall(caller, hosts)),
    state: (host) => readHookStates(caller).find((state) => state.host === host),
    edit(file, change) {
      const json = JSON.parse(readFileSync(join(home, file), "utf8"));
      change(json);
      writeFiles(home, { [file]: JSON.stringify(json, undefined, 2) });
    },
  };
}

const CLI = join(import.meta.dirname, "../../dist/cli.js");

/** Runs the built CLI in the sandbox. */
export function belay({ workspace, env }, ...args) {
  const { status, stdout, stderr } = spawnSync(process.execPath, [CLI, ...args], {
    cwd: workspace,
    env,
    encoding: "utf8",
  });
  return { status, stdout, stderr };
}
