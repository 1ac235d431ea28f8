import { relative, resolve, sep } from "node:path";
import * as plugins from "../../plugins/index.ts";
import { realPath } from "../../store/real-path.ts";
import { confirm } from "../confirm.ts";
import { EXIT } from "../exit-codes.ts";
import { untilInterrupted } from "../interrupt.ts";
import { oneLine, print, printError, printJson } from "../output.ts";
import { previewData, printPreview } from "./preview.ts";
import { printConflicts } from "./reports.ts";
import { openSite, settled, type PluginOptions } from "./session.ts";

/** Shows the plan and, on a yes, applies it. `report` prints the outcome, or gives it for `--json`. */
async function carryOut<Result>(
  site: plugins.Site,
  { preview, apply }: plugins.Plan<Result>,
  options: PluginOptions,
  report: (result: Result) => Promise<object> | object,
): Promise<void> {
  const shown = await previewData(site, preview, options.dryRun === true);
  if (!options.json) printPreview(shown);
  if (options.dryRun) return options.json ? printJson({ ...shown, applied: false }) : print("Nothing was changed.");
  if (options.json && !options.yes) printError(JSON.stringify(shown, undefined, 2));
  if (preview.secondQuestion && !options.overwrite) {
    throw new Error(
      'It is installed already. Add --overwrite to replace it, or keep your edits with "belay plugin update".',
    );
  }
  await confirm(`${oneLine(preview.title)}?`, options);
  if (preview.secondQuestion) await confirm(preview.secondQuestion, options);
  const outcome = await report(await settled(untilInterrupted(apply)));
  if (options.json) printJson({ ...shown, applied: true, ...outcome });
}

function say({ json }: PluginOptions, text: string): void {
  if (!json) print(text);
}

export async function install(source: string, options: PluginOptions): Promise<void> {
  const site = openSite();
  await carryOut(site, await settled(plugins.planInstall(site, source, options.hash)), options, (provenance) => {
    say(options, `Installed ${provenance.name}. To take it back: belay plugin rollback`);
    return { provenance };
  });
}

export async function remove(name: string, options: PluginOptions): Promise<void> {
  const site = openSite();
  await carryOut(site, await settled(plugins.planRemoval(site, name)), options, () => {
    say(options, `Removed ${name}.`);
    return { removed: name };
  });
}

export async function update(source: string | undefined, options: PluginOptions): Promise<void> {
  const site = openSite();
  const plan = await settled(plugins.planUpdate(site, { ...options, source }));
  async function report(result?: object): Promise<object> {
    say(options, result ? "Updated. To take it back: belay plugin rollback" : "There is nothing new to apply.");
    const hasConflicts = plan.steps.some(({ type }) => type === "conflict");
    const conflicts = hasConflicts
      ? (await plugins.listConflicts(site)).filter(({ plugin }) => plugin === plan.plugin)
      : [];
    if (hasConflicts) process.exitCode = EXIT.failure;
    if (hasConflicts && !options.json) printConflicts(site, conflicts);
    return { ...result, steps: plan.steps, conflicts };
  }
  if (!plan.isCurrent) return carryOut(site, plan, options, report);
  const outcome = await report();
  if (options.json) printJson({ applied: false, ...outcome });
}

export async function settle(file: string, options: PluginOptions): Promise<void> {
  const site = openSite();
  const name = relative(site.root, resolve(realPath(site.caller.cwd), file)).replaceAll(sep, "/");
  const open = await plugins.listConflicts(site);
  const [conflict, other] = open.filter((one) => one.name === name || one.file === file);
  if (!conflict || other)
    throw new Error(`${file} does not name one open conflict. "belay plugin resolve" lists them.`);
  await carryOut(
    site,
    await settled(plugins.planSettling(site, conflict, options.take ? "take" : "keep")),
    options,
    () => {
      say(options, `Settled ${oneLine(conflict.name)}.`);
      return { settled: conflict.name };
    },
  );
}

export async function rollback(options: PluginOptions): Promise<void> {
  const site = openSite();
  const plan = await settled(plugins.planRollback(site, { plugin: options.plugin, id: options.backup }));
  await carryOut(site, plan, options, (result) => {
    const back = result.backup ? ` To take that back: belay plugin rollback --backup ${result.backup}` : "";
    say(options, `Restored ${result.restored}.${back}\n${plugins.MCP_REMINDER}`);
    return { ...result, reminder: plugins.MCP_REMINDER };
  });
}
