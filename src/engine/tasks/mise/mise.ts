import type { Program, Step } from "../../step.ts";
import { UNKNOWN } from "../../text.ts";
import { field, isTable, listAt, tableAt, textAt, textsAt, textTableAt, type Table } from "../documents.ts";
import { readOptions } from "../options.ts";
import { canLookUp, enter, runBody, runShell, splitAtDashes, startTask, withArguments } from "../task.ts";
import { fill, fillAll, namesFor, readProject, settingsOf, type Project } from "./project.ts";

const VALUED = "C cd E env j jobs o output s shell t tool timeout";
/** Commands of mise's own. Any other word is a task. */
const OWN_COMMAND =
  /^(?:activate|cache|config|doctor|e|env|fmt|generate|help|i|install|latest|link|list|lock|ls|ls-remote|outdated|plugins|prune|registry|reshim|self-update|set|settings|t|tasks|trust|u|uninstall|unset|up|upgrade|use|version|where|which)$/;

async function runTasks(
  outer: Step,
  project: Project,
  [pattern = "default", ...args]: readonly string[],
  done: Set<string>,
): Promise<void> {
  if (!canLookUp(outer, pattern)) return;
  for (const name of namesFor(pattern, project)) {
    const task = project.tasks.get(name);
    const key = JSON.stringify([task?.file ?? name, args]);
    const started = task && !done.has(key) && startTask(outer, `mise run ${name}`, args);
    if (!started) continue;
    done.add(key);
    const { root } = task;
    const settings = await settingsOf(task, started);
    const runNamed = async (item: unknown): Promise<void> => {
      const calls = isTable(item) ? [...textsAt(item, "task"), ...textsAt(item, "tasks")] : textsAt(item);
      for (const call of calls) await runTasks(started, project, [...call.split(" "), ...textsAt(item, "args")], done);
    };
    for (const item of listAt(settings, "depends")) await runNamed(item);

    const vars = { ...project.vars, ...textTableAt(settings, "vars") };
    const folders = { MISE_PROJECT_ROOT: root, MISE_CONFIG_ROOT: root, MISE_ORIGINAL_CWD: outer.cwd };
    const inProject = started.with({ env: { ...project.env, ...folders } });
    const usage = (key: string): string | undefined => (key.startsWith("usage_") ? UNKNOWN : inProject.variable(key));
    const step = enter(
      inProject.with({ cwd: root, env: usage }),
      fill(textAt(settings, "dir") ?? ".", inProject, root, vars),
    ).with({
      env: { ...usageValues(settings, args), ...fillAll(tableAt(settings, "env"), inProject, root, vars) },
    });
    const file = task.file ?? textAt(settings, "file");
    if (file !== undefined) await step.run([step.with({ cwd: root }).resolve(file), ...args]);
    const items = listAt(
      settings,
      step.situation.platform === "win32" && field(settings, "run_windows") ? "run_windows" : "run",
    );
    for (const [index, item] of items.entries()) {
      const left = field(settings, "usage") === undefined ? [...args] : [];
      const text = typeof item === "string" ? fill(item, step, root, vars, left) : undefined;
      if (text === undefined) await runNamed(item);
      else if (text.trimStart().startsWith("#!")) await runBody(step, text.trimStart(), left);
      else await runShell(step, withArguments(text, index === items.length - 1 ? left : []));
    }
    for (const item of listAt(settings, "depends_post")) await runNamed(item);
  }
}

/** A `usage` spec hands each argument over as `$usage_name`. Flags are not worked out. */
function usageValues(settings: Table, args: readonly string[]): Record<string, string> {
  if (args.some((arg) => arg[0] === "-")) return {};
  const specs = [
    ...(textAt(settings, "usage") ?? "").matchAll(/^\s*arg "[<[]([\w-]+)[>\]]"(?:.*\bdefault="(.*?)")?/gm),
  ];
  return Object.fromEntries(
    specs.map(([, name = "", fallback = ""], index) => [`usage_${name.replaceAll("-", "_")}`, args[index] ?? fallback]),
  );
}

export const mise: Program = async (args, outer) => {
  const leading = readOptions(args, VALUED, true);
  const [command = "", ...rest] = leading.operands;
  const before = args.slice(0, args.length - leading.operands.length);
  if (command === "exec" || command === "x") {
    const [own, argv] = splitAtDashes(rest);
    const options = readOptions([...before, ...own], `${VALUED} c command`);
    const step = enter(outer, options.value("C", "cd"));
    const code = options.value("c", "command");
    if (code !== undefined) return runShell(step, code);
    return argv.length > 0 ? step.run(argv) : undefined;
  }
  const isNested = /^(?:t|tasks?)$/.test(command) && /^(?:r|run)$/.test(rest[0] ?? "");
  if (command === "" || (OWN_COMMAND.test(command) && !isNested)) return;
  const words = isNested ? rest.slice(1) : /^(?:r|run|w|watch)$/.test(command) ? rest : leading.operands;
  const options = readOptions([...before, ...words], VALUED, true);
  if (options.has("n", "dry-run", "h", "help")) return;
  const step = enter(outer, options.value("C", "cd"));
  const project = await readProject(step);
  const done = new Set<string>();
  let left = [...options.operands];
  do {
    const [call, next] = splitAtDashes(left, ":::");
    await runTasks(step, project, splitAtDashes(call).flat(), done);
    left = next;
  } while (left.length > 0);
};
