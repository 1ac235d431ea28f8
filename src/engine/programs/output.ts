// Programs that print their arguments, or pass a stream on to files.
import { posix } from "node:path";
import { nameOf } from "../paths.ts";
import type { Program, Programs, Step } from "../step.ts";
import { derive, EMPTY, isKnown, OPAQUE, UNKNOWN, type Stream } from "../text.ts";
import { asLines, readInputs, readOperand, writeOperand } from "./file-io.ts";
import { named } from "./names.ts";
import { parseOptions } from "./options.ts";
import { formatText, unescapeText } from "./printf.ts";

export const fromArguments = (text: string, args: readonly string[], step: Step): Stream =>
  derive(
    text,
    args.map((arg) => step.traits(arg)),
  );

const echo: Program = (args, step) => {
  const start = args.findIndex((arg) => !/^-[neE]+$/.test(arg));
  const flags = args.slice(0, start < 0 ? undefined : start).join("");
  const text = start < 0 ? "" : args.slice(start).join(" ");
  return fromArguments(
    (flags.includes("e") ? unescapeText(text) : text) + (flags.includes("n") ? "" : "\n"),
    args,
    step,
  );
};

const cat: Program = (args, step) => readInputs(parseOptions(args).operands, step, step.captured);

const tee: Program = (args, step) => {
  const options = parseOptions(args, { flags: ["append"] });
  for (const file of options.operands)
    writeOperand(file, step.stdin, step, options.has("a", "append") ? "append" : "replace");
  return step.stdin;
};

const dd: Program = (args, step) => {
  const setting = (name: string): string | undefined =>
    args.findLast((arg) => arg.startsWith(`${name}=`))?.slice(name.length + 1);
  const input = readOperand(setting("if") ?? "-", step);
  const content = setting("count") === undefined ? input : { ...input, text: UNKNOWN };
  const output = setting("of");
  if (output === undefined) return content;
  writeOperand(output, content, step, setting("oflag")?.includes("append") ? "append" : "replace");
  return EMPTY;
};

const eachPath =
  (change: (path: string, step: Step) => string): Program =>
  (args, step) => {
    const { operands } = parseOptions(args);
    return fromArguments(asLines(operands.map((operand) => change(operand, step))), operands, step);
  };

const basename: Program = (args, step) => {
  const [path = "", suffix] = parseOptions(args).operands;
  return fromArguments(`${posix.basename(path, suffix)}\n`, args, step);
};

const printenv: Program = (args, step) => {
  const { operands } = parseOptions(args);
  if (operands.length === 0) return { ...OPAQUE, environment: true };
  return { text: asLines(operands.map((name) => step.variable(name) ?? UNKNOWN)) };
};

export const outputPrograms: Programs = {
  echo,
  printf: (args, step) => fromArguments(formatText(args), args, step),
  cat,
  ...named("tee sponge", tee),
  ...named("dd dcfldd", dd),
  dirname: eachPath((path) => (isKnown(nameOf(path)) ? posix.dirname(path) : UNKNOWN)),
  ...named(
    "realpath readlink",
    eachPath((path, step) => step.files.real(step.resolve(path))),
  ),
  basename,
  printenv,
  whoami: (_, step) => ({ text: `${step.variable("USER") ?? UNKNOWN}\n` }),
};
