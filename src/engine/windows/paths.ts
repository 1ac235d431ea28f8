// Paths and variables as Windows has them, whichever system judges the command.
import { escapePattern, patternMatcher } from "../files/pattern.ts";
import * as disk from "../languages/model/disk.ts";
import type { Process } from "../languages/model/process.ts";
import { text, type Text } from "../languages/model/values.ts";
import { fromWindows, isRoot, join, nameOf, parentOf } from "../paths.ts";
import { isKnown, type Stream, UNKNOWN } from "../text.ts";

/** Names are not case-sensitive, and those that every Windows sets have their usual values. */
export function windowsVariable(process: Process, name: string): string | undefined {
  const upper = name.toUpperCase();
  const home = disk.homeOf(process);
  const usual = new Map([
    ...["USERPROFILE", "HOMEPATH"].map((key) => [key, home] as const),
    ...["TEMP", "TMP"].map((key) => [key, disk.tempFolder(process)] as const),
    ...["SYSTEMROOT", "WINDIR"].map((key) => [key, "C:\\Windows"] as const),
    ...["PROGRAMDATA", "ALLUSERSPROFILE"].map((key) => [key, "C:\\ProgramData"] as const),
    ...["USERNAME", "COMPUTERNAME", "RANDOM", "DATE", "TIME", "ERRORLEVEL"].map((key) => [key, UNKNOWN] as const),
    ["APPDATA", join(home, "AppData/Roaming")],
    ["LOCALAPPDATA", join(home, "AppData/Local")],
    ["HOMEDRIVE", ""],
    ["SYSTEMDRIVE", "C:"],
    ["PROGRAMFILES", "C:\\Program Files"],
    ["PROGRAMFILES(X86)", "C:\\Program Files (x86)"],
    ["PUBLIC", "C:\\Users\\Public"],
    ["COMSPEC", "cmd.exe"],
  ]);
  const spelled = Object.keys(process.start.situation.env).find((key) => key.toUpperCase() === upper);
  return process.environment(upper) ?? process.environment(spelled ?? name) ?? usual.get(upper);
}

const hasWildcard = (path: string): boolean => /[*?]/.test(path);

export const isEverything = (pattern: string): boolean => /^\*+(?:\.\*)?$/.test(pattern);

export function nameMatcher(pattern: string): (name: string) => boolean {
  return patternMatcher(isEverything(pattern) ? "*" : pattern.replace(/[\\()|]/g, "\\$&"), true);
}

/** On a drive or share that this system does not have, so that nothing can be listed. */
export function isElsewhere(process: Process, path: Stream): boolean {
  const { situation, remote } = process.start;
  return (
    remote !== undefined || (situation.platform !== "win32" && /^(?:[A-Z]:|\/\/)/.test(disk.locate(process, path)))
  );
}

const MAX_RESPELLED = 1024;

/** The path in the disk's own letter case, which is the one that git reports. */
function respelled(process: Process, path: string): string {
  if (path.length > MAX_RESPELLED || isRoot(path) || !isKnown(path) || !path.includes("/")) return path;
  const folder = respelled(process, parentOf(path));
  const { files } = process.start;
  const name = nameOf(path);
  const isSure = process.start.situation.platform === "linux" && files.type(join(files.real(folder), name));
  const names = isSure ? [] : files.list(files.real(folder)).map((entry) => entry.name);
  const other = names.includes(name) ? name : names.find((one) => one.toLowerCase() === name.toLowerCase());
  return join(folder, other ?? name);
}

export const exactPath = (process: Process, path: Stream): Text =>
  text(respelled(process, disk.locate(process, path)), path);

export const withSlashes = (path: Stream): Text => text(fromWindows(path.text), path);

/** What a path with `*` or `?` names. Unlike in bash, these match a leading dot. */
export function expand(process: Process, path: Stream): Text[] {
  const spelled = fromWindows(path.text);
  if (!hasWildcard(spelled)) return [exactPath(process, path)];
  if (isElsewhere(process, path)) return [text(disk.locate(process, path), disk.SWEPT)];
  const pattern = escapePattern(spelled.replace(/(?<=^|\/)\*\.\*$/, "*")).replace(/\\([*?])/g, "$1");
  const found = disk.matches(process, pattern.replace(/\*+/g, "*"), { dot: true, ignoreCase: true });
  return found.map((match) => text(disk.locate(process, match), match));
}

export const under = (folder: Stream, name: Text): Text => text(join(folder.text, name.text), name);

/** The entries of a folder, down to a depth. Where they cannot be listed, `*` stands for them. */
export function entriesOf(process: Process, folder: Stream, depth = 0): Text[] {
  if (isElsewhere(process, folder)) return [under(folder, text("*", disk.SWEPT))];
  const names = depth > 0 ? disk.namesBelow(process, folder, depth) : disk.namesIn(process, folder);
  return names.map((name) => under(folder, name));
}

/** The entries that pass a test of their names. One that is not known may, and `*` shrinks to some of them. */
export function choose(entries: readonly Text[], fits: (name: string) => boolean): Text[] {
  return entries.map(someOf).filter((entry) => !isKnown(nameOf(entry.text)) || fits(nameOf(entry.text)));
}

export const someOf = (entry: Text): Text =>
  entry.swept && entry.text.endsWith("/*") ? { ...entry, text: entry.text.slice(0, -1) + UNKNOWN } : entry;

/** A change of folder that is sure to fail leaves the shell where it was. */
export function enter(process: Process, path: Stream): boolean {
  const [target] = expand(process, path);
  const type = target && (isElsewhere(process, target) ? "folder" : disk.typeAt(process, target));
  if (!target || type === "missing" || type === "file") return false;
  disk.changeFolder(process, target);
  return true;
}
