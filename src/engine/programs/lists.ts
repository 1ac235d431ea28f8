// Programs that list files, and those that run a command on a list.
import { join } from "../paths.ts";
import type { Program, Programs, Step } from "../step.ts";
import { concat, derive, EMPTY, isKnown, UNKNOWN, type Stream, type Traits } from "../text.ts";
import { asLines, linesOf, readOperand } from "./file-io.ts";
import { isTextNeeded } from "./filters.ts";
import { named, namesIn } from "./names.ts";
import { parseOptions } from "./options.ts";
import { shellQuote } from "./printf.ts";

const SWEPT: Traits = { swept: true };
/** Given one at a time or all at once, these do the same, and all at once is weighed in one go. */
const TAKES_MANY = /(?:^|\/)(?:rm|unlink|shred|truncate|chmod|chown|cat|grep|sed|wc|ls)$/;

const marked = (args: readonly string[], traits: Traits, step: Step): Step =>
  step.with({ traits: new Map(args.map((arg) => [arg, traits])) });

export const withSwept = (args: readonly string[], step: Step): Step => marked(args, SWEPT, step);

/** Runs a command for each item, which takes the place of the marker. */
export async function runOnEach(
  argv: readonly string[],
  marker: string,
  items: readonly string[],
  step: Step,
  traits = SWEPT,
): Promise<Stream> {
  const slots = argv.filter((arg) => arg.includes(marker));
  if (slots.length === 1 && slots[0] === marker && TAKES_MANY.test(argv[0] ?? "")) {
    return marked(items, traits, step).run(argv.flatMap((arg) => (arg === marker ? items : arg)));
  }
  const outputs: Stream[] = [];
  for (const item of step.takeTurns(items.length) ? items : [UNKNOWN]) {
    const fill = (arg: string): string => arg.replaceAll(marker, () => item);
    // A name that is pasted into a script is swept there too.
    const inner = marked([item, ...slots.map(fill), ...(isKnown(item) ? [] : [UNKNOWN])], traits, step);
    outputs.push(await inner.run(argv.map(fill)));
  }
  return concat(outputs);
}

const wordsOf = (text: string): string[] =>
  Array.from(text.matchAll(/"([^"\n]*)"|'([^'\n]*)'|\S+/g), ([word, double, single]) => double ?? single ?? word);

/** A list that cannot be read was not spelled out by the agent. */
const traitsOf = (input: Stream): Traits => (isKnown(input.text) ? input : derive("", [input, SWEPT]));

const xargs: Program = (args, step) => {
  const options = parseOptions(args, {
    valued: namesIn("I J n L P s d E a max-args max-procs delimiter arg-file"),
    attached: ["i", "l", "e"],
    stopAtOperand: true,
  });
  const input = readOperand(options.value("a", "arg-file") ?? "-", step);
  const marker =
    options.value("I", "J") ?? (options.has("i", "replace") ? options.value("i", "replace") || "{}" : undefined);
  const byLine = marker !== undefined || options.has("0", "null", "d", "delimiter");
  const items = byLine ? linesOf(input) : wordsOf(input.text);
  const argv = options.operands.length > 0 ? options.operands : ["echo"];
  const inner = step.with({ stdin: EMPTY });
  if (items.length === 0) return EMPTY;
  if (marker !== undefined) return runOnEach(argv, marker, items, inner, traitsOf(input));
  if (options.value("n", "L", "max-args") === "1")
    return runOnEach([...argv, "\n"], "\n", items, inner, traitsOf(input));
  return marked(items, traitsOf(input), inner).run([...argv, ...items]);
};

const parallel: Program = async (args, step) => {
  const { operands } = parseOptions(args, { valued: namesIn("j n N P I jobs"), stopAtOperand: true });
  const split = operands.indexOf(":::");
  const command = operands.slice(0, split < 0 ? undefined : split).join(" ");
  const items = split < 0 ? linesOf(step.stdin) : operands.slice(split + 1);
  const template = command === "" || command.includes("{}") ? command : `${command} {}`;
  const lines = items.map((item) => (template === "" ? item : template.replaceAll("{}", () => shellQuote(item))));
  return marked(items, split < 0 ? traitsOf(step.stdin) : {}, step).script({ text: asLines(lines) }, "bash");
};

const ls: Program = (args, step) => {
  const options = parseOptions(args, { valued: ["I", "w", "ignore"] });
  if (options.has("l", "R", "g", "o", "s", "i") || !isTextNeeded(step) || step.remote !== undefined) {
    return { text: `${UNKNOWN}\n`, swept: true };
  }
  const names = (options.operands.length > 0 ? options.operands : ["."]).flatMap((operand) => {
    const path = step.files.real(step.resolve(operand));
    const type = step.files.type(path);
    if (type !== "folder" || options.has("d")) return type || !isKnown(path) ? [operand] : [];
    const entries = step.files.list(path).filter(({ name }) => name[0] !== "." || options.has("a", "A"));
    return entries.map(({ name }) => name).sort();
  });
  return { text: asLines(names), swept: true };
};

/** `fd` is judged as the `find` that takes in at least as much. */
const fd: Program = (args, step) => {
  const at = args.findIndex((arg) => /^(?:-[xX]|--exec(?:-batch)?)$/.test(arg));
  const options = parseOptions(at < 0 ? args : args.slice(0, at), {
    valued: namesIn("e t d E extension type exclude max-depth"),
  });
  const [pattern = "", ...starts] = options.operands;
  const literal = /^\^?([\w-]+)\$?$/.exec(pattern)?.[1];
  const tests = [
    ...(options.has("g", "glob") ? ["-name", pattern] : literal === undefined ? [] : ["-iname", `*${literal}*`]),
    ...options
      .values("e", "extension")
      .slice(0, 1)
      .flatMap((extension) => ["-name", `*.${extension}`]),
    ...options
      .values("t", "type")
      .slice(0, 1)
      .flatMap((type) => ["-type", type.charAt(0)]),
    ...(options.has("H", "u", "hidden") ? [] : ["!", "-path", join("*", ".*")]),
  ];
  const command = args.slice(at + 1).filter((arg) => arg !== ";");
  const action = at < 0 ? [] : ["-exec", ...command, ...(command.some((arg) => arg.includes("{}")) ? [] : ["{}"]), ";"];
  return step.run(["find", ...starts, "-mindepth", "1", ...tests, ...action]);
};

export const listPrograms: Programs = { ...named("xargs gxargs", xargs), ...named("fd fdfind", fd), parallel, ls };
