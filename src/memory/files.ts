// Memory files with their standing. Nothing here parses one.
import { lstatSync } from "node:fs";
import { resolve } from "node:path";
import { below, isWithin } from "../engine/paths.ts";
import type { Caller } from "../store/caller.ts";
import { errorMessage } from "../store/errors.ts";
import { approvedText, readSubject, standingOf, type Standing, type Subject } from "../trust/trust.ts";
import { realPath } from "../workspace/index.ts";
import { hostMemoryPaths, kindOfName, memoryNames, type MemoryKind, type MemoryScope } from "./places.ts";

export type MemoryFile = {
  /** As agents open it: from the workspace's root, or absolute for a host's own file. */
  readonly name: string;
  readonly kind: MemoryKind;
  readonly standing: Standing;
} & (
  | { readonly subject: Subject; readonly problem?: undefined }
  | { readonly subject?: undefined; readonly problem: string }
);

/** MaaawKit counts each recall in the record itself. Belay ranks by its own count, so that line does not matter. */
const withoutHits = (text: string): string => text.replace(/^(---\r?\n(?:(?!---).*\r?\n)*?)hits: \d+\r?\n/, "$1");

export function memoryStanding(caller: Caller, subject: Subject): Standing {
  const standing = standingOf(caller, subject);
  const approved = standing === "changed" ? approvedText(caller, subject.path) : undefined;
  const isSame = approved !== undefined && withoutHits(approved) === withoutHits(subject.text);
  return isSame ? standingOf(caller, { path: subject.path, text: approved }) : standing;
}

/** The real path of a file in the workspace. Throws where a link leads out: it could name any file of the person's. */
export function pathInside({ caller, root }: MemoryScope, name: string): string {
  const path = realPath(caller, resolve(root, name));
  if (!isWithin(path, root)) throw new Error(`${name} leads out of the workspace through a link.`);
  return path;
}

export function readMemoryFile(scope: MemoryScope, name: string): MemoryFile {
  const kind = kindOfName(name) ?? "host";
  try {
    const path = resolve(scope.root, name);
    if (lstatSync(path).isSymbolicLink()) throw new Error(`${name} is a link, and memory is read from plain files.`);
    const subject = readSubject(kind === "host" ? path : pathInside(scope, name));
    return { name, kind, subject, standing: memoryStanding(scope.caller, subject) };
  } catch (error) {
    return { name, kind, standing: "unknown", problem: errorMessage(error) };
  }
}

/** Every memory and handoff file of the workspace. Only a `trusted` one is ever given to an agent. */
export const listMemory = (scope: MemoryScope): MemoryFile[] =>
  [...memoryNames(scope), ...hostMemoryPaths(scope)].map((name) => readMemoryFile(scope, name));

/** Such a file may yet be rejected, and must then be nowhere in Belay's state. */
export function isUnapprovedMemory(caller: Caller, roots: readonly string[], path: string): boolean {
  const root = /\/(?:\.agents?|Memory)\//.test(path) && roots.find((folder) => isWithin(path, folder));
  if (!root || !kindOfName(below(path, root))) return false;
  return readMemoryFile({ caller, root }, below(path, root)).standing !== "trusted";
}
