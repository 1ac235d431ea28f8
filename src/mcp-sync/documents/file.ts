import { isDeepStrictEqual } from "node:util";
import type { PlannedChange } from "../../store/changes.ts";
import { errorMessage } from "../../store/errors.ts";
import type { Dialect } from "../dialects.ts";
import { type Document, edited, type Edits } from "./document.ts";
import { openJson } from "./json.ts";
import { openToml } from "./toml.ts";

export interface ServerFile extends Document {
  readonly path: string;
  readonly dialect: Dialect;
  /** Undefined when there is no such file. */
  readonly text: string | undefined;
}

/** A change to some servers of a file, which are its `parts`. */
export interface FileChange extends PlannedChange {
  readonly parts: readonly string[];
  /** Of the earlier text. Nothing outside it changes. */
  readonly span?: Document["span"];
  /** The last check before a write: throws unless the new text parses and holds the servers that were meant. */
  readonly verify?: () => void;
}

export function parseFile(path: string, dialect: Dialect, text: string | undefined): ServerFile {
  try {
    return { path, dialect, text, ...(dialect.isToml ? openToml : openJson)(text ?? "", dialect.section) };
  } catch (cause) {
    throw new Error(`${path}: ${cause instanceof RangeError ? "it is nested too deeply" : errorMessage(cause)}.`, {
      cause,
    });
  }
}

/** Undefined when nothing changes. */
export function planEdits(
  file: ServerFile,
  edits: Edits,
  options?: Parameters<Document["edit"]>[1],
): FileChange | undefined {
  const parts = [...edits.keys()].filter((name) => !isDeepStrictEqual(file.servers.get(name), edits.get(name)));
  if (parts.length === 0) return undefined;
  const after = file.edit(edits, options);
  const verify = (): void => {
    const written = Object.fromEntries(parseFile(file.path, file.dialect, after).servers);
    if (isDeepStrictEqual(written, edited(file.servers, edits))) return;
    throw new Error(`${file.path} is laid out in a way that Belay cannot edit safely. Nothing was changed.`);
  };
  return {
    path: file.path,
    before: file.text,
    after,
    parts,
    span: options?.dropEmptySection ? undefined : file.span,
    verify,
  };
}
