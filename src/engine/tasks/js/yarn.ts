import type { Program, Step } from "../../step.ts";
import type { Stream } from "../../text.ts";
import { findUp, textAt } from "../documents.ts";
import { nameMatcher } from "../globs.ts";
import { enter, runShell, withArguments } from "../task.ts";
import { dlx, runPackage, runStarter } from "./exec.ts";
import { dropDashes, readOptions } from "../options.ts";
import { hasScript, nearestPackage, runLifecycle, runScript, type Manager, type Package } from "./packages.ts";
import { findWorkspace, installedPackages, placeIn, withRoot } from "./workspaces.ts";

const VALUED = "cwd mutex registry cache-folder modules-folder network-timeout mode";
/** Commands of Yarn's own that run no script. Any other word is a script, or else a program. */
const OWN_COMMAND =
  /^(?:add|audit|bin|cache|config|dedupe|global|help|import|info|init|licenses|link|list|login|npm|outdated|owner|patch|plugin|remove|set|tag|unlink|up|upgrade|why)$/;

/** From version 2 on, Yarn has its own shell and runs no pre and post steps. */
function managerFor(step: Step, found: Package | undefined): Manager {
  const version = /^yarn@(\d+)/.exec(textAt(found?.manifest, "packageManager") ?? "")?.[1];
  const isModern = version === undefined ? findUp(step, [".yarnrc.yml"]) !== undefined : Number(version) > 1;
  return { label: "yarn run", hooks: !isModern, ownShell: isModern };
}

async function run(step: Step, args: readonly string[]): Promise<Stream | void> {
  const options = readOptions(args, "require", true);
  const words = dropDashes(options.operands);
  const [name] = words;
  if (name === undefined) return;
  const found = options.has("T", "top-level") ? (await findWorkspace(step)).root : await nearestPackage(step);
  const manager = managerFor(step, found);
  if (hasScript(found, name)) return runScript(step, manager, found, words);
  // A script with a colon in its name can be called from anywhere in the workspace.
  const all = manager.ownShell && name.includes(":") ? withRoot(await findWorkspace(step)) : [];
  const owner = all.find((other) => hasScript(other, name));
  return owner ? runScript(step, manager, owner, words) : runPackage(step, words);
}

async function inEach(step: Step, packages: readonly Package[], args: readonly string[]): Promise<void> {
  for (const { folder, name } of packages) {
    await yarn(args, step.with({ cwd: folder, via: `yarn workspace ${name}`, captured: false }), "yarn");
  }
}

async function forEach(step: Step, args: readonly string[]): Promise<void> {
  const options = readOptions(args, "include exclude from j jobs", true);
  const workspace = await findWorkspace(step);
  const isListed = (found: Package, patterns: readonly string[]): boolean =>
    patterns.map(nameMatcher).some((matches) => matches(found.name) || matches(placeIn(workspace, found)));
  const included = options.values("include");
  // The script that started this is not run again in its own package.
  const caller = options.operands.includes(step.variable("npm_lifecycle_event") ?? "") ? step.cwd : undefined;
  const packages = withRoot(workspace)
    .filter((found) => included.length === 0 || isListed(found, included))
    .filter((found) => found.folder !== caller && !isListed(found, options.values("exclude")));
  if (!options.has("n", "dry-run")) await inEach(step, packages, options.operands);
}

export const yarn: Program = async (args, outer) => {
  const options = readOptions(args, VALUED, true);
  const step = enter(outer, options.value("cwd"));
  const [command = "install", ...rest] = options.operands;
  if (OWN_COMMAND.test(command) || options.has("h", "help", "v", "version")) return;
  switch (command) {
    case "run":
      return run(step, rest);
    case "create":
      return runStarter(step, rest);
    case "dlx":
      return dlx(rest, step, "yarn");
    case "exec": {
      const [code = "", ...words] = rest[0] === "--" ? rest.slice(1) : rest;
      return runShell(step, withArguments(code, words));
    }
    case "workspace": {
      const packages = withRoot(await findWorkspace(step)).filter(({ name }) => name === rest[0]);
      return inEach(step, packages, rest.slice(1));
    }
    case "workspaces":
      if (rest[0] === "foreach") return forEach(step, rest.slice(1));
      return rest[0] === "run" ? inEach(step, (await findWorkspace(step)).members, rest) : undefined;
    case "install":
    case "pack":
    case "publish":
    case "version": {
      if (args.includes("--ignore-scripts")) return;
      const found = await nearestPackage(step);
      const packages = command === "install" ? await installedPackages(step) : [found ?? []].flat();
      return runLifecycle(step, managerFor(step, found), packages, command);
    }
    default:
      return run(step, [...(options.has("T", "top-level") ? ["-T"] : []), ...options.operands]);
  }
};
