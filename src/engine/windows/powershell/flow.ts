// Cmdlets that pass values along, change the folder, or run other code.
import { asPath, folderPart, joinPaths, namePart } from "../../languages/library/files.ts";
import { kept, results, visit } from "../../languages/library/lists.ts";
import * as disk from "../../languages/model/disk.ts";
import { named } from "../../programs/names.ts";
import type { Call } from "../../languages/model/language.ts";
import { DOWNLOAD, send } from "../../languages/model/outside.ts";
import { ANYTHING, flatten, joinText, known, list, madeFrom, NOTHING, scalar } from "../../languages/model/values.ts";
import { symbol, text, toText, typed, type Value } from "../../languages/model/values.ts";
import { isKnown, UNKNOWN } from "../../text.ts";
import { splitCommandLine } from "../command-line.ts";
import { launch } from "../launch.ts";
import { enter, someOf, withSlashes } from "../paths.ts";
import { type Bound, cmdlet, type Cmdlet, type Cmdlets, collapse, linesIn, stringOf } from "./binding.ts";

const inputOf = (bound: Bound): Value[] => flatten([bound.get("inputobject") ?? bound.input ?? NOTHING]);

const propertyOf = (call: Call, item: Value, name: Value): Value =>
  call.member(item, text(toText(name).text.toLowerCase()));

export const withItem = async (call: Call, block: Value, item: Value): Promise<Value> =>
  collapse(await call.invoke(block, [], { preset: { _: item } }));

const forEach = cmdlet("process | parallel membername begin end throttlelimit inputobject", async (bound, call) => {
  const action = bound.get("process", "parallel", "membername") ?? NOTHING;
  const apply = async (item: Value): Promise<Value> => {
    if (action.kind === "closure") return withItem(call, action, item);
    const isDelete = known(action)?.toLowerCase() === "delete";
    return isDelete ? call.invoke(symbol("Path#delete"), [item, ...bound.rest]) : propertyOf(call, item, action);
  };
  const output = results(await visit(call, inputOf(bound), apply));
  for (const block of [bound.get("begin"), bound.get("end"), ...bound.rest]) {
    if (block?.kind === "closure") await withItem(call, block, ANYTHING);
  }
  return output;
});

const where = cmdlet("filterscript value | property inputobject | eq ne not", async (bound, call) => {
  const subject = bound.get("filterscript", "property") ?? NOTHING;
  const operator = [...bound.values.keys()].find((name) => !["filterscript", "value", "property"].includes(name));
  const test = async (item: Value): Promise<Value> => {
    if (subject.kind === "closure") return withItem(call, subject, item);
    const property = propertyOf(call, item, subject);
    return operator ? call.invoke(symbol(`-${operator}`), [property, bound.get("value") ?? NOTHING]) : property;
  };
  return kept(
    await visit(
      call,
      inputOf(bound).map((item) => (item.kind === "text" ? someOf(item) : item)),
      test,
    ),
  );
});

const select = cmdlet("property | expandproperty first last skip index excludeproperty inputobject", (bound, call) => {
  const name = bound.get("expandproperty");
  return list(inputOf(bound).map((item) => (name ? propertyOf(call, item, name) : item)));
});

const location = (remembers: boolean): Cmdlet =>
  cmdlet("path | literalpath stackname", (bound, call) => {
    const { process } = call;
    if (remembers) process.folders.push(process.cwd);
    const path =
      bound.text("path", "literalpath") ?? (bound.input && stringOf(bound.input)) ?? text(remembers ? "." : "~");
    const arrived = enter(process, path.text === "-" ? text(UNKNOWN) : disk.expandTilde(process, path));
    if (!arrived) call.setVariable("?", scalar(false));
    const stops = known(bound.get("erroraction") ?? call.variable("erroractionpreference"))?.toLowerCase() === "stop";
    if (!arrived && stops) call.exit();
  });

const web = cmdlet(
  "uri | outfile infile body form method headers contenttype timeoutsec | usebasicparsing",
  (bound, { process }) => {
    const [upload, saved] = [bound.text("infile"), bound.text("outfile")];
    const form = bound.get("form");
    const attached =
      form?.kind === "fields"
        ? flatten([...form.fields.values()])
            .map(toText)
            .filter((one) => one.type === "Path")
        : [];
    const files = [...attached, ...(upload ? [upload] : [])].map((path) =>
      disk.read(process, disk.expandTilde(process, path)),
    );
    send(process, bound.get("uri"), [
      ...files,
      ...[bound.get("uri"), bound.get("body"), form, bound.input].flatMap((part) => part ?? []),
    ]);
    if (!saved) return DOWNLOAD;
    disk.write(process, disk.expandTilde(process, saved), DOWNLOAD);
    return process.close();
  },
);

