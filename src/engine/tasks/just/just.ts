import { parentOf } from "../../paths.ts";
import { parseOptions } from "../../programs/options.ts";
import type { Program, Step } from "../../step.ts";
import { UNKNOWN } from "../../text.ts";
import { findUp, readEnvFiles, textAt } from "../documents.ts";
import { canLookUp, enter, outputOf, replaceInTurn, runBody, runShell, splitAssignments, startTask } from "../task.ts";
import { evaluateAll, Parser, type Context } from "./expression.ts";
import { callFunction } from "./functions.ts";
import { JUSTFILE_NAMES, readJustfile, type Dependency, type Justfile, type Recipe } from "./justfile.ts";

const VALUED = "f justfile d working-directory shell shell-arg color dotenv-filename E dotenv-path tempdir".split(" ");
const ONLY_SHOWS =
  "n dry-run l list s show summary dump evaluate variables groups fmt init e edit h help V version".split(" ");

interface Call {
  readonly invocation: string;
  readonly overrides: Readonly<Record<string, string>>;
  readonly skipsDependencies: boolean;
  /** A recipe runs once for the same arguments. */
  readonly done: Set<string>;
}

/** A justfile with its variables worked out, which just does before any recipe. */
interface Module {
  readonly file: Justfile;
  readonly step: Step;
  readonly context: Context;
}

const isSet = ({ settings }: Justfile, name: string): boolean => (settings.get(name) ?? "false") !== "false";

async function openModule(outer: Step, path: string, call: Call, folder = parentOf(path)): Promise<Module> {
  const file = readJustfile(outer, path);
  const inFolder = enter(enter(outer, folder), file.settings.get("working-directory"));
  const envFile = file.settings.get("dotenv-path") ?? file.settings.get("dotenv-filename");
  const loaded =
    envFile !== undefined || isSet(file, "dotenv-load") ? await readEnvFiles(inFolder, [envFile ?? ".env"]) : {};
  const step = inFolder.with({ env: (name) => inFolder.variable(name) ?? textAt(loaded, name) });
  const values = new Map(Object.entries(call.overrides));
  const context: Context = {
    async variable(name) {
      if (!values.has(name)) {
        values.set(name, UNKNOWN);
        values.set(name, (await file.variables.get(name)?.value(context)) ?? UNKNOWN);
      }
      return values.get(name) ?? UNKNOWN;
    },
    backtick: (command) => outputOf(step, command, { via: step.show(path) }),
    call: async (name, args) =>
      name === "shell" && args.length === 1
        ? context.backtick(args[0] ?? "")
        : callFunction(name, args, step, { justfile: path, invocation: call.invocation }),
  };
  const env: Record<string, string> = {};
  for (const [name, { isExported }] of file.variables) {
    const value = await context.variable(name);
    if (isExported || isSet(file, "export")) env[name] = value;
  }
  return { file, step: step.with({ env }), context };
}

