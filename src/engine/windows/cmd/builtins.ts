// cmd's own commands on files.
import { folderPart, joinPaths, namePart } from "../../languages/library/files.ts";
import * as disk from "../../languages/model/disk.ts";
import { named } from "../../programs/names.ts";
import type { Process } from "../../languages/model/process.ts";
import { joinText, text, type Text } from "../../languages/model/values.ts";
import { nameOf } from "../../paths.ts";
import { EMPTY, type Stream, UNKNOWN } from "../../text.ts";
import * as paths from "../paths.ts";

export interface Invocation {
  readonly process: Process;
  readonly operands: readonly Text[];
  /** In lower case, without the slash. */
  readonly switches: readonly string[];
}

/** Gives what it prints. */
type Builtin = (invocation: Invocation) => Stream | void;

/** Switches may be run together, as in `/s/q`. A longer word after a slash is a path. */
export function invocationOf(process: Process, words: readonly Text[]): Invocation {
  const isSwitch = (name: string): boolean =>
    /^(?:-?[a-z?]|[ao]:?[-a-z]{1,2}|[a-z]:\S*)$/i.test(name) && !/^(?:opt|app)$/.test(name);
  const { switches = [], operands = [] } = Object.groupBy(words, (word) =>
    word.text.startsWith("/") && word.text.slice(1).split("/").every(isSwitch) ? "switches" : "operands",
  );
  return {
    process,
    operands: operands.filter((word) => word.text !== ""),
    switches: switches.flatMap((word) => word.text.toLowerCase().split("/").slice(1)),
  };
}

/** Where it cannot be seen, a name without an extension is taken for a folder. */
const isFolder = (process: Process, path: Text): boolean =>
  paths.isElsewhere(process, path)
    ? !/[.*?]/.test(nameOf(path.text))
    : path.text.endsWith("/") || disk.typeAt(process, paths.exactPath(process, path)) === "folder";

/** What a name or pattern picks in its folder, or with `deep` in every folder below. A folder means all in it. */
export function pick(process: Process, operand: Text, deep: boolean): Text[] {
  const path = paths.withSlashes(operand);
  if (isFolder(process, path)) return paths.entriesOf(process, paths.exactPath(process, path), deep ? Infinity : 0);
  if (!deep || paths.isElsewhere(process, path)) return paths.expand(process, path);
  const found = paths.entriesOf(process, paths.exactPath(process, folderPart(path)), Infinity);
  return paths.choose(found, paths.nameMatcher(nameOf(path.text)));
}

const del: Builtin = ({ process, operands, switches }) => {
  const deep = switches.includes("s");
  for (const operand of operands) {
    const path = paths.withSlashes(operand);
    const isWhole = deep && (isFolder(process, path) || paths.isEverything(nameOf(path.text)));
    const found = pick(process, path, deep && !isWhole);
    disk.remove(process, isWhole ? found : found.filter((entry) => disk.typeAt(process, entry) !== "folder"), isWhole);
  }
};

const rmdir: Builtin = ({ process, operands, switches }) => {
  const targets = operands.flatMap((path) => paths.expand(process, path));
  if (switches.includes("s")) disk.remove(process, targets, true);
};

const transfer =
  (kind: "move" | "copy"): Builtin =>
  ({ process, operands: [source, target = text(".")] }) => {
    if (!source) return;
    if (/^nul$/i.test(source.text)) return disk.write(process, target, EMPTY);
    const sources = kind === "copy" ? pick(process, source, false) : paths.expand(process, source);
    for (const one of sources) disk.transfer(process, kind, one, target, true);
  };

const rename: Builtin = ({ process, operands: [source, name] }) => {
  if (!source || !name || /[*?]/.test(source.text)) return;
  const target = joinPaths([folderPart(paths.withSlashes(source)), name]);
  if (disk.typeAt(process, target) === "missing") disk.transfer(process, "move", source, target);
};

const dir: Builtin = ({ process, operands, switches }) => {
  if (!switches.includes("b")) return text(UNKNOWN);
  const deep = switches.includes("s");
  const attributes = switches.find((one) => one.startsWith("a")) ?? "";
  const unwanted = attributes.includes("-d") ? "folder" : attributes.includes("d") ? "file" : "";
  const found = (operands.length > 0 ? operands : [text(".")])
    .flatMap((operand) => pick(process, operand, deep))
    .filter(
      (entry) => disk.typeAt(process, entry) !== unwanted && (attributes !== "" || !/\/\.git(?:\/|$)/.test(entry.text)),
    );
  return joinText(deep ? found : found.map(namePart), "\n");
};

/** `cd`, `pushd`, `popd` and `D:`. False when it is sure to fail. */
export function changeFolder(process: Process, name: string, rest: string): boolean {
  if (name === "popd") process.cwd = process.folders.pop() ?? process.cwd;
  if (name === "pushd") process.folders.push(process.cwd);
  if (name.endsWith(":")) return process.cwd.toLowerCase().startsWith(name) || paths.enter(process, text(`${name}\\`));
  const path = rest
    .replace(/^\s*\/d\b/i, "")
    .replaceAll('"', "")
    .trim();
  return path === "" || paths.enter(process, text(path));
}

export const BUILTINS: Readonly<Record<string, Builtin>> = {
  ...named("del erase", del),
  ...named("rd rmdir", rmdir),
  ...named("ren rename", rename),
  ...named<Builtin>("md mkdir", ({ process, operands }) => operands.forEach((path) => disk.makeFolder(process, path))),
  ...named<Builtin>("type more", ({ process, operands }) =>
    joinText(
      operands
        .filter((path) => !/^nul$/i.test(path.text))
        .flatMap((path) => paths.expand(process, path))
        .map((path) => disk.read(process, path)),
    ),
  ),
  move: transfer("move"),
  copy: transfer("copy"),
  dir,
  mklink({ process, operands: [path, target] }) {
    if (path && target)
      process.emit({ kind: "link", path: disk.locate(process, path), target: disk.locate(process, target) });
  },
};
