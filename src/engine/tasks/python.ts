// The task runners that keep their tasks in pyproject.toml.
import { parentOf } from "../paths.ts";
import type { Program, Step } from "../step.ts";
import {
  field,
  findUp,
  isTable,
  listAt,
  readDocument,
  tableAt,
  textAt,
  textsAt,
  textTableAt,
  type Table,
} from "./documents.ts";
import { readOptions } from "./options.ts";
import { canLookUp, enter, quote, runShell, startTask, withArguments } from "./task.ts";

const wordsOf = (text: string): string[] => text.match(/\S+/g) ?? [];

/** A `cmd` is one command however many lines it takes. */
const oneLine = (text: string): string => text.replace(/(?:^|\s)#.*/gm, "").replace(/\\?\n/g, " ");

/** Poe hands a task's declared arguments over as variables. */
function poeArguments(task: unknown, args: readonly string[]): Record<string, string> {
  const declared = field(task, "args");
  const specs = isTable(declared)
    ? Object.keys(declared).map((name) => ({ ...tableAt(declared, name), name }))
    : listAt(declared).map((spec) => (isTable(spec) ? spec : { name: spec }));
  const nameOf = (spec: Table): string => textAt(spec, "name") ?? "";
  const flagsOf = (spec: Table): string[] => [
    nameOf(spec),
    ...textsAt(spec, "options").map((flag) => flag.replace(/^-+/, "")),
  ];
  const options = readOptions(
    args,
    specs
      .filter((spec) => field(spec, "type") !== "boolean")
      .flatMap(flagsOf)
      .join(" "),
  );
  const operands = [...options.operands];
  const valueOf = (spec: Table): string | undefined =>
    field(spec, "positional")
      ? operands.splice(0, field(spec, "multiple") ? Infinity : 1).join(" ")
      : options.value(...flagsOf(spec));
  return Object.fromEntries(
    specs.map((spec) => [nameOf(spec).replaceAll("-", "_"), valueOf(spec) || (textAt(spec, "default") ?? "")]),
  );
}

/** `task` is a definition; `kind` says what a plain string stands for in its place. */
async function runPoeTask(
  outer: Step,
  config: Table,
  task: unknown,
  kind: string,
  args: readonly string[],
): Promise<void> {
  const table = isTable(task) ? task : { [Array.isArray(task) ? "sequence" : kind]: task };
  const passed = field(table, "args") === undefined ? args : [];
  const step = enter(outer, textAt(table, "cwd")).with({
    env: { ...textTableAt(table, "env"), ...poeArguments(table, args) },
  });
  for (const call of textsAt(table, "deps")) await runPoeNamed(outer, config, wordsOf(call));
  for (const call of textsAt(table, "ref")) await runPoeNamed(step, config, [...wordsOf(call), ...passed]);
  for (const text of textsAt(table, "cmd")) await runShell(step, withArguments(oneLine(text), passed));
  for (const text of textsAt(table, "shell")) {
    if (textAt(table, "interpreter") === "python") await step.run(["python", "-c", text]);
    else await runShell(step, text);
  }
  for (const item of [...listAt(table, "sequence"), ...listAt(table, "parallel"), ...listAt(table, "switch")]) {
    const inner = step.with({ nested: true });
    await step.maybe(() => runPoeTask(inner, config, item, textAt(table, "default_item_type") ?? "ref", []));
  }
}

async function runPoeNamed(outer: Step, config: Table, [name = "", ...args]: readonly string[]): Promise<void> {
  const task = field(config, "tasks", name);
  const step = canLookUp(outer, name) && task !== undefined && startTask(outer, `poe ${name}`, args);
  if (step) await runPoeTask(step, config, task, textAt(config, "default_task_type") ?? "cmd", args);
}

export const poe: Program = async (args, outer) => {
  const options = readOptions(args, "C directory root e executor", true);
  if (options.has("d", "dry-run", "h", "help")) return;
  const start = enter(outer, options.value("C", "directory", "root"));
  const path = findUp(start, ["poe_tasks.toml", "poe_tasks.yaml", "poe_tasks.json", "pyproject.toml"]);
  if (path === undefined) return;
  const document = await readDocument(start, path);
  const config = tableAt(field(document, "tool", "poe") ?? document);
  const env = { ...textTableAt(config, "env"), POE_ROOT: parentOf(path), POE_PWD: outer.cwd };
  await runPoeNamed(start.with({ cwd: parentOf(path), env }), config, options.operands);
};

/** `{args}` or `{args:default}` says where the arguments go. Without it they go to the end. */
function placeArguments(text: string, args: readonly string[]): string {
  const placed = text.replace(/\{args(?::([^}]*))?\}/g, (_, fallback = "") => args.map(quote).join(" ") || fallback);
  return placed === text ? withArguments(text, args) : placed;
}

async function runPdmScript(outer: Step, scripts: Table, name: string, args: readonly string[]): Promise<void> {
  const script = field(scripts, name);
  const task = script !== undefined && startTask(outer, `pdm run ${name}`, args);
  if (!task) return;
  const env = { ...textTableAt(scripts, "_", "env"), ...textTableAt(script, "env") };
  const step = enter(task, textAt(script, "working_dir")).with({ env });
  await runPdmScript(outer, scripts, `pre_${name}`, []);
  const command = isTable(script) ? field(script, "cmd") : script;
  const line = Array.isArray(command)
    ? textsAt(command)
        .map((word) => (word.startsWith("{args") ? word : quote(word)))
        .join(" ")
    : textAt(command);
  for (const text of [...(line === undefined ? [] : [oneLine(line)]), ...textsAt(script, "shell")])
    await runShell(step, placeArguments(text, args));
  const parts = textsAt(script, "composite");
  const placesOwn = parts.some((part) => part.includes("{args"));
  for (const part of parts) {
    const text = placesOwn && !part.includes("{args") ? part : placeArguments(part, args);
    await runShell(step, `pdm run ${text}`);
  }
  await runPdmScript(outer, scripts, `post_${name}`, []);
}

export const pdm: Program = async (args, outer) => {
  const valued = "c config p project venv k skip";
  const [command = "", ...rest] = readOptions(args, valued, true).operands;
  const options = readOptions(command === "run" ? rest : args, valued, true);
  const [name, ...words] = options.operands;
  const step = enter(outer, options.value("p", "project"));
  if (name === undefined || options.has("l", "list", "h", "help")) return;
  const path = findUp(step, ["pyproject.toml"]);
  const scripts = tableAt(path && (await readDocument(step, path)), "tool", "pdm", "scripts");
  if (path === undefined || field(scripts, name) === undefined)
    return command === "run" ? outer.run(options.operands) : undefined;
  await runPdmScript(step.with({ cwd: parentOf(path) }), scripts, name, words);
};
