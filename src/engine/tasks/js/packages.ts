import { join, parentOf } from "../../paths.ts";
import type { Step } from "../../step.ts";
import { field, findUp, readDocument, tableAt, textAt, textTableAt, type Table } from "../documents.ts";
import { canLookUp, startTask, withArguments } from "../task.ts";

export interface Package {
  readonly folder: string;
  readonly name: string;
  readonly manifest: Table;
}

/** One use of a package manager. */
export interface Manager {
  /** How the route names it: "npm run". */
  readonly label: string;
  /** Whether `prebuild` and `postbuild` run around `build`. */
  readonly hooks: boolean;
  /** It has its own shell, which reads like bash on Windows too. */
  readonly ownShell?: boolean;
}

/** The scripts that a package manager's own commands run, in order. */
const LIFECYCLES = {
  install: ["preinstall", "install", "postinstall", "prepublish", "preprepare", "prepare", "postprepare"],
  pack: ["prepack", "prepare", "postpack"],
  publish: ["prepublishOnly", "prepack", "prepare", "postpack", "publish", "postpublish"],
  version: ["preversion", "version", "postversion"],
  rebuild: ["preinstall", "install", "postinstall"],
} as const;

export async function readPackage(step: Step, folder: string): Promise<Package | undefined> {
  const manifest = await readDocument(step, join(folder, "package.json"));
  return manifest && { folder, name: textAt(manifest, "name") ?? "", manifest };
}

export async function nearestPackage(step: Step): Promise<Package | undefined> {
  const path = findUp(step, ["package.json"]);
  return path === undefined ? undefined : readPackage(step, parentOf(path));
}

export const scriptNames = ({ manifest }: Package): string[] => Object.keys(tableAt(manifest, "scripts"));

export const hasScript = (found: Package | undefined, name: string): boolean =>
  field(found?.manifest, "scripts", name) !== undefined;

function scriptEnvironment(step: Step, { folder, name, manifest }: Package, script: string): Record<string, string> {
  const settings = Object.entries(textTableAt(manifest, "config"));
  return {
    ...Object.fromEntries(settings.map(([key, value]) => [`npm_package_config_${key}`, value])),
    INIT_CWD: step.cwd,
    npm_execpath: "npm",
    npm_lifecycle_event: script,
    npm_package_json: join(folder, "package.json"),
    npm_package_name: name,
    npm_package_version: textAt(manifest, "version") ?? "",
  };
}

const quoteForCmd = (arg: string): string => (/^[\w@+:./\\-]+$/.test(arg) ? arg : `"${arg.replaceAll('"', '""')}"`);

/** Follows text as Node's `shell` option runs it: in cmd on Windows, else in sh. */
export async function runInSystemShell(step: Step, code: string, args: readonly string[] = []): Promise<void> {
  if (step.situation.platform === "win32" && step.remote === undefined) {
    await step.script({ text: withArguments(code, args, quoteForCmd) }, "cmd");
  } else {
    await step.script({ text: withArguments(code, args) }, "bash", { args: [] });
  }
}

async function runOne(step: Step, manager: Manager, found: Package, name: string, args: readonly string[]) {
  const code = textAt(found.manifest, "scripts", name);
  if (code === undefined) return;
  const place = found.folder === step.cwd ? "" : ` (${found.name || step.show(found.folder)})`;
  const inPackage = step.with({ cwd: found.folder, env: scriptEnvironment(step, found, name) });
  const task = startTask(inPackage, `${manager.label} ${name}${place}`, args);
  if (!task) return;
  if (manager.ownShell) await task.script({ text: withArguments(code, args) }, "bash", { args: [] });
  else await runInSystemShell(task, code, args);
}

/** A script with its pre and post steps. The arguments go to the script alone. */
export async function runScript(
  step: Step,
  manager: Manager,
  found: Package | undefined,
  [name, ...args]: readonly string[],
): Promise<void> {
  if (name === undefined || !canLookUp(step, name) || !found || !hasScript(found, name)) return;
  if (manager.hooks) await runOne(step, manager, found, `pre${name}`, []);
  await runOne(step, manager, found, name, args);
  if (manager.hooks) await runOne(step, manager, found, `post${name}`, []);
}

export async function runLifecycle(
  step: Step,
  manager: Manager,
  packages: readonly Package[],
  lifecycle: keyof typeof LIFECYCLES,
): Promise<void> {
  for (const found of packages) {
    for (const name of LIFECYCLES[lifecycle]) await runOne(step, manager, found, name, []);
  }
}
