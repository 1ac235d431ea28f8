import type { GitConfig, Repository } from "./git/repository.ts";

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
  /** When it was last written, in milliseconds, following links. */
  modified(path: string): number | undefined;
  /** The innermost repository around the path, or the one in `gitDir` with the path as its tree. Starts no process. */
  repository(path: string, gitDir?: string): Repository | undefined;
  /** Git's settings as they apply outside any repository. */
  gitConfig(): Promise<GitConfig>;
}
