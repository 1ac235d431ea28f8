import { nameOf } from "../../paths.ts";
import { parseOptions, type Options } from "../../programs/options.ts";
import type { Program, Step } from "../../step.ts";
import { findIn } from "../documents.ts";
import { canLookUp, enter, splitAssignments, startTask } from "../task.ts";
import { valueOf } from "./expand.ts";
import { Makefile } from "./makefile.ts";
import { readMakefile, readText } from "./read.ts";
import type { Run } from "./recipe.ts";
import { wordsOf } from "./text.ts";
import { Updater } from "./update.ts";

const DRY = ["n", "just-print", "dry-run", "recon", "t", "touch", "q", "question"];
const SPEC = {
  valued: ["C", "directory", "f", "file", "makefile", "I", "include-dir", "E", "eval", "o", "old-file", "W", "what-if"],
  flags: [...DRY, "always-make", "environment-overrides", "help", "version", "debug", "jobs", "ignore-errors", "trace"],
  attached: ["j", "l", "O"],
};
/** What MAKEFLAGS hands to a make that a recipe starts, as a JSON list of arguments. No shell can spell this name. */
const HANDED_DOWN = "make arguments";

async function read(step: Step, options: Options, reading: number): Promise<Makefile> {
  const makefile = new Makefile(step, reading, readText);
  const { assigned, rest } = splitAssignments(options.operands);
  const builtIn = { CURDIR: step.cwd, MAKECMDGOALS: rest.join(" "), MAKELEVEL: step.variable("MAKELEVEL") ?? "0" };
  for (const [name, value] of Object.entries(builtIn))
    makefile.variables.set(name, { value, simple: true, origin: "file" });
  for (const [name, value] of Object.entries(assigned)) makefile.variables.set(name, { value, origin: "command line" });
  makefile.includeFolders.push(...options.values("I", "include-dir"));
  for (const text of options.values("E", "eval")) await readText(text, makefile.scope);
  const named = options.values("f", "file", "makefile");
  const usual = findIn(step, step.cwd, ["GNUmakefile", "Makefile", "makefile"]);
  for (const name of named.length > 0 || !usual ? named : [nameOf(usual)]) await readMakefile(name, makefile.scope);
  return makefile;
}

export const make: Program = async (args, outer) => {
  const inherited = JSON.parse(outer.variable(HANDED_DOWN)?.replace(/^\0$/, "[]") ?? "[]") as string[];
  // `-j 8` takes its number as a word of its own.
  const own = args.filter((arg, at) => !(/^-[a-z]*[jl]$|^--jobs$/.test(args[at - 1] ?? "") && /^[\d.\0]+$/.test(arg)));
  const options = parseOptions([...inherited, ...own], SPEC);
  if (options.has("h", "help", "v", "version")) return;
  const { assigned, rest: goals } = splitAssignments(options.operands);
  const isDry = options.has(...DRY);
  const remakesAll = options.has("B", "always-make");
  const settings = Object.entries(assigned).map(([name, value]) => `${name}=${value}`);
  const handed = [...(isDry ? ["-n"] : []), ...(remakesAll ? ["-B"] : []), ...settings];

  const inFolder = options.values("C", "directory").reduce(enter, outer);
  const level = Number(outer.variable("MAKELEVEL") ?? 0) + 1;
  const task = startTask(inFolder, ["make", ...goals].join(" "), [
    ...handed,
    ...options.values("f", "file", "makefile"),
  ]);
  if (!task || !canLookUp(task)) return;
  canLookUp(task, ...goals);
  const step = task.with({ env: { [HANDED_DOWN]: JSON.stringify(handed) } });

  let followed = new Set<string>();
  for (let reading = 0, readings = 1; reading < readings; reading++) {
    const run: Run = { isDry, remakesAll, followed, following: new Set(followed) };
    await step.maybe(async () => {
      const makefile = await read(step, options, reading);
      const wanted = goals.length > 0 ? goals : wordsOf(await valueOf(".DEFAULT_GOAL", makefile.scope));
      makefile.exported.add("MAKELEVEL");
      makefile.variables.set("MAKELEVEL", { value: `${level}`, simple: true, origin: "file" });
      const updater = new Updater(makefile, run);
      for (const goal of wanted) await updater.update(goal.replace(/^\.\//, ""), makefile.scope);
      readings = Math.max(readings, makefile.readings);
    });
    followed = run.following;
  }
};
