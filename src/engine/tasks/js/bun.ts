import type { Program } from "../../step.ts";
import { enter, runShell } from "../task.ts";
import { dlx, runPackage, runStarter } from "./exec.ts";
import { dropDashes, readOptions } from "../options.ts";
import { hasScript, nearestPackage, runLifecycle, runScript, scriptNames } from "./packages.ts";
import { matchTaskNames } from "../globs.ts";
import { findWorkspace, installedPackages, selectPackages } from "./workspaces.ts";

const VALUED = "cwd F filter e eval p print r preload env-file shell elide-lines";
/** Commands of Bun's own that run no script, even where one has the same name. */
const OWN_COMMAND =
  /^(?:a|add|audit|build|c|info|init|link|outdated|patch|pm|remove|repl|rm|test|unlink|update|upgrade|why)$/;
const MANAGER = { label: "bun run", hooks: true, ownShell: true };

export const bun: Program = async (args, outer) => {
  const { operands } = readOptions(args, VALUED, true);
  const [command = "", ...rest] = operands;
  const before = args.slice(0, args.length - operands.length);
  const options = readOptions(command === "run" ? [...before, ...rest] : args, VALUED, true);
  const step = enter(outer, options.value("cwd"));
  const code = options.value("e", "eval", "p", "print");
  if (code !== undefined) return step.run(["tsx", "-e", code, ...options.operands]);
  if (OWN_COMMAND.test(command) || options.has("h", "help")) return;
  if (command === "create") return runStarter(step, rest);
  if (command === "x") return dlx(rest, step, "bun");
  if (command === "exec") return runShell(step, rest.join(" "));
  if (/^(?:i|install|ci|publish)$/.test(command)) {
    const own = readOptions(rest, VALUED);
    if (own.has("ignore-scripts", "g", "global") || own.operands.length > 0) return;
    if (command !== "publish") return runLifecycle(step, MANAGER, await installedPackages(step), "install");
    return runLifecycle(step, MANAGER, [(await nearestPackage(step)) ?? []].flat(), "publish");
  }

  const words = dropDashes(options.operands);
  const [name] = words;
  if (name === undefined) return;
  const isWide = options.has("F", "filter", "workspaces");
  const packages = isWide
    ? selectPackages(step, await findWorkspace(step), options.values("F", "filter"))
    : [(await nearestPackage(step)) ?? []].flat();
  if (!isWide && !options.has("parallel", "sequential") && !hasScript(packages[0], name)) {
    if (name.endsWith(".sh")) return step.run(["sh", ...words]);
    return /\.[cm]?[jt]sx?$|^-$/.test(name) ? step.run(["tsx", ...words]) : runPackage(step, words);
  }
  for (const found of packages) {
    const calls = options.has("parallel", "sequential")
      ? words.flatMap((pattern) => matchTaskNames(pattern, scriptNames(found))).map((script) => [script])
      : [words];
    for (const call of calls) await runScript(step, MANAGER, found, call);
  }
};
