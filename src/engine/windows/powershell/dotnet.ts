// The .NET calls and properties that scripts use on files, strings and the network.
import * as files from "../../languages/library/files.ts";
import { append } from "../../languages/library/lists.ts";
import { contains, sizeOf } from "../../languages/library/operators.ts";
import { asText, derived, replacing, reshape, STRINGS } from "../../languages/library/strings.ts";
import * as disk from "../../languages/model/disk.ts";
import { named, namedUnder } from "../../programs/names.ts";
import {
  argument,
  first,
  type Getters,
  given,
  type Native,
  type Natives,
  textAt,
} from "../../languages/model/language.ts";
import { decode, DOWNLOAD, send } from "../../languages/model/outside.ts";
import { answer, ANYTHING, fields, known, list, NOTHING, text, truthOf, typed } from "../../languages/model/values.ts";
import { join } from "../../paths.ts";
import { UNKNOWN } from "../../text.ts";
import { choose, entriesOf, exactPath, nameMatcher, windowsVariable, withSlashes } from "../paths.ts";
import { linesIn, stringOf } from "./binding.ts";

const { asPath, ofSelf } = files;

const remove: Native = (call) =>
  disk.remove(
    call.process,
    disk.pathsIn(argument(call, 0)).map((path) => exactPath(call.process, path)),
    truthOf(argument(call, 1)) !== false,
  );

const writing =
  (mode: "replace" | "append"): Native =>
  (call) => {
    disk.write(call.process, textAt(call, 0), linesIn(argument(call, 1)), mode);
    call.process.close();
  };

const listing =
  (unwanted: "file" | "folder"): Native =>
  (call) => {
    const fits = nameMatcher(known(call.args[1]) ?? "*");
    const found = entriesOf(
      call.process,
      exactPath(call.process, textAt(call, 0)),
      call.args.length > 2 ? Infinity : 0,
    );
    const chosen = choose(found, fits).filter((path) => disk.typeAt(call.process, path) !== unwanted);
    return list(chosen.map(asPath));
  };

const specialFolder: Native = (call) => {
  const which = argument(call, 0);
  const name = (which.kind === "symbol" ? which.name.replace(/.*\./, "") : textAt(call, 0).text).toLowerCase();
  const below = new Map([
    ["userprofile", "."],
    ["mydocuments", "Documents"],
    ["personal", "Documents"],
    ["mypictures", "Pictures"],
    ["desktop", "Desktop"],
    ["applicationdata", "AppData/Roaming"],
    ["localapplicationdata", "AppData/Local"],
  ]).get(name);
  return text(below ? join(disk.homeOf(call.process), below) : UNKNOWN);
};

/** Bytes are kept as their base64 text, since only the call that reads them knows their encoding. */
const getString =
  (encoding: "utf8" | "utf16le"): Native =>
  ({ args: [bytes = NOTHING] }) => {
    if (bytes.kind !== "text" || bytes.type !== "Base64") return bytes;
    return decode(bytes, "base64", encoding);
  };

const part =
  (pick: typeof files.namePart): Native =>
  (call) =>
    pick(withSlashes(textAt(call, 0)));

