// What a program does to files, as effects. Every language's library ends here.
import { escapePattern, hasWildcard } from "../../files/pattern.ts";
import { MAX_WALK } from "../../limits.ts";
import { below, isWithin, join, nameOf, parentOf, rootOf } from "../../paths.ts";
import { isKnown, OPAQUE, type Stream, UNKNOWN } from "../../text.ts";
import type { Process } from "./process.ts";
import { flatten, fromStream, text, type Text, toText, type Value } from "./values.ts";

export const SWEPT = { swept: true } as const;

export const locate = (process: Process, path: Stream): string => process.step.resolve(path.text);

/** The paths among the values. An empty one names nothing. */
export const pathsIn = (...values: readonly Value[]): Text[] =>
  flatten(values)
    .map(toText)
    .filter((path) => path.text !== "");

export function typeAt(process: Process, path: Stream): "file" | "folder" | "missing" | undefined {
  const { files } = process.start;
  const real = files.real(locate(process, path));
  if (!isKnown(real)) return undefined;
  const type = files.type(real);
  return type === undefined ? "missing" : type === "folder" ? "folder" : "file";
}

/** Not found is no proof, since a program that analysis cannot follow may have made it. */
export function isA(process: Process, path: Stream, wanted?: "file" | "folder"): boolean | undefined {
  const type = typeAt(process, path);
  return type === undefined || type === "missing" ? undefined : type === (wanted ?? type);
}

export function remove(process: Process, targets: readonly Stream[], recursive: boolean): void {
  for (const [swept, group] of Map.groupBy(targets, (target) => target.swept === true)) {
    const paths = group.map((target) => locate(process, target)).filter((path) => !process.isGuessing || isKnown(path));
    if (paths.length > 0) process.emit({ kind: "delete", paths, recursive, swept });
  }
}

export function read(process: Process, path: Stream): Text {
  const real = locate(process, path);
  if (real === "/dev/stdin") return fromStream(process.start.stdin);
  return fromStream(process.read(real) ?? { ...OPAQUE, sources: [real] });
}

export function write(process: Process, path: Stream, content: Stream, mode: "replace" | "append" = "replace"): void {
  if (/^\/dev\/std(?:out|err)$/.test(path.text)) return process.print(content);
  if (path.text === "" || path.text === "/dev/null") return;
  process.open(locate(process, path), mode, path.swept).push(content);
}

/** With `into`, a folder as the destination receives the source under its own name. */
export function transfer(process: Process, kind: "move" | "copy", source: Stream, target: Stream, into = false): void {
  if (source.text === "" || target.text === "") return;
  const [from, destination] = [locate(process, source), locate(process, target)];
  const to = into && typeAt(process, target) === "folder" ? join(destination, nameOf(from)) : destination;
  if (process.isGuessing && !isKnown(to)) return;
  process.emit({ kind, from, to, swept: source.swept ?? target.swept });
}

export function makeFolder(process: Process, path: Stream): void {
  if (isKnown(path.text)) process.emit({ kind: "make-folder", path: locate(process, path) });
}

export const tempFolder = (process: Process): string => process.start.situation.places.temp[0] ?? "/tmp";

export const homeOf = (process: Process): string => process.environment("HOME") ?? process.start.situation.places.home;

export const expandTilde = (process: Process, path: Stream): Text =>
  text(
    path.text.replace(/^~(?=$|[\\/])/, () => homeOf(process)),
    path,
  );

export function makeTemporary(process: Process, type: "file" | "folder", prefix = `${tempFolder(process)}/`): Text {
  const path = text((isKnown(prefix) ? prefix : `${tempFolder(process)}/`) + process.temporaryName());
  if (type === "folder") makeFolder(process, path);
  return path;
}

export function changeFolder(process: Process, path: Stream): void {
  process.cwd = process.start.files.real(locate(process, path));
}

/** The names in a folder. */
export function namesIn(process: Process, folder: Stream): Text[] {
  const { files } = process.start;
  const real = files.real(locate(process, folder));
  return isKnown(real) ? files.list(real).map(({ name }) => text(name, SWEPT)) : [text(UNKNOWN, SWEPT)];
}

/** The paths below a folder, from there. Links are listed and not entered. */
export function namesBelow(process: Process, folder: Stream, maxDepth = Infinity): Text[] {
  const { files } = process.start;
  const root = files.real(locate(process, folder));
  if (!isKnown(root) || !process.start.wantsDetail()) return [text(UNKNOWN, SWEPT)];
  const found: Text[] = [];
  const waiting = [{ path: root, depth: 0 }];
  for (const { path, depth } of waiting) {
    for (const { name, type } of files.list(path)) {
      found.push(text(below(join(path, name), root), SWEPT));
      if (type === "folder" && depth < maxDepth) waiting.push({ path: join(path, name), depth: depth + 1 });
    }
    if (found.length > MAX_WALK) return [text(UNKNOWN, SWEPT)];
  }
  return found;
}

/** Matches of a shell pattern, relative where it is. */
export function matches(
  process: Process,
  pattern: string,
  options: { dot?: boolean; ignoreCase?: boolean } = {},
): Text[] {
  const { cwd, start } = process;
  if (!hasWildcard(pattern) && isKnown(pattern)) return [text(pattern)];
  const isRelative = rootOf(pattern) === undefined;
  if (!isKnown(pattern) || (isRelative && !isKnown(cwd)) || (pattern.includes("**") && !start.wantsDetail())) {
    return [text(pattern.replace(/[*?[].*/s, UNKNOWN), SWEPT)];
  }
  const whole = (isRelative ? join(escapePattern(cwd), pattern) : pattern).replace(/\/\*\*$/, "/**/*");
  const found = start.files.glob(whole, options);
  return found.map((path) => text(isRelative && isWithin(path, cwd) ? below(path, cwd) : path, SWEPT));
}

/** The script's own path. */
export const scriptPath = ({ file, start }: Process): Text => text(file === undefined ? UNKNOWN : start.resolve(file));

export const scriptFolder = (process: Process): Text =>
  text(process.file === undefined ? process.start.cwd : parentOf(scriptPath(process).text));
