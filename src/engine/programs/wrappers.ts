// Programs whose job is to run another.
import type { Program, Programs, Step } from "../step.ts";
import { OPAQUE, type Stream } from "../text.ts";
import { within, writeOperand } from "./file-io.ts";
import { named, namesIn, programName } from "./names.ts";
import { asksForHelp, parseOptions, type Options } from "./options.ts";
import { venv } from "./scaffolds.ts";
import { runLine } from "./scripts.ts";

interface Wrapper {
  /** Options that take a value. */
  readonly valued?: string;
  /** Operands of its own before the command. */
  readonly skip?: number;
  /** Options with which it runs nothing. */
  readonly inert?: string;
  /** Options that name the folder to run in. */
  readonly folder?: string;
  /** Options whose value is a command line. */
  readonly line?: string;
}

const ASSIGNMENT = /^([A-Za-z_]\w*)=(.*)$/s;
const listed = (list: string | undefined): string[] => (list === undefined ? [] : namesIn(list));

/** Runs the words, after any leading `NAME=value`. */
function runWords(words: readonly string[], step: Step): Promise<Stream> | undefined {
  const start = words.findIndex((word) => !ASSIGNMENT.test(word));
  if (start < 0) return undefined;
  const env = Object.fromEntries(words.slice(0, start).map((word) => ASSIGNMENT.exec(word)?.slice(1) ?? []));
  // `uv run tool.py` needs no interpreter named.
  const interpreter = words[start]?.endsWith(".py") ? ["python"] : [];
  return step.with({ env }).run([...interpreter, ...words.slice(start)]);
}

function wrapper({ valued, skip = 0, inert, folder, line }: Wrapper = {}): Program {
  const spec = { valued: [valued, folder, line].flatMap(listed), stopAtOperand: true };
  return (args, step) => {
    let options = parseOptions(args, spec);
    if (asksForHelp(options) || options.has(...listed(inert))) return undefined;
    const inner = within(options.value(...listed(folder)), step);
    const lineOf = (given: Options): string | undefined => given.value(...listed(line));
    if (skip > 0 && lineOf(options) === undefined) options = parseOptions(options.operands.slice(skip), spec);
    const code = lineOf(options);
    return code === undefined ? runWords(options.operands, inner) : runLine(code, inner);
  };
}

/** A tool that runs a command under some of its subcommands. */
function subcommands(wrappers: Programs, globals: Wrapper = {}): Program {
  return (args, step, name) => {
    const options = parseOptions(args, {
      valued: [globals.valued, globals.folder].flatMap(listed),
      stopAtOperand: true,
    });
    const [subcommand = "", ...rest] = options.operands;
    const inner = within(options.value(...listed(globals.folder)), step);
    return Object.hasOwn(wrappers, subcommand) ? wrappers[subcommand]?.(rest, inner, name) : undefined;
  };
}

const plain = wrapper();
const runEnv = wrapper({ valued: "u unset P", folder: "C chdir" });

const env: Program = (args, step, name) => {
  const split = args.flatMap((arg, at) => {
    if (arg === "-S" || arg === "-") return [];
    return args[at - 1] === "-S" ? namesIn(arg) : [arg];
  });
  return runEnv(split, step, name) ?? { ...OPAQUE, environment: true };
};

const runSudo = wrapper({ valued: "u g h p r t C T U R user group host prompt", inert: "l list v", folder: "D chdir" });

const sudo: Program = (args, step, name) => {
  const options = parseOptions(args, { valued: ["u", "g"], stopAtOperand: true });
  if (options.has("e", "edit")) return options.operands.forEach((file) => writeOperand(file, OPAQUE, step, "edit"));
  if (options.has("s", "i") && options.operands.length <= 1) {
    return options.operands[0] === undefined ? step.run(["sh"]) : runLine(options.operands[0], step);
  }
  return runSudo(args, step, name);
};

const su: Program = (args, step) => {
  const options = parseOptions(args, { valued: ["c", "command", "s", "shell", "u", "user", "g"] });
  const line = options.value("c", "command");
  if (line !== undefined) return runLine(line, step);
  return options.has("u", "user") ? runWords(options.operands, step) : step.run(["sh"]);
};

const watch: Program = (args, step) =>
  runLine(parseOptions(args, { valued: ["n", "interval"], stopAtOperand: true }).operands.join(" "), step);

