// The engine spells paths one way on every system: `/home/x`, `C:/Users/x`, `//server/share/x`.
import { posix } from "node:path";

const ROOT = /^(?:[A-Za-z]:(?:\/|$)|\/\/[^/]+\/[^/]+\/?|\/)/;

/** `/`, `C:/` or `//server/share/`; undefined for a relative path. */
export function rootOf(path: string): string | undefined {
  if (path[0] === "/" && path[1] !== "/") return "/";
  const root = ROOT.exec(path)?.[0];
  if (root === undefined || root === "/") return root;
  const closed = root.endsWith("/") ? root : `${root}/`;
  return closed[1] === ":" ? closed.toUpperCase() : closed;
}

export const isRoot = (path: string): boolean => path.length <= (rootOf(path)?.length ?? -1);

/** Rewrites a Windows spelling (`c:\x`, `\\?\C:\x`, `/C:/x`) with forward slashes and a capital drive letter. */
export function fromWindows(path: string): string {
  return path
    .replaceAll("\\", "/")
    .replace(/^\/(?:\/[?.]\/)?(?=[A-Za-z]:)/, "")
    .replace(/^[a-z]:/, (drive) => drive.toUpperCase());
}

/** A path from the system or a host, in the engine's spelling. */
export const fromNative = (path: string, platform: NodeJS.Platform): string =>
  platform === "win32" || /^\/?[A-Za-z]:[\\/]/.test(path) ? fromWindows(path) : path;

/** Joins and folds `.` and `..` by the text alone, without looking at links. */
export function absolute(base: string, path: string): string {
  const whole = rootOf(path) === undefined ? join(base, path) : path;
  const root = rootOf(whole) ?? "";
  return root + posix.resolve("/", whole.slice(root.length)).slice(1);
}

export const join = (folder: string, name: string): string =>
  folder.endsWith("/") ? folder + name : `${folder}/${name}`;

export function parentOf(path: string): string {
  const root = rootOf(path) ?? "";
  const slash = path.lastIndexOf("/");
  return slash < root.length ? root : path.slice(0, slash);
}

export const nameOf = (path: string): string => posix.basename(path);

/** Whether the path is the folder or lies below it. */
export const isWithin = (path: string, folder: string): boolean =>
  path.startsWith(folder) && (path.length === folder.length || folder.endsWith("/") || path[folder.length] === "/");

/** The part of the path below a folder that holds it. */
export const below = (path: string, folder: string): string => path.slice(join(folder, "").length);
