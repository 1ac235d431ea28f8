import * as files from "../library/files.ts";
import { COMMON } from "../library/index.ts";
import { append, mapping } from "../library/lists.ts";
import { sizeOf } from "../library/operators.ts";
import { derived, lines, parseJson } from "../library/strings.ts";
import * as disk from "../model/disk.ts";
import { named, namedUnder } from "../../programs/names.ts";
import { argument, callbackOf, type Language, mayBeOn, type Native, textAt } from "../model/language.ts";
import { childOptions, decode, DOWNLOAD, request, shell, spawnOrShell, unpack } from "../model/outside.ts";
import { ANYTHING, list, NOTHING, scalar, text, typeOf } from "../model/values.ts";
import { parseRuby } from "./syntax.ts";

const { asPath, ofPath } = files;

/** With a block, the call hands it the result. */
const yielding =
  (native: Native): Native =>
  async (call) => {
    const result = (await native({ ...call, args: call.args.filter((arg) => arg.kind !== "closure") })) ?? NOTHING;
    const block = callbackOf(call);
    if (!block) return result;
    return result.kind === "list" ? mapping({ ...call, args: [result, block] }) : call.invoke(block, [result]);
  };

const unlessNoop =
  (native: Native): Native =>
  (call) =>
    mayBeOn(call, "noop") ? undefined : native(call);

const run =
  (prints: boolean): Native =>
  async (call) => {
    const words = call.args.filter((arg) => arg.kind !== "fields" && arg.kind !== "closure");
    const output = await spawnOrShell(call.process, words, childOptions(call, "chdir"));
    return prints ? call.process.print(output) : output;
  };

const open: Native = (call) =>
  /^https?:/.test(textAt(call, 0).text)
    ? DOWNLOAD
    : files.openFile(call.process, textAt(call, 0), textAt(call, 1, "mode").text);

const changeFolder: Native = async (call) => {
  const { cwd } = call.process;
  const block = callbackOf(call);
  await files.changeFolder(call);
  if (!block) return;
  await call.invoke(block, []);
  call.process.cwd = cwd;
};

const expandPath: Native = (call) => {
  const path = disk.expandTilde(call.process, textAt(call, 0));
  return files.absolutePath({ ...call, args: [argument(call, 1), path] });
};

const index: Native = (call) => {
  const [object = NOTHING, key = NOTHING] = call.args;
  if (object.kind === "symbol" && object.name === "Dir") return files.globbing({ ...call, args: call.args.slice(1) });
  return call.member(object, key);
};

const readLines: Native = (call) => lines({ ...call, args: [disk.read(call.process, textAt(call, 0))] });
const write: Native = (call) =>
  files.writing(textAt(call, 9, "mode").text.startsWith("a") ? "append" : "replace")(call);
const pathJoin: Native = ({ args }) => asPath(files.joinPaths(args));

export const ruby: Language = {
  parse: parseRuby,
  // Rake and `include FileUtils` offer these without the module's name.
  canonical: (name) => name.replace(/^(?:FileUtils|Kernel|Process)\./, "").replace(/^IO\.(?!popen)/, "File."),
  calls: {
    ...COMMON,
    ...named(
      "rm_rf rm_r rmtree remove_dir remove_entry remove_entry_secure Path#rmtree",
      unlessNoop(files.removing(true)),
    ),
    ...named("rm rm_f remove remove_file safe_unlink Path#delete Path#unlink", unlessNoop(files.removing(false))),
    ...namedUnder<Native>("File.", "delete unlink", ({ process, args }) =>
      disk.remove(process, disk.pathsIn(...args), false),
    ),
    ...named("mv move", unlessNoop(files.transferring("move", true))),
    ...named("cp copy cp_r copy_file install", unlessNoop(files.transferring("copy", true))),
    ...named("File.rename Path#rename", files.transferring("move")),
    ...named("File.write File.binwrite Path#write", write),
    ...named("File.read File.binread Path#read", files.readFile),
    ...named("File.readlines File.foreach Path#readlines", yielding(readLines)),
    ...named("open File.open File URI.open Path#open", yielding(open)),
    ...named("mkdir_p mkdir makedirs Dir.mkdir Path#mkpath", files.makeFolder),
    ...named("Dir.chdir cd chdir", changeFolder),
    ...namedUnder("Dir.", "children entries each_child foreach", yielding(files.listNames)),
    ...named("File.exist? Dir.exist? Path#exist?", files.testing()),
    ...named("File.file? Path#file?", files.testing("file")),
    ...named("File.directory? Path#directory?", files.testing("folder")),
    ...named("Pathname Path#join", pathJoin),
    ...named("system exec spawn sh", run(true)),
    ...named("IO.popen Open3.capture2 Open3.capture2e Open3.capture3 Open3.popen3", yielding(run(false))),
    ...named("puts p pp $stdout.puts STDOUT.puts warn", files.printing("\n")),
    ...named("exit exit! abort", files.exit),
    ...named<Native>("eval instance_eval", (call) => call.evaluate(textAt(call, 0))),
    ...namedUnder("Net.HTTP.", "get get_response post post_form", request),
    ...namedUnder<Native>("Base64.", "decode64 strict_decode64", ({ args }) => decode(args[0], "base64")),
    ...named("#to_json #to_h #inspect URI URI.parse YAML.load Base64.encode64 JSON.generate", derived),
    ...namedUnder<Native>("#", "length size", ({ args }) => sizeOf(args[0])),
    "Zlib.Inflate.inflate": unpack,
    "JSON.parse": parseJson,
    "File.truncate": files.truncate,
    "File.join": ({ args }) => files.joinPaths(args, false),
    "File.expand_path": expandPath,
    "File.realpath": files.realPath,
    "File.dirname": ofPath(files.folderPart),
    "File.basename": ofPath(files.namePart),
    "File.extname": ofPath(files.extensionPart),
    "Dir.glob": yielding(files.globbing),
    "Dir.home": files.homeFolder,
    "Dir.pwd": files.currentFolder,
    "Dir.tmpdir": files.tempFolder,
    "Dir.mktmpdir": yielding(({ process }) => disk.makeTemporary(process, "folder")),
    "Path#children": (call) => list(files.pathsUnder(textAt(call, 0), disk.namesIn(call.process, textAt(call, 0)))),
    "Path#expand_path": async (call) => asPath((await expandPath(call)) ?? ANYTHING),
    "Path#parent": ({ args }) => asPath(files.folderPart(args[0])),
    "`": (call) => shell(call.process, textAt(call, 0)),
    "[]": index,
    "/": pathJoin,
    "<<": (call) =>
      typeOf(argument(call, 0)) === "Sink"
        ? files.writeTo(call.process, call.args[0], call.args.slice(1))
        : append(call),
    "symbol#method": (call) => call.member(argument(call, 0), argument(call, 1)),
    "#last": (call) => call.member(argument(call, 0), scalar(-1)),
    print: files.printing(""),
  },
  getters: {
    ...named("__FILE__ $0 $PROGRAM_NAME", disk.scriptPath),
    ...named("STDIN $stdin", files.STANDARD_INPUT),
    __dir__: disk.scriptFolder,
    ENV: files.ENVIRONMENT,
    ARGV: (process) => list(files.argumentsOf(process)),
    "File.SEPARATOR": () => text("/"),
  },
};
