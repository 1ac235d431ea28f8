import { absolute } from "../paths.ts";
import { readOperand } from "../programs/file-io.ts";
import { parseOptions } from "../programs/options.ts";
import { formatText } from "../programs/printf.ts";
import { looksSecret } from "../protected/secrets.ts";
import type { Step } from "../step.ts";
import { derive, isKnown, OPAQUE, UNKNOWN, type Stream } from "../text.ts";
import { test } from "./conditions.ts";
import { ARGUMENTS, EITHER_WAY, FOLDER, SUCCESS, type Result, type Shell } from "./shell.ts";
import { evaluate } from "./subshell.ts";

/** Gives undefined to leave the call to the program of the same name. */
type Builtin = (args: readonly string[], shell: Shell, step: Step) => Result | undefined | Promise<Result>;

const STACK = "/stack";
const SET_LETTERS: Readonly<Record<string, string>> = { e: "errexit", f: "noglob" };

const streams = (args: readonly string[], step: Step): Stream[] => args.map((arg) => derive(arg, [step.traits(arg)]));

function changeFolder(target: string, shell: Shell, step: Step): Result {
  const before = shell.get(FOLDER);
  const logical = before[0]?.text ?? UNKNOWN;
  const climbs = target.includes("..") && isKnown(logical + target);
  const real = step.files.real(step.resolve(climbs ? absolute(logical, target) : target));
  const isAsSpelled = isKnown(logical + target) && step.situation.platform !== "win32";
  shell.set("OLDPWD", before.slice(0, 1));
  shell.set(FOLDER, [{ text: isAsSpelled ? absolute(logical, target) : real }, { text: real }]);
  return step.files.type(real) === "folder" ? SUCCESS : { folderIfFailed: [before] };
}

const cd: Builtin = (args, shell, step) => {
  const [target] = parseOptions(args).operands;
  const variable = target === undefined ? "HOME" : target === "-" ? "OLDPWD" : undefined;
  return changeFolder(variable ? (shell.get(variable)[0]?.text ?? UNKNOWN) : (target ?? ""), shell, step);
};

const read: Builtin = (args, shell) => {
  const options = parseOptions(args, { valued: ["a", "d", "n", "N", "p", "t", "u"] });
  // Analysis spells NUL-separated lists with line ends.
  const { line, ok } = shell.readLine(options.value("d") || "\n");
  const names = options.operands.length > 0 ? options.operands : ["REPLY"];
  const words = line.text.trim().split(/\s+/);
  const array = options.value("a");
  if (array !== undefined) {
    shell.set(
      array,
      words.map((text) => ({ ...line, text })),
    );
  }
  for (const [index, name] of names.entries()) {
    const own =
      names.length === 1 ? line.text : words.slice(index, index < names.length - 1 ? index + 1 : undefined).join(" ");
    shell.set(name, [{ ...line, text: names.length === 1 || isKnown(line.text) ? own : UNKNOWN }]);
  }
  return { ok };
};

const mapfile: Builtin = (args, shell) => {
  const { stream } = shell.input;
  const lines = stream.text.split("\n").filter(Boolean);
  shell.set(
    parseOptions(args, { valued: ["d", "n", "s", "u"] }).operands[0] ?? "MAPFILE",
    lines.map((text) => ({ ...stream, text })),
  );
  return SUCCESS;
};

const set: Builtin = (args, shell, step) => {
  if (args.length === 0) shell.write({ ...OPAQUE, environment: true });
  let at = 0;
  for (let flags; (flags = /^([-+])(\w+)$/.exec(args[at] ?? "")); at++) {
    for (const letter of flags[2] ?? "") {
      shell.setOption((letter === "o" ? args[++at] : SET_LETTERS[letter]) ?? letter, flags[1] === "-");
    }
  }
  if (at < args.length) shell.set(ARGUMENTS, streams(args.slice(args[at] === "--" ? at + 1 : at), step));
  return SUCCESS;
};

