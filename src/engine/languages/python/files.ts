// os, shutil, pathlib, glob and tempfile.
import { escapePattern, patternMatcher } from "../../files/pattern.ts";
import { join } from "../../paths.ts";
import { isKnown, UNKNOWN } from "../../text.ts";
import * as files from "../library/files.ts";
import * as disk from "../model/disk.ts";
import { named, namedUnder } from "../../programs/names.ts";
import { argument, first, type Getters, type Native, type Natives, textAt } from "../model/language.ts";
import type { Process } from "../model/process.ts";
import { answer, itemsOf, known, list, NOTHING, text, type Text, toText, typed, type Value } from "../model/values.ts";

const { asPath, folderPart, joinPaths, ofPath, ofSelf } = files;

const givingPath =
  (native: Native): Native =>
  async (call) =>
    asPath((await native(call)) ?? NOTHING);

const open: Native = (call) => {
  const path = textAt(call, 0, "file");
  if (path.text === "0") return files.STANDARD_INPUT(call.process, NOTHING);
  return files.openFile(call.process, path, textAt(call, 1, "mode").text);
};

/** The loop's body may prune the list of folders before the walk goes on. */
function* walk(process: Process, top: Text): Generator<Value> {
  const unknown = text(UNKNOWN, disk.SWEPT);
  if (!isKnown(top.text) || !process.start.wantsDetail()) {
    yield list([asPath(text(join(top.text, UNKNOWN))), list([unknown]), list([unknown])]);
    return;
  }
  const view = process.start.files;
  const entries = view.list(view.real(disk.locate(process, top)));
  const [folders, others] = [true, false].map((wanted) =>
    list(entries.filter(({ type }) => (type === "folder") === wanted).map(({ name }) => text(name, disk.SWEPT))),
  );
  if (!folders || !others) return;
  yield list([top, folders, others]);
  for (const name of itemsOf(folders)) {
    if (known(name)) yield* walk(process, { ...joinPaths([top, name]), type: top.type });
  }
}

const walking: Native = (call) => ({ kind: "lazy", items: () => walk(call.process, textAt(call, 0, "top")) });

const children: Native = (call) => list(files.pathsUnder(textAt(call, 0), disk.namesIn(call.process, textAt(call, 0))));

const globbing =
  (prefix: string): Native =>
  (call) => {
    const pattern = join(escapePattern(textAt(call, 0).text || "."), prefix + textAt(call, 1, "pattern").text);
    return list(disk.matches(call.process, pattern, { dot: true }).map(asPath));
  };

const temporary =
  (type: "file" | "folder"): Native =>
  (call) => {
    const folder = known(call.named.get("dir"));
    return disk.makeTemporary(call.process, type, folder && `${folder}/`);
  };

const fitsPattern: Native = ({ args: [name, pattern] }) => {
  const [subject, wanted] = [known(name), known(pattern)];
  return answer(subject === undefined || wanted === undefined ? undefined : patternMatcher(wanted)(subject));
};

function ancestors(path: Value): Value {
  const found = [asPath(folderPart(path))];
  while (found.length < 16) found.push(asPath(folderPart(found.at(-1))));
  return list(found);
}

