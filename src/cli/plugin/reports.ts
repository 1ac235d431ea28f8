import { relative } from "node:path";
import * as plugins from "../../plugins/index.ts";
import { EXIT } from "../exit-codes.ts";
import { printField } from "../findings.ts";
import { oneLine, print, printJson, styled } from "../output.ts";
import { count, localTime } from "../wording.ts";
import { openSite, settled, type PluginOptions } from "./session.ts";

const MAX_LISTED = 50;

function printLines(lines: readonly string[]): void {
  for (const line of lines.slice(0, MAX_LISTED)) print(`  ${oneLine(line)}`);
  if (lines.length > MAX_LISTED) print(`  and ${lines.length - MAX_LISTED} more (--json lists them)`);
}

export async function build(options: PluginOptions): Promise<void> {
  const built = await settled(plugins.buildPlugin(openSite(), options));
  if (options.json) return printJson(built);
  print(`Built ${built.name} ${built.version}: ${count(built.files, "file")} in ${oneLine(built.folder)}`);
  printField("SHA-256", built.sha256);
  printField("Zip", built.zip && `${built.zip.path}, SHA-256 ${built.zip.sha256}`);
  for (const note of built.notes) printField("Note", note);
}

export async function verify(path: string | undefined, { hash, json }: PluginOptions): Promise<void> {
  const result = await settled(plugins.verifyPlugin(openSite(), { path, hash }));
  if (!result.ok) process.exitCode = EXIT.failure;
  if (json) return printJson(result);
  const source = oneLine(result.source);
  print(
    result.ok
      ? styled("green", `Verified ${source}: ${count(result.files, "file")}`)
      : styled("red", `${source} fails:`),
  );
  printLines(result.problems);
  printField("SHA-256", result.sha256);
  for (const note of result.notes) printField("Note", note);
}

export async function list({ json }: PluginOptions): Promise<void> {
  const installed = await plugins.listInstalled(openSite());
  if (json) return printJson(installed);
  if (installed.length === 0) print('No plugin is installed here. Add one with "belay plugin install SOURCE".');
  for (const { name, kind, release, folder, source, sha256, date, changes } of installed) {
    const state = changes.length > 0 ? styled("yellow", "changed since") : styled("green", "as approved");
    print(styled("bold", oneLine(`${name} ${release ?? ""}`.trim())), `  ${kind} in ${folder}, `, state);
    printField("Source", `${source}, ${localTime(date)}`);
    printField("SHA-256", sha256);
    printLines(changes.map(({ path, state: how }) => `${how}: ${path}`));
  }
}

export function printConflicts({ root }: plugins.Site, open: readonly plugins.OpenConflict[]): void {
  print(styled("yellow", `${count(open.length, "conflict")}. Your files are as they were.`));
  printLines(
    open.map(
      ({ name, reason, incoming }) => `${name}: ${reason}${incoming ? `. Incoming: ${relative(root, incoming)}` : ""}`,
    ),
  );
  print('Settle each with "belay plugin resolve FILE --keep" or "--take".');
}

export async function conflicts({ json }: PluginOptions): Promise<void> {
  const site = openSite();
  const open = await plugins.listConflicts(site);
  if (json) printJson(open);
  else if (open.length === 0) print("No conflict is open.");
  else printConflicts(site, open);
}

export function backups({ json }: PluginOptions): void {
  const all = plugins
    .listBackups(openSite())
    .map(({ id, plugin, createdAt, belay }) => ({ id, plugin, createdAt, before: belay?.label }));
  if (json) return printJson(all);
  if (all.length === 0) print("There is no backup here.");
  for (const { id, before } of all)
    print(styled("bold", id), oneLine(before ? `  before: ${before}` : "  made by AG Kit"));
}
