// File and path calls in the shapes that the languages share: the path first, then the text or a second path.
import { posix } from "node:path";
import { fromWindows, join, rootOf } from "../../paths.ts";
import { concat, EMPTY, isKnown, UNKNOWN } from "../../text.ts";
import * as disk from "../model/disk.ts";
import { namedUnder } from "../../programs/names.ts";
import { argument, type Getter, type Native, type Natives, textAt } from "../model/language.ts";
import type { Process } from "../model/process.ts";
import { answer, flatten, joinText, list, NOTHING, text, type Text, toText, typed, typeOf } from "../model/values.ts";
import type { Value } from "../model/values.ts";

export const removing =
  (recursive: boolean): Native =>
  (call) =>
    disk.remove(call.process, disk.pathsIn(argument(call, 0, "path")), recursive);

export const transferring =
  (kind: "move" | "copy", into = false): Native =>
  (call) => {
    for (const source of disk.pathsIn(argument(call, 0, "src"))) {
      disk.transfer(call.process, kind, source, textAt(call, 1, "dst"), into);
    }
  };

export const writing =
  (mode: "replace" | "append"): Native =>
  (call) =>
    disk.write(call.process, textAt(call, 0), textAt(call, 1, "data"), mode);

export const truncate: Native = (call) => disk.write(call.process, textAt(call, 0), EMPTY);
export const readFile: Native = (call) => disk.read(call.process, textAt(call, 0));
export const makeFolder: Native = (call) => disk.makeFolder(call.process, textAt(call, 0));
export const changeFolder: Native = (call) => disk.changeFolder(call.process, textAt(call, 0));
export const listNames: Native = (call) => list(disk.namesIn(call.process, textAt(call, 0, "path")));
export const expandUser: Native = (call) => disk.expandTilde(call.process, textAt(call, 0));
export const currentFolder: Native = ({ process }) => text(process.cwd);
export const homeFolder: Native = ({ process }) => text(disk.homeOf(process));
export const tempFolder: Native = ({ process }) => text(disk.tempFolder(process));
export const exit: Native = (call) => call.exit();

export const link: Native = (call) =>
  call.process.emit({ kind: "link", path: disk.locate(call.process, textAt(call, 1)), target: textAt(call, 0).text });

export const testing =
  (type?: "file" | "folder"): Native =>
  (call) =>
    answer(disk.isA(call.process, textAt(call, 0), type));

export const globbing: Native = (call) =>
  list(disk.pathsIn(argument(call, 0)).flatMap((pattern) => disk.matches(call.process, pattern.text)));

/** An absolute part starts the path afresh, as in Python's `join` and Node's `resolve`. */
export function joinPaths(values: readonly Value[], restarts = true): Text {
  const parts = flatten(values).map(toText);
  const start = restarts ? parts.findLastIndex((part) => rootOf(fromWindows(part.text)) !== undefined) : 0;
  const kept = parts.slice(Math.max(start, 0)).filter((part) => part.text !== "");
  const joined = joinText(kept, "/");
  return text(joined.text.replace(/(?<=.)\/{2,}|^\/\/(?=[^/]*$)/g, "/"), joined);
}

export const absolutePath: Native = ({ process, args }) => {
  const path = joinPaths(args.filter((arg) => arg.kind !== "scalar"));
  return text(disk.locate(process, path), path);
};

export const realPath: Native = (call) =>
  text(call.process.start.files.real(disk.locate(call.process, textAt(call, 0))), textAt(call, 0));

const pathPart =
  (pick: (path: string) => string) =>
  (path: Value = NOTHING): Text => {
    const whole = toText(path);
    return text(isKnown(posix.basename(whole.text)) ? pick(whole.text) : UNKNOWN, whole);
  };

export const folderPart = pathPart((path) => posix.dirname(path));
export const namePart = pathPart((path) => posix.basename(path));
export const extensionPart = pathPart((path) => posix.extname(path));
export const stemPart = pathPart((path) => posix.parse(path).name);

export const ofPath =
  (part: (path?: Value) => Value): Native =>
  ({ args }) =>
    part(args[0]);

export const ofSelf =
  (part: (path?: Value) => Value): Getter =>
  (_process, self) =>
    part(self);

export const asPath = (path: Value): Text => typed("Path", toText(path));

export const pathsUnder = (folder: Text, names: readonly Text[]): Text[] =>
  names.map((name) => asPath(text(join(folder.text || ".", name.text), folder, name)));

/** A file that is open for reading is worth its text, and one open for writing its path. */
export function openFile(process: Process, path: Text, mode: string): Text {
  if (!/^[wax>]|\+/.test(mode)) return typed("File", disk.read(process, path));
  if (/^(?:w|>(?!>))/.test(mode)) disk.write(process, path, EMPTY);
  return typed("Sink", { text: disk.locate(process, path), swept: path.swept });
}

/** Writes to an open file. Anything else that is written to is taken for the screen. */
export function writeTo(process: Process, target: Value | undefined, values: readonly Value[], end = ""): void {
  const content = concat([joinText(values, " "), { text: end }]);
  if (target && typeOf(target) === "Sink") disk.write(process, toText(target), content, "append");
  else if (!target || target.kind === "symbol") process.print(content);
}

export const printing =
  (end: string): Native =>
  ({ process, args }) =>
    writeTo(process, undefined, args, end);

export const ENVIRONMENT: Getter = () => typed("Environment", { text: UNKNOWN, environment: true });
export const STANDARD_INPUT: Getter = ({ start }) => typed("File", start.stdin);

export const argumentsOf = ({ args, start }: Process): Text[] => args.map((arg) => text(arg, start.traits(arg)));

export const OPEN_FILES: Natives = {
  ...namedUnder<Native>("Sink#", "write writelines print end", ({ process, args: [self, ...rest] }) =>
    writeTo(process, self, flatten(rest)),
  ),
  "Sink#puts": ({ process, args: [self, ...rest] }) => writeTo(process, self, rest, "\n"),
  "Sink#close": ({ process }) => process.close(),
  "Sink#truncate": truncate,
  "Sink#read": readFile,
  "#read": ({ args: [self = NOTHING] }) => text(toText(self).text, toText(self)),
};
