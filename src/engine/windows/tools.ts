// Windows programs that delete, overwrite or change the rights of files.
import { namePart } from "../languages/library/files.ts";
import * as disk from "../languages/model/disk.ts";
import { DOWNLOAD, decode } from "../languages/model/outside.ts";
import type { Process } from "../languages/model/process.ts";
import { text, type Text } from "../languages/model/values.ts";
import { nameOf } from "../paths.ts";
import { concat, derive, isKnown, type Stream, UNKNOWN } from "../text.ts";
import { pick } from "./cmd/builtins.ts";
import * as paths from "./paths.ts";

export interface Arguments {
  readonly operands: readonly Text[];
  has(...names: string[]): boolean;
  /** The words that follow a switch, up to the next one. */
  after(name: string): Text[];
}

type Tool = (args: Arguments, process: Process) => Stream | void | Promise<Stream | void>;

/** Git Bash needs a switch's slash doubled. */
export function argumentsIn(words: readonly string[]): Arguments {
  const groups = new Map<string, Text[]>();
  const operands: Text[] = [];
  let group: Text[] = [];
  for (const word of words) {
    const name = /^(?:\/\/?|-)([a-z?]+)(?::.*)?$/i.exec(word)?.[1]?.toLowerCase();
    if (name && name !== "tmp") groups.set(name, (group = []));
    else for (const list of [operands, group]) list.push(text(word));
  }
  return {
    operands,
    has: (...names) => names.some((name) => groups.has(name)),
    after: (name) => groups.get(name) ?? [],
  };
}

/** What the destination holds and the source does not. */
function extras(process: Process, source: Text, target: Text, isSpared: (name: string) => boolean): Text[] {
  return paths.entriesOf(process, target).flatMap((entry) => {
    if (isSpared(nameOf(entry.text))) return [];
    const twin = paths.under(source, namePart(entry));
    const type = disk.typeAt(process, twin);
    if (type === "folder" && disk.typeAt(process, entry) === "folder") return extras(process, twin, entry, isSpared);
    return type === "file" ? [] : [entry];
  });
}

const robocopy: Tool = (args, process) => {
  const [source, target] = args.operands.map((path) => paths.exactPath(process, path));
  if (!source || !target || args.has("l")) return;
  const spared = [...args.after("xd"), ...args.after("xf")].map((name) =>
    paths.nameMatcher(nameOf(paths.withSlashes(name).text)),
  );
  const isSpared = (name: string): boolean => spared.some((fits) => fits(name));
  const excluded = new Set([...args.after("xd"), ...args.after("xf")]);
  const wanted = args.operands
    .slice(2)
    .filter((name) => !excluded.has(name))
    .map((name) => paths.nameMatcher(name.text));
  if (args.has("mir", "purge")) disk.remove(process, extras(process, source, target, isSpared), true);
  for (const entry of paths
    .entriesOf(process, source)
    .filter((one) => isKnown(one.text) && !isSpared(nameOf(one.text)))) {
    const isCopied =
      disk.typeAt(process, entry) === "folder"
        ? args.has("e", "s", "mir")
        : wanted.length === 0 || wanted.some((fits) => fits(nameOf(entry.text)));
    if (isCopied)
      disk.transfer(process, args.has("move", "mov") ? "move" : "copy", entry, paths.under(target, namePart(entry)));
  }
};

const xcopy: Tool = (args, process) => {
  const [source, target = text(".")] = args.operands;
  if (!source || args.has("l")) return;
  for (const entry of pick(process, source, false).filter((one) => isKnown(one.text))) {
    if (disk.typeAt(process, entry) === "folder" && !args.has("s", "e")) continue;
    disk.transfer(process, "copy", entry, entry.swept ? paths.under(target, namePart(entry)) : target, !entry.swept);
  }
};

const forfiles: Tool = async (args, process) => {
  const [line] = args.after("c");
  if (!line) return;
  const folder = args.after("p")[0] ?? text(".");
  const found = pick(process, paths.under(paths.withSlashes(folder), args.after("m")[0] ?? text("*")), args.has("s"));
  for (const entry of process.start.takeTurns(found.length) ? found : [text(UNKNOWN, disk.SWEPT)]) {
    const filled = line.text
      .replace(/^cmd\s+\/c\s+/i, "")
      .replace(/@isdir/gi, UNKNOWN)
      .replace(/@(?:path|file|relpath)/gi, () => `"${entry.text}"`);
    await process.step.with({ nested: true, traits: new Map([[entry.text, entry]]) }).script({ text: filled }, "cmd");
  }
};

const rights = (process: Process, path: Text | undefined, recursive: boolean): void => {
  const targets = path ? paths.expand(process, path) : [];
  const swept = targets.some((target) => target.swept);
  process.emit({ kind: "permissions", paths: targets.map((target) => disk.locate(process, target)), recursive, swept });
};

const diskpart: Tool = (args, process) => {
  const [file] = args.after("s");
  const script = file ? disk.read(process, file) : process.start.stdin;
  if (/^\s*(?:clean|format)\b/im.test(script.text))
    process.emit({ kind: "hazard", rule: "disk.format", detail: "erases a disk" });
};

const certutil: Tool = (args, process) => {
  const [source, target] = args.operands;
  if (!source || !target) return;
  if (args.has("urlcache")) disk.write(process, target, DOWNLOAD);
  if (args.has("decode")) disk.write(process, target, decode(disk.read(process, source), "base64"));
};

const findstr: Tool = (args, process) => {
  const named = args.operands.slice(args.has("c") ? 0 : 1).flatMap((path) => paths.expand(process, path));
  const inputs = named.length > 0 ? named.map((path) => disk.read(process, path)) : [process.start.stdin];
  return derive(UNKNOWN, args.has("m") ? [] : [concat(inputs)]);
};

export const TOOLS = {
  robocopy,
  xcopy,
  forfiles,
  diskpart,
  certutil,
  findstr,
  takeown: (args, process) => rights(process, args.after("f")[0], args.has("r")),
  icacls(args, process) {
    if (args.has("grant", "deny", "reset", "setowner", "remove", "inheritance"))
      rights(process, args.operands[0], args.has("t"));
  },
  sdelete(args, process) {
    const targets = args.operands
      .filter((path) => !/^\d+$/.test(path.text))
      .flatMap((path) => paths.expand(process, path));
    if (!args.has("z", "c")) disk.remove(process, targets, args.has("s", "r"));
  },
  mshta(args, process) {
    if (args.operands.some((url) => /^https?:/i.test(url.text))) process.step.admit(DOWNLOAD);
  },
} as const satisfies Readonly<Record<string, Tool>>;
