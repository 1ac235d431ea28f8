import { UNKNOWN } from "../../text.ts";
import * as files from "../library/files.ts";
import { COMMON } from "../library/index.ts";
import { extend, kept, keys, results, values, visit } from "../library/lists.ts";
import { format } from "../library/operators.ts";
import { derived, joinItems, lines, split } from "../library/strings.ts";
import * as disk from "../model/disk.ts";
import { named } from "../../programs/names.ts";
import { argument, given, type Language, type Native, option, textAt } from "../model/language.ts";
import { decode, request, shell, spawnOrShell, unpack } from "../model/outside.ts";
import { ANYTHING, flatten, isNothing, joinText, list, NOTHING, text, toText, typed } from "../model/values.ts";
import { parsePerl } from "./syntax.ts";

const removing =
  (recursive: boolean): Native =>
  ({ process, args }) =>
    disk.remove(process, disk.pathsIn(...args.filter((arg) => arg.kind === "text" || arg.kind === "list")), recursive);

/** Takes the mode apart from the path, or in front of it. */
const open: Native = async (call) => {
  const { process } = call;
  const spec = joinText(call.args.slice(0, 1));
  const [, mode = "", rest = ""] = /^\s*(\+?[<>]{0,2}|\|-?|-\|)(?::\S+)?\s*(?![-|])(.*)$/s.exec(spec.text) ?? [];
  const target = call.args.length > 1 ? call.args.slice(1) : [text(rest.replace(/\|\s*$/, ""), spec)];
  if (mode.includes("|") || rest.trimEnd().endsWith("|")) return typed("File", await spawnOrShell(process, target));
  return files.openFile(process, joinText(target), mode);
};

const iterating =
  (finish: typeof results): Native =>
  async (call) => {
    const [block = NOTHING, ...items] = call.args;
    return finish(await visit(call, flatten(items), (item) => call.invoke(block, [item])));
  };

/** File::Find. Whole paths stand in for its change of folder. */
const find: Native = async (call) => {
  const block = option(call, "wanted") ?? argument(call, 0);
  const roots = disk.pathsIn(...call.args.slice(1));
  const paths = roots.flatMap((root) => files.pathsUnder(root, disk.namesBelow(call.process, root)));
  await visit(call, paths, (path) => call.invoke(block, [], { preset: { $_: path, "$File::Find::name": path } }));
};

const print =
  (end: string): Native =>
  ({ process, args, named: options }) =>
    files.writeTo(process, options.get("to"), [joinText(flatten(args))], end);

const shift: Native = (call) => {
  const from = call.args[0] ?? call.variable("@_") ?? call.variable("@ARGV");
  return from?.kind === "list" ? (from.items.shift() ?? NOTHING) : ANYTHING;
};

const glob: Native = (call) => {
  const patterns = textAt(call, 0).text.split(/\s+/);
  return files.globbing({
    ...call,
    args: [list(patterns.map((one) => disk.expandTilde(call.process, { text: one })))],
  });
};

const readLines: Native = (call) => {
  const handle = argument(call, 0);
  if (handle.kind !== "symbol" || handle.name !== "ARGV") return lines(call);
  const inputs = files.argumentsOf(call.process).map((path) => disk.read(call.process, path));
  return lines({ ...call, args: [inputs.length > 0 ? joinText(inputs) : files.STANDARD_INPUT(call.process, NOTHING)] });
};

export const perl: Language = {
  parse: parsePerl,
  canonical: (name) => name.replace(/^(?:\w+::)+(?=[a-z])/, "").replace(/^File::Spec\./, ""),
  globals: (process) => ({ "@ARGV": list(files.argumentsOf(process)) }),
  unbound: (name) => (/^[$@]/.test(name) && name !== "$0" ? ANYTHING : undefined),
  calls: {
    ...COMMON,
    ...named("rmtree remove_tree Path#remove_tree", removing(true)),
    ...named("unlink Path#remove", removing(false)),
    ...named("move mv", files.transferring("move", true)),
    ...named("copy cp", files.transferring("copy", true)),
    ...named("mkdir make_path mkpath", files.makeFolder),
    ...named("write_file Path#spew Path#spew_utf8", files.writing("replace")),
    ...named("read_file Path#slurp Path#slurp_utf8", files.readFile),
    ...named("cwd getcwd", files.currentFolder),
    ...named<Native>("catfile catdir", ({ args }) => files.joinPaths(args, false)),
    ...named<Native>("system exec", async ({ process, args }) =>
      process.print(await spawnOrShell(process, flatten(args))),
    ),
    ...named("find finddepth", find),
    ...named("print printf", print("")),
    ...named("exit die", files.exit),
    ...named("get getstore #post", request),
    ...named("pack uncompress", unpack),
    ...named("lc uc encode_base64 encode_json decode_json", derived),
    ...named<Native>("sort reverse readdir", ({ args }) => list(flatten(args.filter((arg) => arg.kind !== "closure")))),
    "-e": files.testing(),
    "-f": files.testing("file"),
    "-d": files.testing("folder"),
    say: print("\n"),
    open,
    opendir: files.listNames,
    close: ({ process }) => process.close(),
    readline: readLines,
    readpipe: (call) => shell(call.process, textAt(call, 0)),
    rename: files.transferring("move"),
    truncate: files.truncate,
    chdir: files.changeFolder,
    abs_path: files.realPath,
    dirname: files.ofPath(files.folderPart),
    basename: files.ofPath(files.namePart),
    tempdir: ({ process }) => disk.makeTemporary(process, "folder"),
    path: (call) => files.asPath(disk.expandTilde(call.process, files.joinPaths(call.args))),
    glob,
    eval: (call) => call.evaluate(joinText(flatten(call.args))),
    decode_base64: ({ args }) => decode(args[0], "base64"),
    defined: ({ args: [value = NOTHING] }) => (isNothing(value) ? NOTHING : text(UNKNOWN)),
    map: iterating((turns) => list(flatten([results(turns)]))),
    grep: iterating(kept),
    join: ({ args: [separator, ...items] }) => joinItems(list(flatten(items)), separator),
    split: given(split, ({ args: [by = NOTHING, subject = ANYTHING] }) => [subject, text(toText(by).text)]),
    sprintf: format,
    push: extend,
    shift,
    keys,
    values,
  },
  getters: { "%ENV": files.ENVIRONMENT, STDIN: files.STANDARD_INPUT, $0: disk.scriptPath, __FILE__: disk.scriptPath },
};
