import { argumentsOf, asPath } from "../../languages/library/files.ts";
import * as disk from "../../languages/model/disk.ts";
import { named } from "../../programs/names.ts";
import { argument, type Language, type Native, textAt } from "../../languages/model/language.ts";
import { follow } from "../../languages/model/run.ts";
import { ANYTHING, flatten, list, NOTHING, scalar, text, typed } from "../../languages/model/values.ts";
import { join } from "../../paths.ts";
import type { Interpreter } from "../../step.ts";
import { OPAQUE } from "../../text.ts";
import { splitCommandLine } from "../command-line.ts";
import { exactPath, windowsVariable } from "../paths.ts";
import { linesIn, parameter } from "./binding.ts";
import { callFunction, command, source } from "./commands.ts";
import { DOTNET_CALLS, DOTNET_GETTERS } from "./dotnet.ts";
import { POWERSHELL_OPERATORS } from "./operators.ts";
import { parsePowerShell } from "./syntax.ts";

const redirect: Native = (call) => {
  const { process } = call;
  const takesOutput = /^[1*]?$/.test(textAt(call, 3).text);
  const path = disk.expandTilde(process, textAt(call, 1));
  if (!/^(?:nul|\/dev\/null)?$/i.test(path.text)) {
    const content = takesOutput ? linesIn(call.args[0]) : OPAQUE;
    disk.write(process, exactPath(process, path), content, textAt(call, 2).text === ">" ? "replace" : "append");
    process.close();
  }
  return takesOutput ? NOTHING : argument(call, 0);
};

const splat: Native = ({ args: [value = NOTHING] }) =>
  list(
    value.kind === "fields"
      ? [...value.fields].flatMap(([name, field]) => [parameter(`-${name}:`), field])
      : flatten([value]),
  );

/** Calls a script's own parameters with the words of its command line. */
const main: Native = (call) => {
  const code = argument(call, 0);
  const args = argumentsOf(call.process).flatMap((word) => {
    const [, name, value] = /^(-[a-z]\w*)(?::(.*))?$/is.exec(word.text) ?? [];
    if (name === undefined) return [word];
    if (value === undefined) return [parameter(name)];
    return [parameter(`${name}:`), /^\$?false$/i.test(value) ? scalar(false) : text(value)];
  });
  return code.kind === "closure" ? callFunction(call, code, args) : NOTHING;
};

const powershell: Language = {
  parse: parsePowerShell,
  enumerates: true,
  canonical: (name) => name.replace(/^system\./, ""),
  environment: (process, name) => text(windowsVariable(process, name) ?? ""),
  globals: (process) => ({ args: list(argumentsOf(process)), input: typed("File", process.start.stdin) }),
  unbound: (name) => (Object.hasOwn(powershell.getters, name) ? undefined : NOTHING),
  calls: {
    ...POWERSHELL_OPERATORS,
    ...DOTNET_CALLS,
    command,
    source,
    redirect,
    splat,
    main,
    verbatim: (call) =>
      list(
        splitCommandLine(
          textAt(call, 0).text.replace(
            /%(\w+)%/g,
            (whole, name: string) => windowsVariable(call.process, name) ?? whole,
          ),
        ).map((word) => text(word)),
      ),
    show: ({ process, args: [output] }) => process.print(linesIn(output)),
  },
  getters: {
    ...DOTNET_GETTERS,
    ...named(
      "? _ lastexitcode matches error host pid iswindows islinux ismacos psversiontable pscmdlet psboundparameters executioncontext pshome",
      () => ANYTHING,
    ),
    true: () => scalar(true),
    false: () => scalar(false),
    home: (process) => text(disk.homeOf(process)),
    pwd: ({ cwd }) => asPath(text(cwd)),
    profile: (process) => text(join(disk.homeOf(process), "Documents/PowerShell/Microsoft.PowerShell_profile.ps1")),
    psscriptroot: (process) => (process.file === undefined ? text("") : disk.scriptFolder(process)),
    pscommandpath: disk.scriptPath,
    "env:": () => typed("Environment", OPAQUE),
  },
};

export const interpretPowerShell: Interpreter = (code, step, options) => follow(powershell, code, step, options);
