// Nx, and Lerna, which is built on it.
import { below, join, nameOf, parentOf } from "../../paths.ts";
import type { Program, Step } from "../../step.ts";
import { field, findUp, listAt, readDocument, tableAt, textAt, textTableAt, type Table } from "../documents.ts";
import { globPaths, nameMatcher } from "../globs.ts";
import { enter, splitAtDashes, startTask } from "../task.ts";
import { readOptions } from "../options.ts";
import { readPackage, runInSystemShell, runScript, type Package } from "./packages.ts";
import { dependenciesOf, findWorkspace, selectPackages } from "./workspaces.ts";

interface Project extends Package {
  readonly targets: Table;
}

const VALUED = "c configuration base head output-style";

async function findProjects(step: Step): Promise<Project[]> {
  const { members } = await findWorkspace(step);
  const described = globPaths(step, step.cwd, ["{,*/,*/*/,*/*/*/}project.json"]).map(parentOf);
  const projects = [];
  for (const folder of new Set([...members.map((member) => member.folder), ...described])) {
    const { manifest = {}, name: packageName } = (await readPackage(step, folder)) ?? {};
    const config = { ...tableAt(manifest, "nx"), ...(await readDocument(step, join(folder, "project.json"))) };
    const name = textAt(config, "name") ?? packageName ?? nameOf(folder);
    projects.push({ folder, name, manifest, targets: tableAt(config, "targets") });
  }
  return projects;
}

/** The words after a list option, which takes them with spaces or commas between. */
function listAfter(args: readonly string[], option: RegExp): string[] {
  let isListing = false;
  return args.flatMap((arg) => {
    if (arg[0] !== "-") return isListing ? arg.split(",") : [];
    const [name = "", value] = arg.split("=");
    isListing = option.test(name);
    return isListing ? (value?.split(",") ?? []) : [];
  });
}

async function runCommands(step: Step, project: Project, name: string, target: Table, args: string[]): Promise<void> {
  const options = tableAt(target, "options");
  const commands = [field(target, "command"), field(options, "command"), ...listAt(options, "commands")];
  const fill = (text: string): string =>
    text
      .replaceAll("{projectRoot}", below(project.folder, step.cwd) || ".")
      .replaceAll("{workspaceRoot}", ".")
      .replaceAll("{projectName}", project.name);
  const inFolder = enter(step, fill(textAt(options, "cwd") ?? ".")).with({ env: textTableAt(options, "env") });
  const task = startTask(inFolder, `nx run ${project.name}:${name}`, args);
  const texts = commands.flatMap((item) => textAt(field(item, "command") ?? item) ?? []);
  if (task) for (const text of texts) await runInSystemShell(task, fill(text), args);
  if (texts.length > 0) return;
  await runScript(step, { label: "nx run", hooks: true }, project, [textAt(options, "script") ?? name, ...args]);
}

export const nx: Program = async (args, outer) => {
  const configPath = findUp(outer, ["nx.json"]);
  const [own, passed] = splitAtDashes(args);
  const options = readOptions(own, VALUED);
  const [command = "", subject = ""] = options.operands;
  if (command === "exec") return outer.run(passed);
  if (configPath === undefined || options.has("graph", "help")) return;
  const step = outer.with({ cwd: parentOf(configPath) });
  const defaults = tableAt(await readDocument(step, configPath), "targetDefaults");
  const projects = await findProjects(step);

  const done = new Set<string>();
  const run = async (project: Project, name: string, words: string[]): Promise<void> => {
    const id = `${project.name}:${name}`;
    if (done.has(id) || !(field(project.targets, name) ?? field(project.manifest, "scripts", name))) return;
    done.add(id);
    const target = { ...tableAt(defaults, name), ...tableAt(project.targets, name) };
    for (const item of listAt(target, "dependsOn")) {
      const needed = textAt(field(item, "target") ?? item) ?? "";
      const names = dependenciesOf(project, projects).map((found) => found.name);
      const owners = needed[0] === "^" ? projects.filter((other) => names.includes(other.name)) : [project];
      for (const owner of owners) await run(owner, needed.replace(/^\^/, ""), []);
    }
    await step.maybe(() => runCommands(step, project, name, target, words));
  };

  const among = (patterns: readonly string[]): Project[] =>
    projects.filter(({ name }) =>
      // Tags are not read, so every project may have one.
      patterns.some((pattern) => pattern.startsWith("tag:") || [name, nameOf(name)].some(nameMatcher(pattern))),
    );
  if (command === "run-many" || command === "affected") {
    const wanted = listAfter(own, /^(?:-p|--projects?)$/);
    const excluded = among(listAfter(own, /^--exclude$/).filter((pattern) => !pattern.startsWith("tag:")));
    const chosen = among(wanted.length > 0 ? wanted : ["*"]).filter((project) => !excluded.includes(project));
    for (const name of listAfter(own, /^(?:-t|--targets?)$/))
      for (const project of chosen) await run(project, name, passed);
    return;
  }
  const [owner = "", ...parts] = command === "run" ? subject.split(":") : [subject, command];
  const chosen = owner === "" ? projects.filter(({ folder }) => folder === outer.cwd) : among([owner]);
  // What follows the target may be a configuration, or part of its name.
  for (const project of chosen) for (const name of [parts.join(":"), parts[0] ?? ""]) await run(project, name, passed);
};

export const lerna: Program = async (args, step) => {
  const [own, passed] = splitAtDashes(args);
  const options = readOptions(own, "scope ignore concurrency npm-client loglevel");
  const [command, ...words] = [...options.operands, ...passed];
  if ((command !== "run" && command !== "exec") || options.has("h", "help")) return;
  const reach = options.has("include-dependencies") ? "..." : "";
  const selectors = [
    ...options.values("scope").map((name) => name + reach),
    ...options.values("ignore").map((name) => `!${name}`),
  ];
  const workspace = await findWorkspace(step);
  for (const found of selectPackages(step, workspace, selectors)) {
    if (command === "run") {
      const [names = "", ...rest] = words;
      for (const name of names.split(","))
        await runScript(step, { label: "lerna run", hooks: true }, found, [name, ...rest]);
    } else {
      const env = { LERNA_PACKAGE_NAME: found.name, LERNA_ROOT_PATH: workspace.folder };
      const inPackage = step.with({ cwd: found.folder, env, via: `lerna exec (${found.name})`, captured: false });
      await runInSystemShell(inPackage, words.join(" "));
    }
  }
};