const source: Builtin = async ([file, ...args], shell, step) => {
  if (file === undefined) return EITHER_WAY;
  const path = step.resolve(file);
  const outer = { [ARGUMENTS]: shell.candidates(ARGUMENTS), BASH_SOURCE: shell.candidates("BASH_SOURCE") };
  if (args.length > 0) shell.set(ARGUMENTS, streams(args, step));
  shell.set("BASH_SOURCE", [{ text: path }]);
  const code = readOperand(file, step);
  const result = await shell.using({ step: step.with({ nested: true }) }, () =>
    evaluate(code, shell, step, step.show(path)),
  );
  // Printing a key that `.env` set is printing part of that file.
  for (const [line, name = ""] of code.text.matchAll(/^(?:export )?(\w+)=.*/gm)) {
    if (looksSecret(line))
      shell.set(
        name,
        shell.get(name).map((item) => derive(item.text, [item, code])),
      );
  }
  for (const [name, candidates] of Object.entries(outer)) shell.setCandidates(name, candidates);
  return result.jump === "exit" ? result : EITHER_WAY;
};

/** What these assign is not worked out, so it must not keep an older value. */
const forget = (names: readonly string[], shell: Shell): Result => {
  for (const name of names) shell.set(name, [OPAQUE]);
  return EITHER_WAY;
};

export const BUILTINS: ReadonlyMap<string, Builtin> = new Map(
  Object.entries<Builtin>({
    ":": () => SUCCESS,
    true: () => SUCCESS,
    false: () => ({ ok: false }),
    test: (args, _, step) => ({ ok: test(args, step) }),
    "[": (args, _, step) => ({ ok: test(args.slice(0, -1), step) }),
    exit: () => ({ jump: "exit" }),
    return: ([code]) => ({ jump: "return", ok: /^\d+$/.test(code ?? "") ? code === "0" : undefined }),
    break: () => ({ jump: "break" }),
    continue: () => ({ jump: "continue" }),
    cd,
    pushd(args, shell, step) {
      shell.set(STACK, [...shell.get(STACK), ...shell.get(FOLDER).slice(0, 1)]);
      return cd(args, shell, step);
    },
    popd(_, shell, step) {
      const stack = shell.get(STACK);
      shell.set(STACK, stack.slice(0, -1));
      return changeFolder(stack.at(-1)?.text ?? ".", shell, step);
    },
    pwd(args, shell) {
      shell.write({ text: `${args.includes("-P") ? shell.cwd : shell.get(FOLDER)[0]?.text}\n` });
      return SUCCESS;
    },
    shift([count = "1"], shell) {
      const value = shell.get(ARGUMENTS);
      const isCounted = /^\d+$/.test(count) && value.slice(0, Number(count)).every(({ text }) => isKnown(text));
      shell.set(ARGUMENTS, isCounted ? value.slice(Number(count)) : [derive(UNKNOWN, value)]);
      if (isCounted && value.length > 0) shell.progress++;
      return EITHER_WAY;
    },
    unset(args, shell) {
      const options = parseOptions(args);
      for (const name of options.operands) {
        if (options.has("f")) shell.functions.delete(name);
        else shell.set(name, []);
      }
      return SUCCESS;
    },
    shopt(args, shell) {
      const options = parseOptions(args);
      for (const name of options.operands) shell.setOption(name, options.has("s"));
      return SUCCESS;
    },
    trap(args, shell, step) {
      const [code, ...signals] = streams(args[0] === "--" ? args.slice(1) : args, step);
      if (code && code.text !== "-" && signals.length > 0) shell.traps.push(code);
      return SUCCESS;
    },
    eval: (args, shell, step) =>
      shell.using({ step: step.with({ nested: true }) }, () =>
        evaluate(derive(args.join(" "), streams(args, step)), shell, step),
      ),
    printf([flag, name = "", ...args], shell, step) {
      if (flag !== "-v") return undefined;
      shell.set(name, [derive(formatText(args), streams(args, step))]);
      return SUCCESS;
    },
    // Bash expands none in a script, but the agent's shell may be interactive or zsh.
    async alias(args, shell, step) {
      for (const [, name, body] of args.map((arg) => /^([\w.-]+)=(.*)$/s.exec(arg) ?? [])) {
        if (name !== undefined) await evaluate({ text: `${name}() { ${body} "$@"\n}` }, shell, step);
      }
      return SUCCESS;
    },
    getopts: ([, name = ""], shell) => forget([name, "OPTARG", "OPTIND"], shell),
    let: (args, shell) => forget(args.join(" ").match(/[A-Za-z_]\w*/g) ?? [], shell),
    read,
    mapfile,
    readarray: mapfile,
    set,
    source,
    ".": source,
  }),
);