const startProcess = cmdlet(
  "filepath argumentlist | args workingdirectory verb windowstyle | wait nonewwindow passthru",
  async (bound, { process }) => {
    const line = stringOf(bound.get("argumentlist", "args"));
    const folder = bound.text("workingdirectory");
    const words = splitCommandLine(line.text).map((word) => text(word, isKnown(word) ? {} : line));
    await launch(process, [stringOf(bound.get("filepath")), ...words], { cwd: folder && disk.locate(process, folder) });
  },
);

const invokeCommand = cmdlet(
  "scriptblock | computername hostname session vmname containerid argumentlist credential",
  async (bound, call) => {
    const block = [bound.get("scriptblock"), ...bound.rest].find((one) => one?.kind === "closure") ?? NOTHING;
    const machine =
      bound.text("computername", "hostname", "session", "vmname", "containerid") ??
      (block === bound.get("scriptblock") ? undefined : bound.text("scriptblock"));
    const run = (): Promise<Value> => call.invoke(block, flatten([bound.get("argumentlist") ?? NOTHING]));
    return machine ? call.process.elsewhere(machine.text, run) : run();
  },
);

const invokeExpression = cmdlet("command", (bound, call) => {
  const code = linesIn(bound.get("command") ?? bound.input);
  // Wherever a download stands in the text, it is run.
  if (code.origin && !isKnown(code.text)) call.process.step.admit(text(UNKNOWN, code));
  return call.evaluate(code);
});

const show = cmdlet("object | foregroundcolor backgroundcolor separator message", (bound, { process }) =>
  process.step.print(linesIn(list([bound.get("object", "message") ?? bound.input ?? NOTHING, ...bound.rest]))),
);

export const FLOW: Cmdlets = {
  "foreach-object": forEach,
  "where-object": where,
  "select-object": select,
  "set-location": location(false),
  "push-location": location(true),
  "start-process": startProcess,
  ...named("invoke-webrequest invoke-restmethod", web),
  ...named("invoke-command start-job start-threadjob measure-command", invokeCommand),
  ...named("write-host write-warning write-error out-host", show),
  ...named(
    "sort-object get-unique format-table format-list format-wide",
    cmdlet("", (bound) => bound.input),
  ),
  ...named(
    "convertto-json convertfrom-json convertfrom-stringdata convertto-csv",
    cmdlet("inputobject | depth", (bound) => madeFrom(inputOf(bound))),
  ),
  ...named(
    "out-null write-verbose write-debug",
    cmdlet("", () => undefined),
  ),
  ...named(
    "measure-object get-date get-filehash",
    cmdlet("", () => ANYTHING),
  ),
  "out-string": cmdlet("", (bound) => linesIn(bound.input)),
  "write-output": cmdlet("inputobject", (bound) => list([...inputOf(bound), ...bound.rest])),
  "invoke-expression": invokeExpression,
  "get-location": cmdlet("", (_bound, { process }) => asPath(text(process.cwd))),
  "pop-location": cmdlet("", (_bound, { process }) => void (process.cwd = process.folders.pop() ?? process.cwd)),
  "new-temporaryfile": cmdlet("", (_bound, { process }) => asPath(disk.makeTemporary(process, "file"))),
  "new-guid": cmdlet("", (_bound, { process }) => text(process.temporaryName())),
  "new-object": cmdlet("typename argumentlist | comobject property", (bound, call) =>
    call.invoke(
      symbol(`${bound.text("typename")?.text.toLowerCase()}.new`),
      flatten([bound.get("argumentlist") ?? NOTHING]),
    ),
  ),
  "get-command": cmdlet("name", (bound) => typed("Path", stringOf(bound.get("name")))),
  "set-variable": cmdlet("name value | scope option", (bound, call) =>
    call.setVariable(bound.text("name")?.text.toLowerCase() ?? "", bound.get("value") ?? NOTHING),
  ),
  ...named(
    "set-alias new-alias",
    cmdlet("name value | scope option", (bound, call) =>
      call.setVariable(`alias:${bound.text("name")?.text.toLowerCase()}`, bound.get("value") ?? NOTHING),
    ),
  ),
  "join-path": cmdlet("path childpath | additionalchildpath | resolve", (bound) => {
    const children = [bound.get("childpath"), bound.get("additionalchildpath"), ...bound.rest].flatMap(
      (part) => part ?? [],
    );
    const parents = disk.pathsIn(bound.get("path") ?? bound.input ?? NOTHING);
    return list(parents.map((parent) => joinPaths([withSlashes(parent), joinText(flatten(children), "/")], false)));
  }),
  "split-path": cmdlet("path | literalpath | parent leaf", (bound) => {
    const path = withSlashes(stringOf(bound.get("path", "literalpath") ?? bound.input));
    return bound.has("leaf") ? namePart(path) : folderPart(path);
  }),
};
