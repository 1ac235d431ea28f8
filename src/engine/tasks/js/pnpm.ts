import type { Options } from "../../programs/options.ts";
import type { Program, Step } from "../../step.ts";
import type { Stream } from "../../text.ts";
import { enter } from "../task.ts";
import { dlx, runPackage, runStarter } from "./exec.ts";
import { isOn, readOptions } from "../options.ts";
import { hasScript, nearestPackage, runLifecycle, runScript, scriptNames, type Package } from "./packages.ts";
import { findWorkspace, installedPackages, selectPackages, withRoot } from "./workspaces.ts";

const VALUED = "C dir prefix F filter filter-prod workspace-concurrency reporter loglevel resume-from package";
/** Commands of pnpm's own that run no script. Any other word is a script, or else a program. */
const OWN_COMMAND =
  /^(?:add|approve-builds|audit|bin|config|dedupe|doctor|env|fetch|help|import|info|init|licenses|link|list|ln|ls|outdated|patch|patch-commit|prune|remove|rm|root|self-update|store|un|uninstall|unlink|up|update|upgrade|view|why)$/;
const MANAGER = { label: "pnpm run", hooks: true };

const isRecursive = (options: Options): boolean =>
  options.has("r", "recursive", "F", "filter", "filter-prod", "parallel");

async function chosenPackages(step: Step, options: Options): Promise<Package[]> {
  const atRoot = options.has("w", "workspace-root");
  if (!isRecursive(options))
    return [(atRoot ? (await findWorkspace(step)).root : await nearestPackage(step)) ?? []].flat();
  const workspace = await findWorkspace(step);
  const selectors = options.values("F", "filter", "filter-prod");
  // Only a plain `-r` leaves the root out.
  const hasRoot =
    atRoot || selectors.length > 0 || options.has("include-workspace-root") || workspace.members.length === 0;
  return selectPackages(step, workspace, selectors, hasRoot ? withRoot(workspace) : workspace.members);
}

/** `pnpm run "/^build:/"` runs every script that matches. Only plain expressions are tried, as any other may stall. */
function namesFor(name: string, found: Package): string[] {
  const source = /^\/(.+)\/$/.exec(name)?.[1];
  if (source === undefined) return [name];
  const isPlain = source.length < 100 && /^\^?[\w:-]*(?:\([\w:|-]*\))?[\w:-]*(?:\.[*+])?[\w:-]*\$?$/.test(source);
  return scriptNames(found).filter((script) => !isPlain || new RegExp(source).test(script));
}

async function exec(step: Step, options: Options, words: readonly string[]): Promise<Stream | void> {
  const argv = options.has("c", "shell-mode") ? ["-c", "--", ...words] : ["--", ...words];
  if (!isRecursive(options) && !options.has("w", "workspace-root")) return dlx(argv, step, "pnpm");
  for (const { folder } of await chosenPackages(step, options)) {
    await dlx(argv, step.with({ cwd: folder, captured: false }), "pnpm");
  }
}

export const pnpm: Program = async (args, outer) => {
  const leading = readOptions(args, VALUED, true);
  const [command = "", ...rest] = leading.operands;
  if (command === "" || OWN_COMMAND.test(command)) return;
  const before = args.slice(0, args.length - leading.operands.length);
  if (/^(?:recursive|multi|m)$/.test(command)) return pnpm([...before, "-r", ...rest], outer, "pnpm");
  if (command === "create") return runStarter(outer, rest);
  if (command === "dlx") return dlx([...before, ...rest], outer, "pnpm");

  // After the name of a script, everything is that script's.
  const takesOptions = /^(?:run|run-script|exec|i|install|ci|pack|publish|version|rebuild|rb|t|tst|test)$/.test(
    command,
  );
  const options = readOptions([...before, ...(takesOptions ? rest : ["--", ...rest])], VALUED, true);
  const step = enter(outer, options.value("C", "dir", "prefix"));
  if (options.has("h", "help")) return;
  if (command === "exec") return exec(step, options, options.operands);

  const packages = await chosenPackages(step, options);
  const isInstall = /^(?:i|install|ci|rebuild|rb)$/.test(command);
  if (isInstall || command === "pack" || command === "publish" || command === "version") {
    if (isOn(options, "ignore-scripts", "lockfile-only") || (isInstall && options.operands.length > 0)) return;
    if (!isInstall) return runLifecycle(step, MANAGER, packages, command as "pack" | "publish" | "version");
    const installed = options.has("F", "filter") ? packages : await installedPackages(step);
    return runLifecycle(step, MANAGER, installed, command[0] === "r" ? "rebuild" : "install");
  }

  const isRun = command.startsWith("run") && takesOptions;
  const [name, ...words] = isRun ? options.operands : [takesOptions ? "test" : command, ...options.operands];
  if (name === undefined) return;
  if (!takesOptions && !packages.some((found) => hasScript(found, name))) {
    return isRecursive(options) ? exec(step, options, leading.operands) : runPackage(step, leading.operands);
  }
  for (const found of packages) {
    for (const script of namesFor(name, found)) await runScript(step, MANAGER, found, [script, ...words]);
  }
};
