import type { Repository } from "./git/repository.ts";

export type EntryType = "file" | "folder" | "link" | "device" | "other";

export interface Entry {
  readonly name: string;
  readonly type: EntryType;
}

/** The disk and git as they are now. Paths are absolute, in the form of paths.ts. Answers are kept for one verdict. */
export interface Facts {
  /** What is at the path, without following a last link. */
  type(path: string): EntryType | undefined;
  /** The link's own text. */
  readLink(path: string): string | undefined;
  /** Empty for anything but a readable folder. */
  list(folder: string): readonly Entry[];
  /** Undefined for anything but a readable regular file within the size limit. */
  readText(path: string): string | undefined;
  /** The innermost repository around the path. Finding it starts no process. */
  repository(path: string): Repository | undefined;
}
