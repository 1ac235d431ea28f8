// The command lines of Python, Node, Ruby and Perl.
import { join, nameOf } from "../paths.ts";
import { readOperand } from "../programs/file-io.ts";
import { type Options, parseOptions } from "../programs/options.ts";
import type { Program, Programs, Step } from "../step.ts";
import { derive, OPAQUE, type Stream, UNKNOWN } from "../text.ts";
import { JAVASCRIPT, PERL, PYTHON, readCode, type Reader, RUBY } from "./readers.ts";

const inline = (parts: readonly string[], step: Step): Stream =>
  derive(
    parts.join("\n"),
    parts.map((part) => step.traits(part)),
  );

/** The first operand is the script; without one it comes from standard input. */
function runScript(reader: Reader, [file = "-", ...args]: readonly string[], step: Step): Promise<Stream> {
  if (file === "-" || file === "/dev/stdin")
    return readCode(reader, step.stdin, step.with({ stdin: OPAQUE }), { args });
  return readCode(reader, readOperand(file, step), step, { args, file });
}

/** Tries the names that the runtime would, so that `node scripts/clean` finds scripts/clean.js. */
function completed([file, ...args]: readonly string[], endings: readonly string[], step: Step): string[] {
  if (file === undefined) return [];
  const isFile = (name: string): boolean => step.files.type(step.files.real(step.resolve(name))) === "file";
  return [["", ...endings].map((ending) => file + ending).find(isFile) ?? file, ...args];
}

/** Python's own options end with the code or the module. */
function pythonOptions(args: readonly string[]): Options {
  const spec = { valued: ["c", "m", "W", "X", "check-hash-based-pycs"], stopAtOperand: true };
  const at = args.findIndex((arg) => /^-[a-zA-Z]*?[cm]/.test(arg) && !/^-[WX]/.test(arg));
  if (at < 0) return parseOptions(args, spec);
  const end = at + (/^-[^cm]*[cm]$/.test(args[at] ?? "") ? 2 : 1);
  const own = parseOptions(args.slice(0, end), spec);
  return { ...own, operands: [...own.operands, ...args.slice(end)] };
}

const python: Program = (args, step) => {
  const options = pythonOptions(args);
  const { operands } = options;
  const [code, module] = [options.value("c"), options.value("m")];
  if (options.has("V", "version", "h", "help")) return undefined;
  if (code !== undefined) return readCode(PYTHON, inline([code], step), step, { args: operands });
  if (module === undefined) return runScript(PYTHON, completed(operands, ["/__main__.py"], step), step);
  const path = module.replaceAll(".", "/");
  const local = [`${path}.py`, join(path, "__main__.py")].find((name) => step.files.type(step.resolve(name)));
  if (local) return runScript(PYTHON, [local, ...operands], step);
  if (module === "json.tool")
    return derive(UNKNOWN, [readOperand(operands.find((one) => one[0] !== "-") ?? "-", step)]);
  return step.run([module, ...operands]);
};

const NODE_VALUED = [
  "e",
  "eval",
  "r",
  "require",
  "import",
  "loader",
  "experimental-loader",
  "input-type",
  "run",
].concat(["env-file", "env-file-if-exists", "C", "conditions", "title", "watch-path", "tsconfig", "P", "project", "O"]);

const node: Program = (args, step, name) => {
  const options = parseOptions(name === "tsx" && args[0] === "watch" ? args.slice(1) : args, {
    valued: NODE_VALUED,
    flags: ["watch"],
    stopAtOperand: true,
  });
  const { operands } = options;
  const task = options.value("run");
  if (task !== undefined) return step.run(["npm", "run", "--ignore-scripts", task, "--", ...operands]);
  if (options.has("v", "version", "h", "help", "c", "check", "test")) return undefined;
  const prints = options.has("p", "print");
  const code = options.value("e", "eval", "print") ?? (prints ? operands[0] : undefined);
  if (code !== undefined) {
    const shown = prints ? `console.log(eval(${JSON.stringify(code).replaceAll("\\u0000", UNKNOWN)}))` : code;
    const source = derive(JAVASCRIPT.signs.test(code) ? shown : code, [step.traits(code)]);
    return readCode(JAVASCRIPT, source, step, { args: operands.slice(code === operands[0] ? 1 : 0) });
  }
  const [file = "", ...rest] = operands;
  // An installed tool is known by its name, not by its source.
  if (/(?:^|[\\/])node_modules[\\/]/.test(file)) {
    const tool = /node_modules[\\/](?:\.bin[\\/])?(?:@[^\\/]+[\\/])?([^\\/]+)/.exec(file)?.[1];
    return step.run([tool ?? nameOf(file), ...rest]);
  }
  return runScript(JAVASCRIPT, completed(operands, [".js", ".ts", "/index.js"], step), step);
};

/** Perl and Ruby share `-e`, and the switches that make a filter or an editor of the code. */
const lineTool =
  (reader: Reader, spec: { valued: string[]; attached: string[] }, loop: (code: string) => string): Program =>
  async (args, step) => {
    const options = parseOptions(args, { ...spec, stopAtOperand: true });
    const { operands } = options;
    if (options.has("c", "h", "v", "version")) return undefined;
    const parts = options.values(
      ...spec.valued.filter((name) => /^e$/i.test(name) && (reader === PERL || name === "e")),
    );
    if (parts.length === 0) return runScript(reader, operands, step);
    const code = inline([...options.values("M", "r").map((module) => `# ${module}`), ...parts], step);
    if (!options.has("n", "p")) return readCode(reader, code, step, { args: operands });
    const looped = reader.signs.test(code.text) ? { ...code, text: loop(code.text) } : code;
    await readCode(reader, looped, step.with({ captured: true }), { args: operands });
    const inputs = operands.map((file) => readOperand(file, step));
    if (!options.has("i")) return derive(UNKNOWN, inputs.length > 0 ? inputs : [step.stdin]);
    for (const [at, file] of operands.entries()) {
      const content = derive(UNKNOWN, inputs.slice(at, at + 1));
      step.emit({ kind: "write", path: step.resolve(file), mode: "edit", content, swept: step.traits(file).swept });
    }
    return undefined;
  };

export const languagePrograms: Programs = {
  python,
  pythonw: python,
  pypy: python,
  py: python,
  node,
  nodejs: node,
  tsx: node,
  "ts-node": node,
  zx: node,
  ruby: lineTool(
    RUBY,
    { valued: ["e", "r", "I", "C", "E"], attached: ["i", "F", "x", "W"] },
    (code) => `STDIN.each_line { |line| $_ = line\n${code}\n}`,
  ),
  perl: lineTool(
    PERL,
    { valued: ["e", "E", "I"], attached: ["i", "M", "m", "F", "x", "C", "d", "D", "V"] },
    (code) => `while (<>) {\n${code}\n}`,
  ),
};
