// Programs that print what they read, changed in some way. What matters most is whose text reaches the output.
import type { Program, Programs, Step } from "../step.ts";
import { isKnown, OPAQUE, UNKNOWN, type Stream } from "../text.ts";
import { asLines, linesOf, readInputs, writeOperand } from "./file-io.ts";
import { named, namesIn } from "./names.ts";
import { parseOptions, type Options } from "./options.ts";
import { unescapeText } from "./printf.ts";

interface Filter {
  readonly valued?: string;
  /** Operands before the files. */
  readonly skip?: number;
  /** Options that name a file to write instead. */
  readonly output?: string;
  /** The output, where it can be worked out. */
  readonly compute?: (input: Stream, options: Options) => string | undefined;
}

/** Whether the output's text is worth working out. */
export const isTextNeeded = (step: Step): boolean => step.captured && step.wantsDetail();

function filter({ valued = "", skip = 0, output = "", compute }: Filter = {}): Program {
  const spec = { valued: namesIn(`${valued} ${output}`) };
  return (args, step) => {
    const options = parseOptions(args, spec);
    const isNeeded = compute !== undefined && isTextNeeded(step);
    const input = readInputs(options.operands.slice(skip), step, isNeeded);
    const result = { ...input, text: (isNeeded ? compute(input, options) : undefined) ?? UNKNOWN };
    const file = options.value(...namesIn(output));
    return file === undefined ? result : writeOperand(file, result, step, "replace");
  };
}

/** The order of a search's results is not known, so any of them may be among those that are kept. */
const part =
  (take: (lines: string[], count: string) => string[]): Filter["compute"] =>
  (input, options) => {
    if (input.swept) return input.text;
    if (!isKnown(input.text) || options.has("c", "bytes")) return undefined;
    const digits = options.given.map(({ name }) => name).filter((name) => /^\d$/.test(name));
    return asLines(take(linesOf(input), options.value("n", "lines") ?? (digits.join("") || "10")));
  };

const cutFields = filter({
  valued: "d f c b delimiter fields characters bytes",
  compute(input, options) {
    const [, from = "", dash, to] = /^(\d+)(-)?(\d*)$/.exec(options.value("f", "fields") ?? "") ?? [];
    const delimiter = options.value("d", "delimiter") ?? "\t";
    if (from === "" || !isKnown(input.text)) return undefined;
    const end = dash ? Number(to) || undefined : Number(from);
    return asLines(
      linesOf(input).map((line) =>
        line
          .split(delimiter)
          .slice(Number(from) - 1, end)
          .join(delimiter),
      ),
    );
  },
});

/** `cut -d= -f1` lists the names in a file of settings, and none of the values. */
const cut: Program = (args, step, name) =>
  /^(?:-d ?= -f ?1|-f ?1 -d ?=)(?: |$)/.test(args.join(" ")) ? OPAQUE : cutFields(args, step, name);

const tr = filter({
  skip: 2,
  compute({ text }, options) {
    const [from = "", to = ""] = options.operands.map(unescapeText);
    if (from.length !== 1 || to.length > 1 || options.has("c", "s")) return undefined;
    return text.replaceAll(from, () => to);
  },
});

const decoded = (input: Stream, encoding?: BufferEncoding): Stream => {
  const text = encoding && isKnown(input.text) ? Buffer.from(input.text, encoding).toString() : UNKNOWN;
  return { ...input, text, origin: input.origin ?? "decoder" };
};

const base64: Program = (args, step, name) => {
  const options = parseOptions(args, { valued: ["w", "wrap", "b", "o"], flags: ["decode"] });
  const decodes = options.has("d", "D", "decode");
  const input = readInputs(options.operands, step, decodes);
  return decodes ? decoded(input, name === "base64" ? "base64" : undefined) : { ...input, text: UNKNOWN };
};

const xxd: Program = (args, step) => {
  const options = parseOptions(args, { valued: ["c", "l", "g"] });
  const input = readInputs(options.operands.slice(0, 1), step);
  if (!options.has("r")) return { ...input, text: UNKNOWN };
  return decoded({ ...input, text: input.text.replace(/\s/g, "") }, options.has("p") ? "hex" : undefined);
};

const openssl: Program = ([command = "", ...args], step) => {
  const values = (...names: string[]): string[] => args.filter((_, at) => names.includes(args[at - 1] ?? ""));
  const encodes = /^(?:base64|enc|aes-.*)$/.test(command);
  const showsKey =
    /^(?:rsa|ec|pkey|pkcs8)$/.test(command) &&
    !args.includes("-pubout") &&
    (args.includes("-text") || !args.includes("-noout"));
  const input = encodes || showsKey ? readInputs(values("-in"), step, encodes) : OPAQUE;
  const result = args.includes("-d")
    ? decoded(input, command === "base64" ? "base64" : undefined)
    : { ...input, text: UNKNOWN };
  for (const file of values("-out", "-keyout")) writeOperand(file, result, step, "replace");
  return args.includes("-out") ? undefined : result;
};

const jq: Program = (args, step, name) => {
  const words = args.filter(
    (_, at) => ![args[at], args[at - 1], args[at - 2]].some((arg) => /^--(?:arg|argjson)$/.test(arg ?? "")),
  );
  const options = parseOptions(words, { valued: ["indent", "o", "p"] });
  const [query = "", ...files] = options.operands.slice(/^e(?:val)?$/.test(options.operands[0] ?? "") ? 1 : 0);
  if (name === "yq" && options.has("i", "inplace"))
    return files.forEach((file) => writeOperand(file, OPAQUE, step, "edit"));
  return /(?:^|\|)\s*(?:keys|length|type)\b[^|,]*$/.test(query)
    ? OPAQUE
    : { ...readInputs(files, step), text: UNKNOWN };
};

export const filterPrograms: Programs = {
  head: filter({ valued: "n c lines bytes", compute: part((lines, count) => lines.slice(0, Number(count))) }),
  tail: filter({
    valued: "n c lines bytes",
    compute: part((lines, count) => lines.slice(count[0] === "+" ? Number(count) - 1 : -Number(count))),
  }),
  sort: filter({ valued: "k t S T key", output: "o output", compute: (input) => asLines(linesOf(input).sort()) }),
  uniq: filter({ valued: "f s w", compute: ({ text }, options) => (options.has("c") ? undefined : text) }),
  tac: filter({ compute: (input) => asLines(linesOf(input).reverse()) }),
  rev: filter({ compute: (input) => asLines(linesOf(input).map((line) => Array.from(line).reverse().join(""))) }),
  ...named("less more most bat batcat nl od hexdump strings fold fmt column expand paste pr comm join", filter()),
  ...named("diff sdiff colordiff", (args: readonly string[], step: Step, name: string) =>
    parseOptions(args).has("q", "brief") ? undefined : filter({ valued: "U C x" })(args, step, name),
  ),
  iconv: filter({ valued: "f t", output: "o output" }),
  envsubst: filter({ skip: 1 }),
  ...named("base64 base32 basenc", base64),
  ...named("zcat bzcat xzcat", (args: readonly string[], step: Step) =>
    decoded(readInputs(parseOptions(args).operands, step)),
  ),
  ...named("jq yq", jq),
  cut,
  tr,
  xxd,
  openssl,
};