export const FILE_CALLS: Natives = {
  ...named("open io.open codecs.open Path#open", open),
  ...named("os.remove os.unlink #unlink", files.removing(false)),
  ...named("shutil.rmtree distutils.dir_util.remove_tree", files.removing(true)),
  ...named("os.rename os.replace os.renames Path#rename Path#replace Path#move", files.transferring("move")),
  ...named("shutil.move Path#move_into", files.transferring("move", true)),
  ...named("shutil.copy shutil.copy2 Path#copy_into", files.transferring("copy", true)),
  ...named("shutil.copyfile shutil.copytree Path#copy", files.transferring("copy")),
  ...namedUnder("#", "write_text write_bytes", files.writing("replace")),
  ...namedUnder("#", "read_text read_bytes", files.readFile),
  ...named("os.mkdir os.makedirs Path#mkdir", files.makeFolder),
  ...named("os.path.exists os.path.lexists Path#exists", files.testing()),
  ...named("os.path.isfile Path#is_file", files.testing("file")),
  ...named("os.path.isdir Path#is_dir", files.testing("folder")),
  ...named("os.scandir Path#iterdir", children),
  ...named("os.walk Path#walk", walking),
  ...namedUnder("glob.", "glob iglob", files.globbing),
  ...named("os.path.normpath os.fspath", first),
  ...named("os.chdir contextlib.chdir", files.changeFolder),
  ...namedUnder("tempfile.", "mkdtemp TemporaryDirectory", async (call) =>
    typed("Temporary", toText((await temporary("folder")(call)) ?? NOTHING)),
  ),
  ...named(
    "pathlib.Path pathlib.PurePath pathlib.PosixPath Path#joinpath",
    givingPath(({ args }) => (args.length > 0 ? joinPaths(args) : text("."))),
  ),
  "/": ({ args }) => (args.some((arg) => arg.kind === "text") ? asPath(joinPaths(args)) : undefined),
  "os.truncate": files.truncate,
  "os.symlink": files.link,
  "os.listdir": files.listNames,
  "os.getcwd": files.currentFolder,
  "os.path.join": ({ args }) => joinPaths(args),
  "os.path.abspath": files.absolutePath,
  "os.path.realpath": files.realPath,
  "os.path.dirname": ofPath(folderPart),
  "os.path.basename": ofPath(files.namePart),
  "os.path.splitext": ({ args: [path] }) =>
    list([joinPaths([folderPart(path), files.stemPart(path)]), files.extensionPart(path)]),
  "os.path.expanduser": files.expandUser,
  "os.path.expandvars": (call) =>
    text(
      textAt(call, 0).text.replace(
        /\$(\w+)|\$\{(\w+)\}|%(\w+)%/g,
        (_whole, ...names: string[]) => call.process.environment(names.slice(0, 3).join("")) ?? UNKNOWN,
      ),
    ),
  "fnmatch.fnmatch": fitsPattern,
  "tempfile.gettempdir": files.tempFolder,
  "tempfile.mktemp": temporary("file"),
  "tempfile.mkstemp": ({ process }) => list([NOTHING, disk.makeTemporary(process, "file")]),
  "tempfile.NamedTemporaryFile": ({ process }) => typed("Sink", disk.makeTemporary(process, "file")),
  "pathlib.Path.home": givingPath(files.homeFolder),
  "pathlib.Path.cwd": givingPath(files.currentFolder),
  "Path#expanduser": givingPath(files.expandUser),
  "Path#resolve": givingPath(files.realPath),
  "Path#absolute": givingPath(files.absolutePath),
  "Path#glob": globbing(""),
  "Path#rglob": globbing("**/"),
  "Path#with_name": (call) => asPath(joinPaths([folderPart(call.args[0]), argument(call, 1)])),
  "Path#with_suffix": (call) =>
    asPath(joinPaths([folderPart(call.args[0]), text(files.stemPart(call.args[0]).text + textAt(call, 1).text)])),
};

export const FILE_GETTERS: Getters = {
  ...named(
    "Sink#name Temporary#name Path#path",
    ofSelf((self = NOTHING) => text(toText(self).text, toText(self))),
  ),
  "Path#parent": ofSelf((self) => asPath(folderPart(self))),
  "Path#parents": (_process, self) => ancestors(self),
  "Path#name": ofSelf(files.namePart),
  "Path#stem": ofSelf(files.stemPart),
  "Path#suffix": ofSelf(files.extensionPart),
  "Path#parts": (_process, self) =>
    list(
      toText(self)
        .text.split("/")
        .map((part) => text(part)),
    ),
  "os.sep": () => text("/"),
  "os.curdir": () => text("."),
  "os.pardir": () => text(".."),
  "os.devnull": () => text("/dev/null"),
  __file__: disk.scriptPath,
};
