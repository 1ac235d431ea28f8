// Finds the tasks that mise's files define.
import { below, join } from "../../paths.ts";
import type { Step } from "../../step.ts";
import { UNKNOWN } from "../../text.ts";
import {
  field,
  findIn,
  foldersUp,
  isTable,
  readDocument,
  readSource,
  tableAt,
  textAt,
  textsAt,
  textTableAt,
  type Table,
} from "../documents.ts";
import { globPaths, nameMatcher } from "../globs.ts";
import { quote } from "../task.ts";

/** The first wins. */
const CONFIG_FILES = [
  "mise.local.toml",
  ".mise.local.toml",
  "mise.toml",
  ".mise.toml",
  "mise/config.toml",
  ".mise/config.toml",
  ".config/mise.toml",
  ".config/mise/config.toml",
];
const TASK_FOLDERS = ["mise-tasks", ".mise-tasks", "mise/tasks", ".mise/tasks", ".config/mise/tasks"];

interface Task {
  /** The folder of the project that defines it. */
  readonly root: string;
  readonly settings: Table;
  /** A task that is a file of its own. */
  readonly file?: string;
}

export interface Project {
  readonly tasks: Map<string, Task>;
  readonly env: Record<string, string>;
  readonly vars: Record<string, string>;
}

/** Fills in the templates that name a folder, a variable or an argument. Any other gives unknown text. */
export function fill(text: string, step: Step, root: string, vars: Table, args: string[] = []): string {
  return text.replace(/\{%.{0,500}?%\}|\{\{-?(.{0,500}?)-?\}\}/gs, (_, code: string | undefined) => {
    const [, kind, name = ""] = /^\s*(\w+)(?:\.(\w+)\s*$|\(.*\)\s*$|\s*$)/s.exec(code ?? "") ?? [];
    if (code === undefined) return "";
    if (kind === "config_root" || kind === "cwd") return kind === "cwd" ? step.cwd : root;
    if (kind === "arg")
      return args.length > 0 ? quote(args.shift() ?? "") : (/default="(.*?)"/.exec(code)?.[1] ?? UNKNOWN);
    return (kind === "env" ? step.variable(name) : kind === "vars" ? textAt(vars, name) : undefined) ?? UNKNOWN;
  });
}

export const fillAll = (table: Table, step: Step, root: string, vars: Table): Record<string, string> =>
  Object.fromEntries(Object.entries(textTableAt(table)).map(([name, text]) => [name, fill(text, step, root, vars)]));

/** The nearest definition wins, so the project is read from the step's folder outwards. */
export async function readProject(step: Step): Promise<Project> {
  const project: Project = { tasks: new Map(), env: {}, vars: {} };
  const add = (name: string, task: Task): void => void project.tasks.set(name, project.tasks.get(name) ?? task);
  const addAll = (root: string, tasks: Table): void => {
    for (const [name, task] of Object.entries(tasks))
      add(name, { root, settings: isTable(task) ? task : { run: task } });
  };
  for (const root of foldersUp(step.cwd)) {
    if (!step.files.list(root).some(({ name }) => name.includes("mise") || name === ".config")) continue;
    let sources = TASK_FOLDERS;
    for (const path of CONFIG_FILES.flatMap((name) => findIn(step, root, [name]) ?? [])) {
      const config = await readDocument(step, path);
      Object.assign(project.vars, { ...fillAll(tableAt(config, "vars"), step, root, project.vars), ...project.vars });
      Object.assign(project.env, { ...fillAll(tableAt(config, "env"), step, root, project.vars), ...project.env });
      addAll(root, tableAt(config, "tasks"));
      if (field(config, "task_config", "includes")) sources = textsAt(config, "task_config", "includes");
    }
    for (const source of sources.map((name) => step.resolve(join(root, name)))) {
      if (source.endsWith(".toml")) addAll(root, (await readDocument(step, source)) ?? {});
      if (step.files.type(source) !== "folder") continue;
      for (const file of globPaths(step, source, ["**/*"]).filter((path) => step.files.type(path) !== "folder")) {
        const name = below(file, source)
          .replaceAll("/", ":")
          .replace(/:_default$/, "");
        for (const spelling of [name.replace(/\.\w+$/, ""), name]) add(spelling, { root, settings: {}, file });
      }
    }
  }
  return project;
}

/** A file task keeps its settings in lines that start with `#MISE`. */
export async function settingsOf({ settings, file }: Task, step: Step): Promise<Table> {
  const lines = (file && readSource(step, file)?.match(/(?<=^(?:#|\/\/) ?\[?mise\]? ).*/gim)) || [];
  const { parse } = await import("smol-toml");
  const parsed = lines.map((line) => {
    try {
      return parse(line);
    } catch {
      return {};
    }
  });
  return Object.assign({}, settings, ...parsed);
}

export function namesFor(pattern: string, { tasks }: Project): string[] {
  const named = [...tasks.keys()].filter(nameMatcher(pattern));
  if (named.length > 0) return named;
  const hasAlias = ({ settings }: Task): boolean => textsAt(settings, "alias").includes(pattern);
  return [...tasks].flatMap(([name, task]) => (hasAlias(task) ? name : []));
}
