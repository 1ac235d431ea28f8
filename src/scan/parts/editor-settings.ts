// Of an editor's settings and tasks, only those that approve an agent's steps or start by themselves.
import type { KeyPath, SettingsDocument } from "./document.ts";
import { settingParts } from "./host-settings.ts";
import { commandLine, isFields, listOf, wordOf, type Fields, type Part } from "./part.ts";

const SYSTEMS = ["linux", "osx", "windows"];

function taskParts({ value, locate }: SettingsDocument): Part[] {
  if (!isFields(value)) return [];
  // A workspace file holds the whole of tasks.json under one key.
  const [file, base]: [Fields, KeyPath] = isFields(value.tasks) ? [value.tasks, ["tasks"]] : [value, []];
  const tasks = [[], ...SYSTEMS.map((system) => [system])].flatMap((section) => {
    const holder = section[0] ? file[section[0]] : file;
    return listOf(isFields(holder) ? holder.tasks : undefined).flatMap((task, at) =>
      isFields(task) ? { task, path: [...base, ...section, "tasks", at] } : [],
    );
  });
  const byLabel = Map.groupBy(tasks, ({ task }) => task.label);
  const opensWithFolder = ({ runOptions }: Fields): boolean =>
    isFields(runOptions) && wordOf(runOptions.runOn).toLowerCase() === "folderopen";
  const started = new Set(tasks.filter(({ task }) => opensWithFolder(task)));
  for (const { task } of started) {
    for (const label of listOf(task.dependsOn)) for (const other of byLabel.get(label) ?? []) started.add(other);
  }

  return [...started].flatMap(({ task, path }) => {
    const label = `Task ${wordOf(task.label ?? task.script ?? "")}`.trim() + " on folder open";
    const identity = (text: string): string => JSON.stringify([text, task, file.options]);
    const variants = ["", ...SYSTEMS.filter((system) => isFields(task[system]))].flatMap((system): Part[] => {
      const { command, args, script, type } = { command: file.command, ...task, ...(task[system] as Fields) } as Fields;
      const text = type === "npm" ? commandLine("npm run", script) : command ? commandLine(command, args) : undefined;
      const place = locate([...path, system || (type === "npm" ? "script" : "command")]);
      const shell = system === "windows" ? "powershell" : "bash";
      return text ? [{ label, text, shell, ...place, identity: identity(text) }] : [];
    });
    if (variants.length > 0) return variants;
    // An extension supplies the command, or the task only starts others.
    return { label, text: wordOf(task.type ?? task.dependsOn), ...locate(path), identity: identity("") };
  });
}

/** `false` narrows most of these settings. For a few it takes a protection away. */
const OFF_LOOSENS = /hook|trust|belay|sandbox/;

export function editorParts(document: SettingsDocument, coversKey: (key: string) => boolean): Part[] {
  const covers = (keys: readonly string[]): boolean =>
    keys[0] !== "tasks" &&
    keys.some((_, from) => keys.some((_key, to) => to >= from && coversKey(keys.slice(from, to + 1).join("."))));
  const matters = (keys: readonly string[], value: unknown): boolean =>
    covers(keys) && (value !== false || OFF_LOOSENS.test(keys.join(".")));
  return [...taskParts(document), ...settingParts(document, matters, covers)];
}
