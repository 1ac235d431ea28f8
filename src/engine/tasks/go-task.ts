import { absolute, parentOf } from "../paths.ts";
import type { Program, Step } from "../step.ts";
import { UNKNOWN } from "../text.ts";
import {
  field,
  findIn,
  findUp,
  isTable,
  listAt,
  readDocument,
  tableAt,
  textAt,
  textsAt,
  type Table,
} from "./documents.ts";
import { nameMatcher } from "./globs.ts";
import { readOptions } from "./options.ts";
import { canLookUp, enter, outputOf, quote, runShell, splitAssignments, splitAtDashes, startTask } from "./task.ts";

const FILES = ["Taskfile", "taskfile", "Taskfile.dist", "taskfile.dist"].flatMap((name) => [
  `${name}.yml`,
  `${name}.yaml`,
]);
const VALUED = "d dir t taskfile o output C concurrency I interval sort";
const ONLY_SHOWS = "n dry l list a list-all summary status i init h help version".split(" ");

type Variables = Readonly<Record<string, string>>;

interface Taskfile {
  readonly path: string;
  readonly config: Table;
  /** Where its tasks run. */
  readonly folder: string;
  readonly vars: Variables;
  /** Undefined for the one that includes the others. */
  readonly root?: Taskfile;
}

/** Fills in `{{.NAME}}`, also with a default. Other templates give unknown text, and both arms of an `if` are kept. */
function fill(text: string, vars: Variables, step: Step): string {
  return text.replace(/\{\{-?(.{0,500}?)-?\}\}/gs, (_, inner: string) => {
    const code = inner.trim();
    if (/^(?:if|else|end|range|with)\b|^\/\*/.test(code)) return code.startsWith("else") ? " " : "";
    if (code === "exeExt") return "";
    const piped =
      /^\.(?<name>\w+)(?:\s*\|\s*default\s+(?<other>"[^"]*"|\.\w+))?(?<quoted>\s*\|\s*(?:shellQuote|quote|q))?$/;
    const { name, other, quoted } =
      (piped.exec(code) ?? /^default\s+(?<other>"[^"]*"|\.\w+)\s+\.(?<name>\w+)$/.exec(code))?.groups ?? {};
    if (name === undefined) return UNKNOWN;
    const valueOf = (key: string): string => textAt(vars, key) ?? step.variable(key) ?? "";
    const value = valueOf(name) || (other?.[0] === "." ? valueOf(other.slice(1)) : (other?.slice(1, -1) ?? ""));
    return quoted ? quote(value) : value;
  });
}

/** The variables with those of the table added in order. */
async function define(table: Table, outer: Variables, step: Step): Promise<Variables> {
  const vars = { ...outer };
  for (const [name, value] of Object.entries(table)) {
    const command = textAt(value, "sh");
    if (command !== undefined) vars[name] = await outputOf(step, fill(command, vars, step));
    else vars[name] = isTable(value) ? UNKNOWN : fill(textsAt(value).join(" "), vars, step);
  }
  return vars;
}

async function open(step: Step, path: string, folder: string, outer: Variables, root?: Taskfile): Promise<Taskfile> {
  const config = (await readDocument(step, path)) ?? {};
  const vars = await define(
    tableAt(config, "vars"),
    { ...outer, TASKFILE: path, TASKFILE_DIR: parentOf(path) },
    enter(step, folder),
  );
  return { path, config, folder, vars, root };
}

async function findTask(
  step: Step,
  file: Taskfile,
  name: string,
): Promise<{ file: Taskfile; task: unknown; match: string } | undefined> {
  if (name[0] === ":") return findTask(step, file.root ?? file, name.slice(1));
  const tasks = Object.entries(tableAt(file.config, "tasks"));
  const own =
    tasks.find(([key, task]) => key === name || textsAt(task, "aliases").includes(name)) ??
    tasks.find(([key]) => key.includes("*") && nameMatcher(key)(name));
  if (own) {
    const [head = "", tail = ""] = own[0].split("*");
    return { file, task: own[1], match: name.slice(head.length, name.length - tail.length) };
  }
  const [namespace = "", ...rest] = name.split(":");
  for (const [key, include] of Object.entries(tableAt(file.config, "includes"))) {
    const isFlat = field(include, "flatten") === true;
    if (!isFlat && key !== namespace && !textsAt(include, "aliases").includes(namespace)) continue;
    const place = (text: string): string => absolute(parentOf(file.path), fill(text, file.vars, step));
    const given = place(textAt(field(include, "taskfile") ?? include) ?? "");
    const folder = textAt(include, "dir");
    const vars = await define(tableAt(include, "vars"), file.vars, step);
    const inner = await open(
      step,
      findIn(step, given, FILES) ?? given,
      folder ? place(folder) : file.folder,
      vars,
      file.root ?? file,
    );
    const found = await findTask(step.with({ nested: true }), inner, isFlat ? name : rest.join(":") || "default");
    if (found) return found;
  }
  return undefined;
}

/** The values that a command's `for` goes through; one empty turn without it. */
function turnsOf(command: unknown, vars: Variables): Variables[] {
  const loop = field(command, "for");
  if (loop === undefined) return [{}];
  const listed = textAt(vars, textAt(loop, "var") ?? "")?.split(textAt(loop, "split") ?? /\s+/);
  const items = Array.isArray(loop) ? textsAt(loop) : (listed ?? [UNKNOWN]);
  return items.filter(Boolean).map((item) => ({ [textAt(loop, "as") ?? "ITEM"]: item }));
}

async function runTask(outer: Step, from: Taskfile, name: string, given: Variables): Promise<void> {
  const found = canLookUp(outer, name) ? await findTask(outer, from, name) : undefined;
  const started = found && startTask(outer, `task ${name}`, [found.file.path, JSON.stringify(given)]);
  if (!started) return;
  const { file, task } = found;
  const inherited = { ...file.vars, ...given, TASK: name };
  const inFolder = enter(enter(started, file.folder), fill(textAt(task, "dir") ?? ".", inherited, started));
  const vars = await define(tableAt(task, "vars"), { ...inherited, TASK_DIR: inFolder.cwd }, inFolder);
  const declared = { ...tableAt(file.root?.config, "env"), ...tableAt(file.config, "env"), ...tableAt(task, "env") };
  const values = Object.entries(await define(declared, vars, inFolder));
  const step = inFolder.with({ env: Object.fromEntries(values.filter(([key]) => key in declared)) });

  const runItem = async (item: unknown, isDependency: boolean): Promise<void> => {
    const command = field(item, "defer") ?? item;
    const called = textAt(command, "task") ?? (isDependency ? textAt(command) : undefined);
    for (const turn of turnsOf(command, vars)) {
      const scope = { ...vars, ...turn };
      const expand = (text: string): string =>
        fill(
          text.replace(/\{\{\s*index \.MATCH 0\s*\}\}/g, () => found.match),
          scope,
          step,
        );
      if (called === undefined) {
        await runShell(step, expand(textAt(field(command, "cmd") ?? command) ?? ""));
      } else {
        const passed = Object.entries(await define(tableAt(command, "vars"), scope, step));
        await runTask(
          started,
          file,
          expand(called),
          Object.fromEntries(passed.filter(([key]) => field(command, "vars", key) !== undefined)),
        );
      }
    }
  };
  for (const item of listAt(task, "deps")) await runItem(item, true);
  const commands = isTable(task) ? [...listAt(task, "cmds"), ...listAt(task, "cmd")] : listAt(task);
  const isDeferred = (item: unknown): boolean => field(item, "defer") !== undefined;
  // A task that is up to date is skipped, so nothing may rely on it.
  await step.maybe(async () => {
    for (const item of [...commands.filter((item) => !isDeferred(item)), ...commands.filter(isDeferred).reverse()])
      await runItem(item, false);
  });
}

export const goTask: Program = async (args, outer) => {
  const [own, passed] = splitAtDashes(args);
  const options = readOptions(own, VALUED);
  if (options.has(...ONLY_SHOWS)) return;
  const step = enter(outer, options.has("g", "global") ? outer.variable("HOME") : options.value("d", "dir"));
  const named = options.value("t", "taskfile");
  const path =
    named === undefined ? findUp(step, FILES) : (findIn(step, step.resolve(named), FILES) ?? step.resolve(named));
  if (path === undefined) return;
  const { assigned, rest } = splitAssignments(options.operands);
  const folder = parentOf(path);
  const builtIn = { CLI_ARGS: passed.map(quote).join(" "), ROOT_DIR: folder, USER_WORKING_DIR: outer.cwd };
  const opened = await open(step, path, folder, { ...builtIn, ...assigned });
  const file = { ...opened, vars: { ...opened.vars, ...assigned } };
  for (const name of rest.length > 0 ? rest : ["default"]) await runTask(step, file, name, {});
};