const interpolate = (text: string, context: Context): Promise<string> =>
  replaceInTurn(text, /\{\{\{\{|\{\{(.{0,2000}?\}?)\}\}/gs, async ([, code]) =>
    code === undefined ? "{{" : new Parser(code.trim()).expression()(context),
  );

async function runLines({ file }: Module, recipe: Recipe, step: Step, context: Context, args: string[]): Promise<void> {
  const [first] = recipe.lines;
  if (first && (first.text.startsWith("#!") || recipe.attributes.has("script"))) {
    const interpreter = recipe.attributes.get("script");
    const text = await interpolate(recipe.lines.map((line) => line.text).join("\n"), context);
    return runBody(step.with({ via: first.place }), interpreter ? `#!${interpreter}\n${text}` : text, args);
  }
  const shell =
    (step.situation.platform === "win32" && file.settings.get("windows-shell")) || (file.settings.get("shell") ?? "sh");
  let pending = "";
  for (const { text, place } of recipe.lines) {
    pending += pending === "" ? text.replace(/^[@-]{1,2}/, "") : text.trimStart();
    if (pending.endsWith("\\")) {
      pending = pending.slice(0, -1);
      continue;
    }
    const command = await interpolate(pending, context);
    const inLine = step.with({ via: place });
    if (/pwsh|powershell|cmd|python/.test(shell)) await inLine.run([shell, /cmd/.test(shell) ? "/c" : "-c", command]);
    else await runShell(inLine, command, args);
    pending = "";
  }
}

async function runRecipe(module: Module, recipe: Recipe, args: readonly string[], call: Call): Promise<void> {
  const key = JSON.stringify([module.file.path, recipe.name, args]);
  const task = call.done.has(key) ? undefined : startTask(module.step, `just ${recipe.name}`, args);
  if (!task) return;
  call.done.add(key);
  const bound = new Map<string, string>();
  const context: Context = {
    ...module.context,
    variable: async (name) => bound.get(name) ?? module.context.variable(name),
  };
  const env: Record<string, string> = {};
  for (const [index, { name, isVariadic, isExported, fallback }] of recipe.parameters.entries()) {
    const given = args.slice(index, isVariadic ? undefined : index + 1);
    const value = given.length > 0 ? given.join(" ") : ((await fallback?.(context)) ?? "");
    bound.set(name, value);
    if (isExported || isSet(module.file, "export")) env[name] = value;
  }
  const runAll = async (dependencies: readonly Dependency[]): Promise<void> => {
    for (const { path, args: expressions } of call.skipsDependencies ? [] : dependencies) {
      await runWords({ ...module, step: task }, [...path, ...(await evaluateAll(expressions, context))], call);
    }
  };
  await runAll(recipe.before);
  const folder = recipe.attributes.has("no-cd") ? call.invocation : recipe.attributes.get("working-directory");
  const positional = [...args, ...[...bound.values()].slice(args.length).filter(Boolean)];
  await runLines(module, recipe, enter(task, folder).with({ env }), context, positional);
  await runAll(recipe.after);
}

/** Runs the recipe that the words start with, and gives the words that it did not take. */
async function runWords(module: Module, words: readonly string[], call: Call): Promise<readonly string[]> {
  const { recipes, aliases, modules } = module.file;
  const [word, ...others] = words;
  const [name, ...rest] = word === undefined ? [] : [...(aliases.get(word) ?? word.split("::")), ...others];
  const inner = name === undefined ? undefined : modules.get(name);
  if (inner !== undefined)
    return runWords(await openModule(module.step.with({ nested: true }), inner, call), rest, call);
  const all = [...recipes.values()].filter(({ path }) => path === module.file.path);
  const recipe =
    name === undefined ? (all.find(({ attributes }) => attributes.has("default")) ?? all[0]) : recipes.get(name);
  if (!recipe) return [];
  const count = recipe.parameters.some(({ isVariadic }) => isVariadic) ? rest.length : recipe.parameters.length;
  await runRecipe(module, recipe, rest.slice(0, count), call);
  return rest.slice(count);
}

export const just: Program = async (args, outer) => {
  // `--set name value` is `name=value`.
  const spelled = args.flatMap((arg, at) => {
    if (args[at - 1] === "--set" || args[at - 2] === "--set") return [];
    return arg === "--set" ? `--set=${args[at + 1]}=${args[at + 2]}` : arg;
  });
  const options = parseOptions(spelled, { valued: VALUED, stopAtOperand: true });
  if (options.has(...ONLY_SHOWS)) return;
  const start = options.operands.findIndex((word) => !/^[\w-]+=/.test(word));
  const overrides = splitAssignments([
    ...options.values("set"),
    ...options.operands.slice(0, start < 0 ? undefined : start),
  ]).assigned;
  const [first = "", ...others] = start < 0 ? [] : options.operands.slice(start);
  // `just docs/build` is `build` in the justfile of `docs`.
  const slash = first.lastIndexOf("/") + 1;
  const step = enter(outer, first.slice(0, slash) || undefined);
  if (!canLookUp(step, first)) return;
  const named = options.value("f", "justfile");
  const path = named === undefined ? findUp(step, JUSTFILE_NAMES) : step.resolve(named);
  if (options.has("c", "command")) return step.run(options.operands);
  if (path === undefined) return;
  const call = { invocation: outer.cwd, overrides, skipsDependencies: options.has("no-deps"), done: new Set<string>() };
  const module = await openModule(step, path, call, options.value("d", "working-directory"));
  let words: readonly string[] = [first.slice(slash) || [], others].flat();
  do words = await runWords(module, words, call);
  while (words.length > 0);
};
