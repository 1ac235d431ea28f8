import { isWithin, join } from "../../paths.ts";
import type { Options } from "../../programs/options.ts";
import type { Program, Step } from "../../step.ts";
import type { Stream } from "../../text.ts";
import { tableAt } from "../documents.ts";
import { enter, splitAtDashes } from "../task.ts";
import { runPackage, runStarter } from "./exec.ts";
import { isOn, readOptions } from "../options.ts";
import { nearestPackage, runInSystemShell, runLifecycle, runScript, type Package } from "./packages.ts";
import { findWorkspace, installedPackages } from "./workspaces.ts";

const VALUED =
  "C prefix w workspace c call package loglevel registry cache userconfig script-shell node-options tag otp access omit include";
const RUN = /^(?:run|run-script|rum|urn)$/;
const TEST = /^(?:t|tst|test)$/;
const INSTALL = /^(?:i|in|ins|inst|insta|instal|install|add|ci|clean-install|ic|install-clean)$/;
const INSTALL_AND_TEST = /^(?:it|install-test|cit|install-ci-test)$/;

const usesWorkspaces = (options: Options): boolean => isOn(options, "w", "workspace", "workspaces");

async function chosenPackages(step: Step, options: Options): Promise<Package[]> {
  if (!usesWorkspaces(options)) return [(await nearestPackage(step)) ?? []].flat();
  const { folder: top, root, members } = await findWorkspace(step);
  const wanted = options.values("w", "workspace");
  const folders = wanted.flatMap((path) => [step.resolve(path), enter(step, top).resolve(path)]);
  const isWanted = ({ name, folder }: Package): boolean =>
    wanted.length === 0 || wanted.includes(name) || folders.some((around) => isWithin(folder, around));
  return [...(root && isOn(options, "include-workspace-root") ? [root] : []), ...members.filter(isWanted)];
}

/** `npm run x --out=dist` hands `npm_config_out` to the script. */
function withSettings(step: Step, { given }: Options): Step {
  const settings = given.map(({ name, value = "true" }) => [`npm_config_${name.replaceAll("-", "_")}`, value]);
  return step.with({ env: Object.fromEntries(settings) });
}

async function exec(step: Step, options: Options, words: readonly string[]): Promise<Stream | void> {
  const call = options.value("c", "call");
  const run = (at: Step): Promise<Stream | void> =>
    call === undefined ? runPackage(at, words) : runInSystemShell(at, call);
  if (!usesWorkspaces(options)) return run(step);
  for (const { folder } of await chosenPackages(step, options)) await run(step.with({ cwd: folder, captured: false }));
}

/** `npm pkg set scripts.x=…` defines a script that a later step may run. */
function setScripts(step: Step, { folder, manifest }: Package, settings: readonly string[]): void {
  const added = settings.flatMap((setting) => {
    const [, name, code] = /^scripts\.([^=]+)=(.*)$/s.exec(setting) ?? [];
    return name === undefined ? [] : [[name, code]];
  });
  if (added.length === 0) return;
  const scripts = { ...tableAt(manifest, "scripts"), ...Object.fromEntries(added) };
  const text = `${JSON.stringify({ ...manifest, scripts }, undefined, 2)}\n`;
  step.emit({ kind: "write", path: join(folder, "package.json"), mode: "edit", content: { text } });
}

/** `-ws` is one option, not `-w s`. */
const spellOut = (args: readonly string[]): string[] =>
  args.map((arg) => (/^--?ws$/.test(arg) ? "--workspaces" : /^--?iwr$/.test(arg) ? "--include-workspace-root" : arg));

export const npm: Program = async (args, outer) => {
  const [own, passed] = splitAtDashes(args);
  const options = readOptions(spellOut(own), VALUED);
  const [command = "", ...words] = [...options.operands, ...passed];
  if (options.has("h", "help")) return;
  if (command === "exec" || command === "x") return exec(outer, options, words);
  if (command === "create" || command === "init") return runStarter(outer, words);

  const step = withSettings(enter(outer, options.value("C", "prefix")), options);
  const manager = { label: "npm run", hooks: !isOn(options, "ignore-scripts") };
  const forEach = async (work: (found: Package) => Promise<void> | void): Promise<void> => {
    for (const found of await chosenPackages(step, options)) await work(found);
  };
  const run = (...call: string[]): Promise<void> => forEach((found) => runScript(step, manager, found, call));

  if (RUN.test(command)) return run(...words);
  if (TEST.test(command)) return run("test", ...words);
  if (command === "start" || command === "stop") return run(command, ...words);
  if (command === "pkg" && words[0] === "set") return forEach((found) => setScripts(step, found, words));
  if (command === "restart") {
    return forEach(({ manifest, ...found }) => {
      const scripts = { restart: "npm stop --if-present && npm start", ...tableAt(manifest, "scripts") };
      return runScript(step, manager, { ...found, manifest: { ...manifest, scripts } }, [command, ...words]);
    });
  }

  const installs = INSTALL.test(command) || INSTALL_AND_TEST.test(command);
  // Adding a named package runs none of the project's own scripts.
  if (manager.hooks && installs && words.length === 0 && !options.has("g", "global", "dry-run", "package-lock-only")) {
    const packages = await (usesWorkspaces(options) ? chosenPackages(step, options) : installedPackages(step));
    await runLifecycle(step, manager, packages, "install");
  }
  if (INSTALL_AND_TEST.test(command)) return run("test");
  if (manager.hooks && (command === "pack" || command === "publish" || (command === "version" && words.length > 0))) {
    await runLifecycle(step, manager, await chosenPackages(step, options), command);
  }
};

export const npx: Program = (args, step) => {
  const options = readOptions(spellOut(args), `${VALUED} p`, true);
  return exec(step, options, options.operands);
};
