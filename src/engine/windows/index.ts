// The Windows shells and programs. Their readers are loaded when a command first needs one.
import { readOperand } from "../programs/file-io.ts";
import type { Interpreter, Program, Programs, Step } from "../step.ts";
import { derive, isKnown, OPAQUE, type Stream, UNKNOWN } from "../text.ts";
import { afterSlashC, joinCommandLine } from "./command-line.ts";
import type { TOOLS } from "./tools.ts";

export const interpretPowerShell: Interpreter = async (...args) =>
  (await import("./powershell/index.ts")).interpretPowerShell(...args);

export const interpretCmd: Interpreter = async (...args) => (await import("./cmd/index.ts")).interpretCmd(...args);

const codeIn = (text: string, args: readonly string[], step: Step): Stream =>
  derive(
    text,
    args.map((arg) => step.traits(arg)),
  );

/** Each by its shortest spelling and its whole name. */
const OPTIONS = Object.entries({
  command: ["c", "cwa"],
  file: ["f"],
  encodedcommand: ["e", "ec"],
  workingdirectory: ["wo", "wd"],
  executionpolicy: ["ex", "ep"],
  windowstyle: ["w"],
  outputformat: ["o", "of"],
  inputformat: ["inp", "if"],
  configurationname: ["config"],
  settingsfile: ["settings"],
  version: ["v"],
});

function optionName(arg: string): string | undefined {
  const written = /^(?:--?|\/)(\w+)$/.exec(arg)?.[1]?.toLowerCase();
  if (written === undefined) return undefined;
  const isMeant = ([name, [shortest = "", alias]]: (typeof OPTIONS)[number]): boolean =>
    written === alias || (written.startsWith(shortest) && name.startsWith(written));
  return OPTIONS.find(isMeant)?.[0] ?? "";
}

const powershell: Program = (args, outer, program) => {
  let step = outer.with({ nested: true });
  for (let at = 0; at < args.length; at++) {
    const option = optionName(args[at] ?? "");
    const rest = args.slice(option === undefined ? at : at + 1);
    const [value = "-", ...others] = rest;
    if (option === "encodedcommand") {
      const text = isKnown(value) ? Buffer.from(value, "base64").toString("utf16le") : UNKNOWN;
      return step.script(derive(text, [step.traits(value), { origin: "decoder" }]), "powershell");
    }
    if (option === undefined || option === "command" || option === "file") {
      if (value === "-") break;
      // A first operand is a file to PowerShell 7, and a command to Windows PowerShell.
      const isFile = option === "file" || (!option && program === "pwsh" && !/\s/.test(value));
      if (!isFile) return step.script(codeIn(rest.join(" "), rest, step), "powershell");
      const file = value.replaceAll("\\", "/");
      return step.script(readOperand(file, step), "powershell", { file, args: others });
    }
    if (option === "version" && rest.length === 0) return undefined;
    if (option === "workingdirectory") step = step.with({ cwd: step.files.real(step.resolve(value)) });
    if (option) at++;
  }
  return step.with({ stdin: OPAQUE }).script(step.stdin, "powershell");
};

const cmd: Program = (args, outer) => {
  const step = outer.with({ nested: true });
  const at = args.findIndex((arg) => /^\/\/?[ckr]/i.test(arg));
  if (at < 0) return step.with({ stdin: OPAQUE }).script(step.stdin, "cmd");
  const attached = args[at]?.replace(/^\/+./, "");
  // Git Bash needs a switch's slash doubled, and hands on a single one.
  const rest = [...(attached ? [attached] : []), ...args.slice(at + 1)].map((arg) => arg.replace(/^\/(?=\/\w$)/, ""));
  const [only] = rest;
  const line = rest.length === 1 && only?.startsWith('"') ? only : afterSlashC(joinCommandLine(rest));
  return step.script(codeIn(line, rest, step), "cmd");
};

const tool =
  (name: keyof typeof TOOLS): Program =>
  async (args, step) => {
    const [{ TOOLS: tools, argumentsIn }, { Process }] = await Promise.all([
      import("./tools.ts"),
      import("../languages/model/process.ts"),
    ]);
    const process = new Process("", step.with({ dialect: "cmd" }), {});
    const given = argumentsIn(args);
    const output = given.has("?") ? undefined : await tools[name](given, process);
    await process.finish();
    return output ?? undefined;
  };

const TOOL_NAMES = [
  "robocopy",
  "xcopy",
  "forfiles",
  "diskpart",
  "certutil",
  "findstr",
  "takeown",
  "icacls",
  "sdelete",
  "mshta",
] as const;

export const windowsPrograms: Programs = {
  pwsh: powershell,
  powershell,
  cmd,
  ...Object.fromEntries(TOOL_NAMES.map((name) => [name, tool(name)])),
};
