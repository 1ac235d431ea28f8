import { absolute, join, nameOf, parentOf } from "../paths.ts";
import type { Program, Programs, Step } from "../step.ts";
import { isKnown, OPAQUE } from "../text.ts";
import { isRewrite } from "./file-io.ts";
import { asksForHelp, parseOptions, type Options, type OptionSpec } from "./options.ts";

const SPEC: OptionSpec = {
  valued: ["t", "S", "target-directory", "suffix"],
  flags: ["no-target-directory", "no-clobber", "backup", "recursive", "archive", "force", "symbolic", "help"],
};

interface Pair {
  readonly operand: string;
  readonly from: string;
  readonly to: string;
  readonly swept: boolean | undefined;
}

/** Each source with the name that it gets. */
function pairsOf(options: Options, step: Step, entersLink = true): Pair[] {
  const folder = options.value("t", "target-directory");
  const sources = folder === undefined ? options.operands.slice(0, -1) : options.operands;
  const last = folder ?? options.operands.at(-1);
  if (last === undefined || asksForHelp(options)) return [];
  const target = step.resolve(last);
  const isFolder = step.files.type(entersLink ? step.files.real(target) : target) === "folder";
  const goesInside =
    !options.has("T", "no-target-directory") &&
    (folder !== undefined || isFolder || sources.length > 1 || (last.endsWith("/") && !isFolderAt(sources[0], step)));
  return sources.map((operand) => ({
    operand,
    from: step.resolve(operand),
    to: goesInside ? absolute(step.files.real(target), nameOf(operand)) : target,
    swept: step.traits(operand).swept,
  }));
}

const isFolderAt = (operand: string | undefined, step: Step): boolean =>
  operand !== undefined && step.files.type(step.files.real(step.resolve(operand))) === "folder";

/** Whether a wildcard or a search picked the file that is overwritten. */
function isSweep({ from, to, swept }: Pair, options: Options, step: Step): boolean | undefined {
  if (step.files.touched().has(from)) return swept && !isRewrite(step.files.read(from) ?? OPAQUE, to, step);
  const last = options.operands.at(-1) ?? "";
  return swept ?? (step.traits(last).swept && step.resolve(last) === to);
}

async function transfer(kind: "copy" | "move", options: Options, step: Step): Promise<void> {
  const takesFolders = kind === "move" || options.has("r", "R", "a", "recursive", "archive");
  for (const pair of pairsOf(options, step)) {
    const { operand, from, to } = pair;
    const exists = step.files.type(to) !== undefined;
    if ((exists && options.has("n", "no-clobber")) || (!takesFolders && isFolderAt(operand, step))) continue;
    if (exists && options.has("b", "backup")) step.emit({ kind: "move", from: to, to: `${to}~` });
    const effect = { kind, from, to, swept: isSweep(pair, options, step) };
    // Without a folder to go to, a move fails and leaves its files for a later step to destroy.
    const mayFail = kind === "move" && isKnown(to) && !isFolderAt(parentOf(to), step);
    if (mayFail) await step.maybe(async () => step.emit(effect));
    else step.emit(effect);
  }
}

const install: Program = (args, step) => {
  const options = parseOptions(args, { ...SPEC, valued: [...(SPEC.valued ?? []), "m", "o", "g", "mode", "owner"] });
  return options.has("d", "directory") ? undefined : transfer("copy", options, step);
};

const ln: Program = (args, step) => {
  const given = parseOptions(args, SPEC);
  const options = given.operands.length === 1 && !given.has("t") ? parseOptions([...args, "."], SPEC) : given;
  for (const { operand, from, to, swept = false } of pairsOf(options, step, !options.has("n", "h", "no-dereference"))) {
    if (step.files.type(to) !== undefined) {
      if (!options.has("f", "force")) continue;
      step.emit({ kind: "delete", paths: [to], recursive: false, swept });
    }
    step.emit({ kind: "link", path: to, target: options.has("s", "symbolic") ? operand : from });
  }
};

const mkdir: Program = (args, step) => {
  for (const operand of parseOptions(args, { valued: ["m", "mode"] }).operands) {
    step.emit({ kind: "make-folder", path: step.resolve(operand) });
  }
};

const touch: Program = (args, step) => {
  for (const operand of parseOptions(args, { valued: ["d", "t", "r", "date", "reference"] }).operands) {
    const path = step.resolve(operand);
    if (!step.files.type(path)) step.emit({ kind: "write", path, mode: "append", content: { text: "" } });
  }
};

const mktemp: Program = (args, step) => {
  const options = parseOptions(args, { valued: ["p", "suffix"] });
  const [template] = options.operands;
  const temp = step.remote === undefined ? step.situation.places.temp[0] : undefined;
  const isInTemp = template === undefined || options.has("t", "tmpdir");
  const folder = options.value("p", "tmpdir") ?? (isInTemp ? (temp ?? "/tmp") : ".");
  const stem = absolute(step.resolve(folder), template ?? "tmp.XXXXXX");
  // Each file that is made counts up the name of the next.
  const path = join(parentOf(stem), `${nameOf(stem)}${step.files.touched().size}${options.value("suffix") ?? ""}`);
  if (options.has("d", "directory")) step.emit({ kind: "make-folder", path });
  else step.emit({ kind: "write", path, mode: "append", content: { text: "" } });
  return { text: `${path}\n` };
};

const changeMode: Program = (args, step) => {
  // `chmod -x` gives a mode, not options.
  const words = args.map((arg) => (/^-[rwxXst]+$/.test(arg) ? `a${arg}` : arg));
  const options = parseOptions(words, { flags: ["recursive", "help"], valued: ["reference"] });
  const recursive = options.has("R", "recursive");
  const operands = options.operands.slice(options.has("reference") ? 0 : 1);
  const paths = operands.map((operand) => step.resolve(operand));
  const swept = operands.some((operand) => step.traits(operand).swept);
  if (!asksForHelp(options)) step.emit({ kind: "permissions", paths, recursive, swept });
};

export const transferPrograms: Programs = {
  cp: (args, step) => transfer("copy", parseOptions(args, SPEC), step),
  mv: (args, step) => transfer("move", parseOptions(args, SPEC), step),
  install,
  ln,
  mkdir,
  touch,
  mktemp,
  chmod: changeMode,
  chown: changeMode,
  chgrp: changeMode,
};