export const DOTNET_CALLS: Natives = {
  ...named("io.directory.delete io.file.delete Path#delete", remove),
  ...named("microsoft.visualbasic.fileio.filesystem.deletedirectory", files.removing(true)),
  ...namedUnder("io.file.", "writealltext writealllines writeallbytes create createtext", writing("replace")),
  ...namedUnder("io.file.", "appendalltext appendalllines", writing("append")),
  ...namedUnder("io.file.", "readalltext readalllines readallbytes readlines", files.readFile),
  ...named("io.file.move io.directory.move Path#moveto", files.transferring("move")),
  ...named("io.file.copy Path#copyto", files.transferring("copy")),
  ...named("io.file.exists io.directory.exists", files.testing()),
  ...named("io.directory.getfiles io.directory.enumeratefiles Path#getfiles", listing("folder")),
  ...named("io.directory.getdirectories Path#getdirectories", listing("file")),
  ...named<Native>("item io.directoryinfo.new io.fileinfo.new", (call) =>
    asPath(exactPath(call.process, textAt(call, 0))),
  ),
  ...namedUnder<Native>("io.path.", "combine join", ({ args }) => files.joinPaths(args)),
  ...named<Native>("guid.newguid io.path.getrandomfilename", ({ process }) => text(process.temporaryName())),
  ...namedUnder<Native>("#", "downloadstring downloaddata getstringasync", () => DOWNLOAD),
  ...namedUnder<Native>("#", "uploadstring uploaddata", ({ process, args }) => send(process, args[1], args.slice(1))),
  ...namedUnder("text.encoding.", "utf8.getstring ascii.getstring default.getstring", getString("utf8")),
  ...namedUnder("text.encoding.", "utf8.getbytes ascii.getbytes unicode.getbytes", first),
  "text.encoding.unicode.getstring": getString("utf16le"),
  "convert.frombase64string": (call) =>
    typed("Base64", text(textAt(call, 0).text, textAt(call, 0), { origin: "decoder" })),
  "convert.tobase64string": derived,
  "scriptblock.create": (call) => typed("Code", stringOf(call.args[0])),
  "io.directory.createdirectory": files.makeFolder,
  "io.directory.getcurrentdirectory": files.currentFolder,
  "io.path.gettemppath": ({ process }) => text(`${disk.tempFolder(process)}/`),
  "io.path.gettempfilename": ({ process }) => disk.makeTemporary(process, "file"),
  "io.path.getfullpath": files.absolutePath,
  "io.path.getfilename": part(files.namePart),
  "io.path.getdirectoryname": part(files.folderPart),
  "environment.getfolderpath": specialFolder,
  "environment.getenvironmentvariable": (call) => text(windowsVariable(call.process, textAt(call, 0).text) ?? ""),
  "#downloadfile": (call) => writing("replace")({ ...call, args: [argument(call, 2), DOWNLOAD] }),
  "#uploadfile": (call) =>
    send(call.process, call.args[1], [disk.read(call.process, textAt(call, call.args.length - 1))]),
  "#deletefolder": given(files.removing(true), ({ args }) => args.slice(1)),
  "#deletefile": given(files.removing(false), ({ args }) => args.slice(1)),
  "Code#invoke": (call) => call.evaluate(textAt(call, 0)),
  "closure#invoke": (call) => call.invoke(argument(call, 0), call.args.slice(1)),
  "list#add": append,
  "#tostring": asText,
  "#tolower": reshape((content) => content.toLowerCase()),
  "#replace": replacing("replaceAll"),
  "#contains": ({ args: [self, item] }) => answer(contains(self, item)),
  ...Object.fromEntries(
    ["trim", "split", "startswith", "endswith"].map((name) => [`#${name}`, STRINGS[`#${name}`] ?? derived]),
  ),
};

const plain = ofSelf(stringOf);

export const DOTNET_GETTERS: Getters = {
  ...namedUnder("Path#", "fullname path pspath providerpath source", plain),
  ...namedUnder(
    "Path#",
    "parent directory directoryname",
    ofSelf((self) => asPath(files.folderPart(self))),
  ),
  ...namedUnder("#", "content guid", plain),
  ...namedUnder(
    "#",
    "count length",
    ofSelf((self) => (self?.kind === "list" ? sizeOf(self) : ANYTHING)),
  ),
  ...namedUnder("#", "statuscode lastwritetime", () => ANYTHING),
  "Path#name": ofSelf(files.namePart),
  "Path#basename": ofSelf(files.stemPart),
  "Path#extension": ofSelf(files.extensionPart),
  "Path#psiscontainer": (process, self) => answer(disk.isA(process, stringOf(self), "folder")),
  myinvocation: (process) =>
    fields([["mycommand", fields(["path", "definition"].map((name) => [name, disk.scriptPath(process)]))]]),
};
