import { parentOf } from "../../paths.ts";
import type { Program, Step } from "../../step.ts";
import { field, findIn, findUp, readDocument, tableAt, textAt, textsAt } from "../documents.ts";
import { globPaths, nameMatcher } from "../globs.ts";
import { canLookUp, enter, runShell, startTask, withArguments } from "../task.ts";
import { runPackage } from "./exec.ts";
import { readOptions } from "../options.ts";
import { nearestPackage, runScript } from "./packages.ts";

const CONFIG_FILES = ["deno.json", "deno.jsonc"];
const VALUED = "c config cwd f filter import-map location seed cert ext";

/** False when the file has no such task. */
async function runTasks(step: Step, path: string, call: readonly string[], cwd?: string): Promise<boolean> {
  const tasks = tableAt(await readDocument(step, path), "tasks");
  const inFolder = step.with({ cwd: cwd ?? parentOf(path), env: { INIT_CWD: step.cwd } });
  const done = new Set<string>();
  const run = async (outer: Step, name: string, args: readonly string[]): Promise<void> => {
    const task = done.has(name) ? undefined : startTask(outer, `deno task ${name}`, args);
    if (!task) return;
    done.add(name);
    for (const needed of textsAt(tasks, name, "dependencies")) await run(task, needed, []);
    await runShell(task, withArguments(textAt(field(tasks, name, "command") ?? field(tasks, name)) ?? "", args));
  };
  const [pattern = "", ...args] = call;
  for (const name of Object.keys(tasks).filter(nameMatcher(pattern))) await run(inFolder, name, args);
  return done.size > 0;
}

async function memberFiles(step: Step, path: string, filter: string): Promise<string[]> {
  const config = await readDocument(step, path);
  const patterns = [...textsAt(config, "workspace"), ...textsAt(config, "workspace", "members")];
  const matches = nameMatcher(filter);
  const files = [];
  for (const folder of globPaths(step, parentOf(path), patterns)) {
    const file = findIn(step, folder, CONFIG_FILES);
    const name = (file && textAt(await readDocument(step, file), "name")) ?? "";
    if (file && (matches(name) || matches(name.replace(/^@.*\//, "")))) files.push(file);
  }
  return files;
}

const task: Program = async (args, step) => {
  const options = readOptions(args, VALUED, true);
  const [name] = options.operands;
  if (name === undefined || !canLookUp(step, name)) return;
  if (options.has("eval")) return runShell(enter(step, options.value("cwd")), options.operands.join(" "));
  const named = options.value("c", "config");
  const path = named === undefined ? findUp(step, CONFIG_FILES) : step.resolve(named);
  const cwd = options.has("cwd") ? enter(step, options.value("cwd")).cwd : undefined;
  const filter = options.value("f", "filter") ?? (options.has("r", "recursive") ? "*" : undefined);
  if (path !== undefined && filter !== undefined) {
    for (const file of await memberFiles(step, path, filter)) await runTasks(step, file, options.operands, cwd);
  } else if (path === undefined || !(await runTasks(step, path, options.operands, cwd))) {
    const manager = { label: "deno task", hooks: true, ownShell: true };
    await runScript(step, manager, await nearestPackage(step), options.operands);
  }
};

export const deno: Program = (args, step) => {
  const [command = "", ...rest] = readOptions(args, VALUED, true).operands;
  if (command === "task") return task(rest, step, "deno");
  const hasCommand = /^(?:run|x|eval)$/.test(command);
  const words = hasCommand ? readOptions(rest, VALUED, true).operands : [command, ...rest];
  const [target = ""] = words;
  if (command === "eval") return step.run(["tsx", "-e", ...words]);
  if (command === "x" || target.startsWith("npm:")) return runPackage(step, words);
  if (/^https?:\/\//.test(target)) {
    return step.emit({ kind: "hazard", rule: "code.from-network", detail: "runs code straight from the network" });
  }
  if (/\.[cm]?[jt]sx?$|^-$/.test(target)) return step.run(["tsx", ...words]);
  return command === "run" ? task(words, step, "deno") : undefined;
};
