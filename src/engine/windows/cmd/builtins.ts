// cmd's own commands on files.
import { folderPart, joinPaths, namePart } from "../../languages/library/files.ts";
import * as disk from "../../languages/model/disk.ts";
import { named } from "../../languages/model/form.ts";
import type { Process } from "../../languages/model/process.ts";
import { joinText, text, type Text } from "../../languages/model/values.ts";
import { nameOf } from "../../paths.ts";
import { EMPTY, isKnown, type Stream, UNKNOWN } from "../../text.ts";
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
  const { switches = [], operands = [] } = Object.groupBy(words, (word) =>
    /^(?:\/(?:-?[a-z?]|[ao]:?[-a-z]{1,2}|[a-z]:\S*))+$/i.test(word.text) && !/^\/(?:opt|app)$/.test(word.text)
      ? "switches"
      : "operands",
  );
  return {
    process,
    operands: operands.filter((word) => word.text !== ""),
    switches: switches.flatMap((word) => word.text.toLowerCase().split("/").slice(1)),
  };
}

/** What a name or pattern picks in its folder, or with `deep` in every folder below. A folder means all in it. */
export function pick(process: Process, operand: Text, deep: boolean): Text[] {
  const path = paths.withSlashes(operand);
  const isFolder = disk.typeAt(process, paths.exactPath(process, path)) === "folder" || path.text.endsWith("/");
  if (isFolder) return paths.entriesOf(process, paths.exactPath(process, path), deep ? Infinity : 0);
  if (!deep) return paths.expand(process, path);
  const fits = paths.nameMatcher(nameOf(path.text));
  const found = paths.entriesOf(process, paths.exactPath(process, folderPart(path)), Infinity);
  return found.filter((entry) => !isKnown(entry.text) || fits(nameOf(entry.text)));
}

const del: Builtin = ({ process, operands, switches }) => {
  const deep = switches.includes("s");
  for (const operand of operands) {
    const path = paths.withSlashes(operand);
    const isFolder = path.text.endsWith("/") || disk.typeAt(process, path) === "folder";
    const everything = isFolder ? paths.under(path, text("*")) : paths.isEverything(nameOf(path.text)) && path;
    if (deep && everything) {
      const whole = paths.wholeFolder(process, everything);
      disk.remove(process, whole ? [whole] : paths.expand(process, everything), true);
    } else {
      disk.remove(
        process,
        pick(process, operand, deep).filter((entry) => disk.typeAt(process, entry) !== "folder"),
        false,
      );
    }
  }
};

const rmdir: Builtin = ({ process, operands, switches }) => {
  if (!switches.includes("s")) return;
  const targets = operands.flatMap((path) => paths.wholeFolder(process, path) ?? paths.expand(process, path));
  disk.remove(process, targets, true);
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

export const BUILTINS: Readonly<Record<string, Builtin>> = {
  ...named("", "del erase", del),
  ...named("", "rd rmdir", rmdir),
  ...named("", "ren rename", rename),
  ...named<Builtin>("", "md mkdir", ({ process, operands }) =>
    operands.forEach((path) => disk.makeFolder(process, path)),
  ),
  ...named<Builtin>("", "type more", ({ process, operands }) =>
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
