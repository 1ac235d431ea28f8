// Tools that set up a folder, and on request empty it first.
import { join } from "../paths.ts";
import type { Program, Programs, Step } from "../step.ts";
import { isKnown, UNKNOWN } from "../text.ts";
import { named, namesIn } from "./names.ts";
import { asksForHelp, parseOptions } from "./options.ts";

function empty(folder: string, step: Step, spared?: string): void {
  const path = step.files.real(step.resolve(folder));
  const names = isKnown(path) ? step.files.list(path).map(({ name }) => name) : [UNKNOWN];
  const paths = names.filter((name) => name !== spared).map((name) => join(path, name));
  if (paths.length > 0) step.emit({ kind: "delete", paths, recursive: true, swept: true });
}

export const venv: Program = (args, step) => {
  const options = parseOptions(args, { valued: namesIn("p python prompt"), flags: ["clear"] });
  if (!options.has("clear") || asksForHelp(options)) return;
  for (const folder of options.operands) empty(folder, step);
};

const createVite: Program = (args, step) => {
  const options = parseOptions(args, { valued: ["t", "template"] });
  const [folder = "vite-project"] = options.operands;
  if (options.has("overwrite") && !asksForHelp(options)) empty(folder, step, ".git");
};

export const scaffoldPrograms: Programs = { ...named("venv virtualenv", venv), "create-vite": createVite };
