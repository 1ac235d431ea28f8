// The `*** Begin Patch` format of Codex, VS Code and Copilot CLI. It has no line numbers, so it is not a unified diff.
import type { Action, Content, TextEdit } from "../engine/action.ts";

const FILE_HEADER = /^\*\*\* (Add|Delete|Update) File:(.*)$/s;
const MOVE_HEADER = "*** Move to:";

interface Section {
  readonly verb: string;
  readonly path: string;
  moveTo?: string;
  readonly lines: string[];
}

export const isPatch = (text: string | undefined): boolean => text?.includes("*** Begin Patch") ?? false;

export function readPatch(patch: string): Action[] {
  const sections = splitSections(patch);
  if (sections.length === 0 && !isPatch(patch)) throw new Error("the patch is in an unknown format");
  return sections.flatMap(actionsOf);
}

function splitSections(patch: string): Section[] {
  const sections: Section[] = [];
  for (const line of patch.trimEnd().split(/\r?\n/)) {
    const open = sections.at(-1);
    // Hosts accept an indented header, except inside an update, where the space marks context.
    const marker = open?.verb === "Update" ? line : line.trimStart();
    const [, verb, path] = FILE_HEADER.exec(marker) ?? [];
    if (verb && path) sections.push({ verb, path: path.trim(), lines: [] });
    else if (open && marker.startsWith(MOVE_HEADER)) open.moveTo = marker.slice(MOVE_HEADER.length).trim();
    else if (!marker.startsWith("***")) open?.lines.push(line);
  }
  return sections;
}

function actionsOf({ verb, path, moveTo, lines }: Section): Action[] {
  if (verb === "Delete") return [{ kind: "delete", path }];
  if (verb === "Add") return [{ kind: "write", path, content: { kind: "whole", text: addedText(lines) } }];
  const hunks = splitHunks(lines);
  const write: Action[] = hunks.length > 0 ? [{ kind: "write", path, content: updatedContent(hunks) }] : [];
  return moveTo ? [...write, { kind: "move", from: path, to: moveTo }] : write;
}

const addedText = (lines: readonly string[]): string =>
  lines.flatMap((line) => (line.startsWith("+") ? [`${line.slice(1)}\n`] : [])).join("");

function splitHunks(lines: readonly string[]): string[][] {
  const hunks: string[][] = [[]];
  for (const line of lines) {
    if (line.startsWith("@@")) hunks.push([]);
    else hunks.at(-1)?.push(line);
  }
  return hunks.filter((hunk) => hunk.some((line) => /^[+-]/.test(line)));
}

function updatedContent(hunks: readonly string[][]): Content {
  const edits = hunks.map(editOf);
  const placed = edits.filter(({ find }) => find !== "");
  if (placed.length === edits.length) return { kind: "edits", edits };
  // Lines added without any context go to the end of the file.
  return { kind: placed.length === 0 ? "append" : "sketch", text: addedText(hunks.flat()) };
}

function editOf(hunk: readonly string[]): TextEdit {
  const without = (sign: string) => hunk.filter((line) => !line.startsWith(sign)).map((line) => line.slice(1));
  const [before, after] = [without("+"), without("-")];
  // The last line end is left out, as a file may lack it, unless the lines go altogether.
  return { find: before.join("\n") + (after.length === 0 ? "\n" : ""), replace: after.join("\n") };
}