const tmux: Program = (args, step) => {
  const [subcommand = "", ...rest] = parseOptions(args, { valued: ["L", "S", "f"], stopAtOperand: true }).operands;
  const { operands } = parseOptions(rest, { valued: namesIn("t s n c e x y F l"), stopAtOperand: true });
  if (/^send(?:-keys)?$/.test(subcommand)) {
    const keys = operands.map((key) => (/^(?:Enter|C-m)$/.test(key) ? "\n" : key));
    return step.maybe(() => runLine(keys.join(""), step));
  }
  return /^(?:new|split|run)/.test(subcommand) ? step.maybe(() => runLine(operands.join(" "), step)) : undefined;
};

/** `rtk` stands in front of most commands unchanged, and has a few words of its own. */
const rtk: Program = (args, step) => {
  const [first = "", ...rest] = parseOptions(args, { stopAtOperand: true }).operands;
  if (/^(?:proxy|err|test|summary|run)$/.test(first))
    return rest.length === 1 ? runLine(rest.join(""), step) : step.run(rest);
  return step.run([first === "read" ? "cat" : first, ...rest]);
};

const hyperfine: Program = async (args, step) => {
  const hooks = namesIn("p prepare s setup c cleanup C conclude");
  const options = parseOptions(args, { valued: [...hooks, ...namesIn("w warmup r runs n command-name S shell")] });
  for (const line of [...options.values(...hooks), ...options.operands]) await runLine(line, step);
};

/** `at` runs its input later. */
const runInputLater: Program = (_, step) => step.maybe(() => step.run(["sh"]));

/** A jar is known by its name: `bfg-1.14.0.jar` is `bfg`. */
const java: Program = (args, step) => {
  const [jar, ...rest] = args.includes("-jar") ? args.slice(args.indexOf("-jar") + 1) : [];
  return jar === undefined ? undefined : step.run([programName(jar).replace(/(?:-\d.*)?\.jar$/, ""), ...rest]);
};

const UV: Wrapper = {
  valued: "with with-requirements with-editable python p project package extra group env-file from index spec",
  folder: "directory",
};
const CONDA_RUN = wrapper({ valued: "n name p prefix", folder: "cwd" });

export const wrapperPrograms: Programs = {
  ...named("nohup setsid builtin busybox chronic unbuffer catchsegv noglob nocorrect winpty fakeroot gsudo", plain),
  ...named("timeout gtimeout", wrapper({ valued: "s k signal kill-after", skip: 1 })),
  ...named("su runuser", su),
  ...named("conda mamba micromamba", subcommands({ run: CONDA_RUN })),
  ...named("pipenv rye hatch pixi", subcommands({ run: wrapper({ valued: "e environment" }) })),
  ...named("bundle rbenv pyenv nodenv", subcommands({ exec: plain })),
  sudo,
  doas: wrapper({ valued: "u C" }),
  pkexec: wrapper({ valued: "user" }),
  env,
  command: wrapper({ inert: "v V" }),
  exec: wrapper({ valued: "a" }),
  time: wrapper({ valued: "f o format output" }),
  nice: wrapper({ valued: "n adjustment" }),
  ionice: wrapper({ valued: "c n class classdata", inert: "p" }),
  stdbuf: wrapper({ valued: "i o e" }),
  caffeinate: wrapper({ valued: "t w" }),
  nsenter: wrapper({ valued: "t S G target setuid setgid" }),
  unshare: plain,
  strace: wrapper({ valued: "e o p s u E" }),
  "xvfb-run": wrapper({ valued: "e f n p s w server-args" }),
  taskset: wrapper({ skip: 1, inert: "p" }),
  chrt: wrapper({ skip: 1, inert: "p" }),
  flock: wrapper({ valued: "w E timeout", skip: 1, line: "c command" }),
  script: wrapper({ skip: 1, line: "c command" }),
  "nix-shell": wrapper({ valued: "p", skip: 1, line: "run command" }),
  direnv: subcommands({ exec: wrapper({ skip: 1 }) }),
  poetry: subcommands({ run: plain }, { folder: "C directory" }),
  uv: subcommands({ venv, run: wrapper(UV), tool: subcommands({ run: wrapper(UV) }) }, UV),
  uvx: wrapper(UV),
  pipx: subcommands({ run: wrapper(UV) }),
  sshpass: wrapper({ valued: "p f d P" }),
  ...named("at batch", runInputLater),
  hyperfine,
  java,
  watch,
  tmux,
  rtk,
};
