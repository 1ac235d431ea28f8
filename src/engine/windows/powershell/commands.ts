// Finds what a command's name stands for: a function, a cmdlet, a script or a program.
import * as disk from "../../languages/model/disk.ts";
import { lookUp } from "../../languages/model/form.ts";
import type { Call, Native } from "../../languages/model/language.ts";
import { ANYTHING, type Closure, known, linesOf, list, NOTHING, text } from "../../languages/model/values.ts";
import { toText, truthOf, typeOf, type Value } from "../../languages/model/values.ts";
import { launch } from "../launch.ts";
import { bind, type Cmdlets, collapse, linesIn, wordsOf } from "./binding.ts";
import { FLOW } from "./flow.ts";
import { ITEMS } from "./items.ts";

const CMDLETS: Cmdlets = { ...ITEMS, ...FLOW };

const ALIASES = new Map(
  Object.entries({
    "remove-item": "rm ri del erase rd rmdir",
    "get-childitem": "gci ls dir",
    "move-item": "mv mi move",
    "copy-item": "cp cpi copy",
    "rename-item": "ren rni",
    "new-item": "ni",
    mkdir: "md",
    "get-item": "gi",
    "get-content": "gc cat type",
    "set-content": "sc",
    "add-content": "ac",
    "clear-content": "clc",
    "tee-object": "tee",
    "select-string": "sls",
    "resolve-path": "rvpa",
    "foreach-object": "% foreach",
    "where-object": "? where",
    "select-object": "select",
    "sort-object": "sort",
    "measure-object": "measure",
    "format-table": "ft",
    "format-list": "fl",
    "set-location": "cd sl chdir",
    "push-location": "pushd",
    "pop-location": "popd",
    "get-location": "pwd gl",
    "write-output": "echo write",
    "invoke-expression": "iex",
    "invoke-command": "icm",
    "invoke-webrequest": "iwr curl wget",
    "invoke-restmethod": "irm",
    "start-process": "start saps",
    "start-job": "sajb",
    "get-command": "gcm",
    "set-alias": "sal",
    "set-variable": "set sv",
  }).flatMap(([name, aliases]) => aliases.split(" ").map((alias) => [alias, name] as const)),
);

/** These are aliases in Windows PowerShell and programs in PowerShell 7, so the arguments have to tell. */
function isProgram(name: string, args: readonly Value[]): boolean {
  const words = args.map((arg) => toText(arg).text);
  if (name === "sc") return /^(?:delete|stop|start|query|config|create)$/i.test(words[0] ?? "");
  return (
    (name === "curl" || name === "wget") && !words.some((word) => /^-(?:uri|outf|useb|meth|body|infile)/i.test(word))
  );
}

export async function callFunction(call: Call, code: Closure, args: readonly Value[]): Promise<Value> {
  const declared = code.node.parameters.filter(({ rest }) => !rest);
  const names = (flag: boolean): string[] =>
    declared.flatMap((one) => (one.target.kind === "name" && Boolean(one.flag) === flag ? [one.target.name] : []));
  const valued = names(false);
  const input = call.named.get("input");
  const bound = bind(args, { valued, positions: valued.length, switches: names(true) });
  if (truthOf(bound.get("whatif") ?? NOTHING) && !names(true).includes("whatif")) return NOTHING;
  return collapse(await call.invoke(code, bound.rest, { named: bound.values, preset: input && { input, _: input } }));
}

async function runProgram(call: Call, program: Value, args: readonly Value[]): Promise<Value> {
  const input = call.named.get("input");
  const words = wordsOf([program, ...args]);
  const isDryRun =
    /^\w+-\w+$/.test(toText(program).text) && words.some((word) => /^-whatif(?::true)?$/i.test(word.text));
  if (isDryRun) return NOTHING;
  const output = await launch(call.process, words, { stdin: input && linesIn(input) });
  return collapse(list(linesOf(output)));
}

export const command: Native = async (call) => {
  const [target = NOTHING, ...args] = call.args;
  call.setVariable("?", ANYTHING);
  if (target.kind === "closure") return callFunction(call, target, args);
  if (typeOf(target) === "Code") return call.evaluate(toText(target));
  const written = toText(target)
    .text.toLowerCase()
    .replace(/^microsoft\.powershell\.\w+\\/, "");
  const spelled = known(call.variable(`alias:${written}`))?.toLowerCase() ?? written;
  const name = isProgram(spelled, args) ? spelled : (ALIASES.get(spelled) ?? spelled);
  const own = call.variable(`function:${name}`);
  if (own?.kind === "closure") return callFunction(call, own, args);
  if (name === "cd.." || name === "cd\\") return command({ ...call, args: [text("cd"), text(name.slice(2))] });
  const model = lookUp(CMDLETS, name);
  if (!model) return runProgram(call, spelled === written ? target : text(spelled), args);
  const bound = bind(args, model.signature, call.named.get("input"));
  if (Object.hasOwn(ITEMS, name)) {
    if (
      truthOf(
        bound.get("whatif") ?? (/^(?:get|test)-/.test(name) ? NOTHING : call.variable("whatifpreference")) ?? NOTHING,
      )
    )
      return NOTHING;
    call.process.emit({ kind: "command", program: name, args: wordsOf(args).map((word) => word.text) });
  }
  return (await model.run(bound, call)) ?? NOTHING;
};

/** `. file` runs it among the caller's variables and functions. */
export const source: Native = (call) => {
  const [target = NOTHING, ...args] = call.args;
  const isLibrary = args.length === 0 && /\.ps1$/i.test(known(target) ?? "");
  return isLibrary
    ? call.evaluate(disk.read(call.process, disk.expandTilde(call.process, toText(target))))
    : command(call);
};
