// node:fs, fs-extra, node:path, and the file calls of Bun and Deno.
import { fileURLToPath } from "node:url";
import { escapePattern } from "../../files/pattern.ts";
import { join } from "../../paths.ts";
import { UNKNOWN } from "../../text.ts";
import * as files from "../library/files.ts";
import * as disk from "../model/disk.ts";
import { named } from "../../programs/names.ts";
import { argument, callbackOf, first, type Getters, mayBeOn, type Native } from "../model/language.ts";
import { type Natives, option, textAt } from "../model/language.ts";
import { fields, known, list, NOTHING, text, type Text, toText, typed } from "../model/values.ts";

const { ofPath, ofSelf } = files;

/** The older form of a call hands its result to a callback. */
const withCallback =
  (native: Native): Native =>
  async (call) => {
    const result = (await native(call)) ?? NOTHING;
    const callback = callbackOf(call);
    return callback ? call.invoke(callback, [NOTHING, result]) : result;
  };

const remove: Native = (call) => files.removing(mayBeOn(call, "recursive"))(call);

const removeMatches: Native = (call) => {
  const patterns = disk.pathsIn(argument(call, 0)).filter((pattern) => !pattern.text.startsWith("!"));
  const targets = patterns.flatMap((pattern) => (pattern.swept ? [pattern] : disk.matches(call.process, pattern.text)));
  if (!mayBeOn(call, "dryRun")) disk.remove(call.process, targets, true);
};

const readFolder: Native = (call) => {
  const folder = textAt(call, 0);
  const names = (mayBeOn(call, "recursive") ? disk.namesBelow : disk.namesIn)(call.process, folder);
  return list(mayBeOn(call, "withFileTypes") ? files.pathsUnder(folder, names) : names);
};

const glob: Native = (call) => {
  const folder = known(option(call, "cwd"));
  const patterns = disk
    .pathsIn(argument(call, 0))
    .map((one) => (folder ? join(escapePattern(folder), one.text) : one.text));
  return list(patterns.flatMap((pattern) => disk.matches(call.process, pattern)));
};

const write: Native = (call) =>
  files.writing(known(option(call, "flag"))?.startsWith("a") ? "append" : "replace")(call);

/** A file URL is followed as its path. */
function url(relative: Text, base: Text | undefined): Text {
  if (/^file:\/\/\/[^%]*$/.test(relative.text)) return text(fileURLToPath(relative.text, { windows: false }));
  if (!base || /^\w+:/.test(relative.text)) return relative;
  return files.joinPaths([base.text.endsWith("/") ? base : files.folderPart(base), relative]);
}

const CALLS: Natives = {
  ...named("fs.rm fs.rmdir Deno.remove", remove),
  ...named("fs.unlink Path#delete", files.removing(false)),
  ...named("rimraf rimraf.rimraf del del.deleteAsync del.delete shelljs.rm", removeMatches),
  ...named("fs.writeFile fs.outputFile fs.writeJson Bun.write Deno.writeTextFile Deno.writeFile", write),
  ...named("fs.rename fs.move Deno.rename", files.transferring("move")),
  ...named("fs.copyFile fs.cp fs.copy Deno.copyFile", files.transferring("copy")),
  ...named("fs.mkdir fs.ensureDir fs.mkdirp Deno.mkdir", files.makeFolder),
  ...named("fs.truncate Deno.truncate", files.truncate),
  ...named<Native>("fs.readFile fs.readJson fs.createReadStream Deno.readTextFile Deno.readFile", (call) =>
    known(call.args[0]) === "0" ? files.STANDARD_INPUT(call.process, NOTHING) : files.readFile(call),
  ),
  ...named("fs.exists fs.pathExists", files.testing()),
  ...named("fs.glob glob glob.glob fast-glob globby globby.globby tinyglobby.glob", glob),
  ...named<Native>("fs.stat fs.lstat Bun.file", (call) => files.asPath(argument(call, 0))),
  "fs.remove": files.removing(true),
  "fs.emptyDir": (call) =>
    disk.remove(call.process, files.pathsUnder(textAt(call, 0), disk.namesIn(call.process, textAt(call, 0))), true),
  "fs.appendFile": files.writing("append"),
  "fs.readdir": readFolder,
  "fs.realpath": files.realPath,
  "fs.symlink": files.link,
  "fs.mkdtemp": (call) => disk.makeTemporary(call.process, "folder", textAt(call, 0).text),
  "fs.open": (call) => files.openFile(call.process, textAt(call, 0), textAt(call, 1).text),
  "fs.write": ({ process, args: [file, data = NOTHING] }) => files.writeTo(process, file, [data]),
  "fs.createWriteStream": (call) => files.openFile(call.process, textAt(call, 0), known(option(call, "flags")) ?? "w"),
};

export const FILE_CALLS: Natives = {
  ...Object.fromEntries(Object.entries(CALLS).map(([name, native]) => [name, withCallback(native)])),
  ...named("process.cwd Deno.cwd", files.currentFolder),
  ...named("process.chdir Deno.chdir", files.changeFolder),
  ...named("path.normalize url.pathToFileURL", first),
  ...named<Native>("URL url.URL url.fileURLToPath", ({ args: [path = NOTHING, base] }) =>
    url(toText(path), base && toText(base)),
  ),
  "Path#text": files.readFile,
  "Path#isDirectory": files.testing("folder"),
  "Path#isFile": files.testing("file"),
  "#pipe": ({ process, args: [source = NOTHING, target] }) => files.writeTo(process, target, [source]),
  "path.join": ({ args }) => files.joinPaths(args, false),
  "path.resolve": files.absolutePath,
  "path.dirname": ofPath(files.folderPart),
  "path.basename": ofPath(files.namePart),
  "path.extname": ofPath(files.extensionPart),
  "os.homedir": files.homeFolder,
  "os.tmpdir": files.tempFolder,
  "os.userInfo": ({ process }) => fields([["homedir", text(disk.homeOf(process))]]),
  "Deno.makeTempDir": ({ process }) => disk.makeTemporary(process, "folder"),
};

export const FILE_GETTERS: Getters = {
  ...named("__dirname import.meta.dirname import.meta.dir", disk.scriptFolder),
  ...named("__filename import.meta.filename import.meta.path", disk.scriptPath),
  "import.meta.url": (process) =>
    typed("Path", process.file ? disk.scriptPath(process) : { text: join(process.start.cwd, "[eval]") }),
  "path.sep": () => text("/"),
  "Path#name": ofSelf(files.namePart),
  "Path#parentPath": ofSelf(files.folderPart),
  "#pathname": (_process, self) => (self.kind === "text" ? self : text(UNKNOWN)),
};
