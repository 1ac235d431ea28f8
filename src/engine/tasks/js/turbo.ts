import { join } from "../../paths.ts";
import type { Program } from "../../step.ts";
import { field, findIn, readDocument, textsAt } from "../documents.ts";
import { enter, splitAtDashes } from "../task.ts";
import { readOptions } from "../options.ts";
import { nearestPackage, runScript, type Package } from "./packages.ts";
import { dependenciesOf, findWorkspace, selectPackages } from "./workspaces.ts";

const VALUED = "F filter cwd concurrency cache cache-dir env-mode log-order output-logs ui team token";
const OWN_COMMAND =
  /^(?:bin|boundaries|daemon|gen|generate|info|link|login|logout|ls|prune|query|scan|telemetry|unlink)$/;
const MANAGER = { label: "turbo run", hooks: true };

export const turbo: Program = async (args, outer) => {
  const [own, passed] = splitAtDashes(args);
  const options = readOptions(own, VALUED);
  const [command = ""] = options.operands;
  if (OWN_COMMAND.test(command) || options.has("dry", "dry-run", "graph", "h", "help")) return;
  const start = enter(outer, options.value("cwd"));
  const workspace = await findWorkspace(start);
  const step = start.with({ cwd: workspace.folder });
  const { root, members } = workspace;
  const config = await readDocument(step, findIn(step, step.cwd, ["turbo.jsonc"]) ?? join(step.cwd, "turbo.json"));
  const tasks = field(config, "tasks") ?? field(config, "pipeline");
  const isRootTask = (found: Package): boolean => found === root && members.length > 0;
  const idOf = (found: Package, name: string): string => `${isRootTask(found) ? "//" : found.name}#${name}`;

  const done = new Set<string>();
  const run = async (target: string, packages: readonly Package[], words: readonly string[]): Promise<void> => {
    const [, owner, name = target] = /^(.+)#(.+)$/.exec(target) ?? [];
    const named = owner === "//" ? [root ?? []].flat() : members.filter((member) => member.name === owner);
    for (const found of owner === undefined ? packages : named) {
      const id = idOf(found, name);
      if (done.has(id) || (isRootTask(found) && field(tasks, id) === undefined)) continue;
      done.add(id);
      const local = field(await readDocument(step, join(found.folder, "turbo.json")), "tasks", name, "dependsOn");
      const needs = local ?? field(field(tasks, id) ?? field(tasks, name), "dependsOn");
      for (const needed of options.has("only") ? [] : textsAt(needs)) {
        await run(needed.replace(/^\^/, ""), needed[0] === "^" ? dependenciesOf(found, members) : [found], []);
      }
      // A task whose result is cached does not run.
      await step.maybe(() => runScript(step, MANAGER, found, [name, ...words]));
    }
  };

  const nearest = (await nearestPackage(start))?.folder;
  const here = members.filter(({ folder }) => folder === nearest);
  const everywhere = here.length > 0 ? here : [...members, ...(root ? [root] : [])];
  const packages = selectPackages(step, workspace, options.values("F", "filter"), everywhere);
  for (const name of options.operands.slice(/^(?:run|watch)$/.test(command) ? 1 : 0)) await run(name, packages, passed);
};
