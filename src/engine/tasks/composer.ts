import { parentOf } from "../paths.ts";
import type { Program, Step } from "../step.ts";
import { findUp, readDocument, tableAt, textsAt, type Table } from "./documents.ts";
import { readOptions } from "./options.ts";
import {
  canLookUp,
  enter,
  quote,
  runShell,
  splitAssignments,
  splitAtDashes,
  startTask,
  withArguments,
} from "./task.ts";

const AUTOLOAD = ["pre-autoload-dump", "post-autoload-dump"];
const UPDATE = ["pre-update-cmd", ...AUTOLOAD, "post-update-cmd"];
/** The scripts that Composer's own commands set off. */
const EVENTS: readonly [RegExp, string[]][] = [
  [/^(?:i|install)$/, ["pre-install-cmd", ...AUTOLOAD, "post-install-cmd"]],
  [/^(?:u|update|upgrade|r|require|remove|rm)$/, UPDATE],
  [/^dump-?autoload$/, AUTOLOAD],
];

async function runScript(outer: Step, scripts: Table, name: string, args: readonly string[]): Promise<void> {
  let step = startTask(outer, `composer run ${name}`, args);
  if (!step) return;
  for (const line of textsAt(scripts, name)) {
    const passed = line.includes("@no_additional_args") || line.includes("@additional_args") ? [] : args;
    const text = line.replace("@no_additional_args", "").replace("@additional_args", () => args.map(quote).join(" "));
    const [, reference, rest = ""] = /^@(\S+)\s*(.*)$/s.exec(text) ?? [];
    if (reference === "putenv") step = step.with({ env: splitAssignments([rest]).assigned });
    else if (reference === "php" || reference === "composer")
      await runShell(step, withArguments(text.slice(1), passed));
    else if (reference !== undefined)
      await runScript(step, scripts, reference, [...(rest.match(/\S+/g) ?? []), ...passed]);
    else await runShell(step, withArguments(text, passed));
  }
}

export const composer: Program = async (args, outer) => {
  const [own, passed] = splitAtDashes(args);
  const options = readOptions(own, "d working-dir timeout");
  const [command, ...words] = [...options.operands, ...passed];
  const start = enter(outer, options.value("d", "working-dir"));
  if (command === undefined || options.has("h", "help", "l", "list") || !canLookUp(start, command)) return;
  if (command === "exec") return runShell(start, withArguments(words[0] ?? "", words.slice(1)));
  const path = findUp(start, ["composer.json"]);
  if (path === undefined) return;
  const config = await readDocument(start, path);
  const scripts = tableAt(config, "scripts");
  const step = start.with({ cwd: parentOf(path) });
  const events = EVENTS.find(([pattern]) => pattern.test(command))?.[1];
  if (events) {
    for (const name of options.has("no-scripts", "dry-run") ? [] : events) await runScript(step, scripts, name, []);
    return;
  }
  const [name = "", ...rest] = /^run(?:-script)?$/.test(command) ? words : [command, ...words];
  const aliases = tableAt(config, "scripts-aliases");
  await runScript(
    step,
    scripts,
    Object.keys(aliases).find((key) => textsAt(aliases, key).includes(name)) ?? name,
    rest,
  );
};
