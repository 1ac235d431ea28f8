// What Belay stores for undo. Paths are absolute and real, in the form of engine/paths.ts.
import * as z from "zod/mini";

export const SNAPSHOT_ID = /^[0-9a-z]{12}$/;

const id = z.string().check(z.regex(SNAPSHOT_ID));
const blob = z.string().check(z.regex(/^[0-9a-f]{64}$/));
const objectId = z.string().check(z.regex(/^[0-9a-f]{40}(?:[0-9a-f]{24})?$/));
const path = z.string();
const mode = z.number();
const size = z.number();

const snapshotSchema = z.object({
  id,
  /** `action` precedes an agent's step, `restore` precedes an undo. */
  kind: z.enum(["action", "checkpoint", "restore"]),
  /** Milliseconds since 1970. */
  time: z.number(),
  /** Redacted. */
  title: z.string(),
  agent: z.optional(z.string()),
  conversation: z.optional(z.string()),
  /** The checkpoint from before the conversation's first step. */
  start: z.optional(z.boolean()),
  workspace: z.array(path),
  files: z.number(),
  bytes: size,
  /** Some of it was held by neither git nor a build. */
  onlyCopy: z.boolean(),
  /** For a `restore`: the snapshots that it undoes. */
  undoes: z.optional(z.array(id)),
  /** The blob that holds the `Contents`. */
  contents: blob,
});

const entrySchema = z.discriminatedUnion("type", [
  z.object({ type: z.literal("file"), path, mode, size, blob }),
  /** A file whose very bytes are an object in `repository`. */
  z.object({ type: z.literal("committed"), path, mode, size, object: objectId, repository: path }),
  z.object({ type: z.literal("link"), path, target: z.string() }),
  z.object({ type: z.literal("folder"), path, mode }),
  z.object({ type: z.literal("absent"), path }),
]);

const repositorySchema = z.object({
  root: path,
  /** `head` is the commit that was checked out. Git compares the index's `modified` time with those of files. */
  index: z.optional(z.object({ blob, modified: z.number(), head: z.optional(objectId) })),
  /** The branch to have checked out, where that is part of what is restored. */
  branch: z.optional(z.string()),
  /** `HEAD` stands for a detached one. A ref without a tip did not exist. */
  refs: z.array(z.object({ ref: z.string(), tip: z.optional(objectId) })),
  /** Oldest first. One without a message was not in the list. */
  stashes: z.array(z.object({ tip: objectId, message: z.optional(z.string()) })),
  /** The whole list of that time, oldest first, so that a stash returns to its place. */
  stashOrder: z.array(objectId),
  /** Git packs with the objects that only the above lead to. */
  packs: z.array(blob),
});

/** What a checkpoint knows besides the content of files. */
const baselineSchema = z.object({
  /** Every unsaved file of the workspace is an entry or lies in `leftOut`. */
  complete: z.boolean(),
  /** Files and folders that were there but are not held: build output, and what was past a limit. */
  leftOut: z.array(path),
  /** By path. `identity` survives a rename; `state` changes with any write. */
  stamps: z.record(path, z.object({ identity: z.string(), state: z.optional(z.string()) })),
  repositories: z.array(
    z.object({
      root: path,
      head: z.optional(objectId),
      /** The branch that was checked out. */
      branch: z.optional(z.string()),
      /** Branches and tags. */
      refs: z.record(z.string(), objectId),
      /** Oldest first. */
      stashes: z.array(z.object({ tip: objectId, message: z.string() })),
    }),
  ),
});

const contentsSchema = z.object({
  entries: z.array(entrySchema),
  /** The modes of the folders above the entries; null for one that did not exist. */
  parents: z.record(path, z.nullable(mode)),
  repositories: z.array(repositorySchema),
  baseline: z.optional(baselineSchema),
});

export const SNAPSHOT_FORMAT = { version: 1, schema: snapshotSchema };
export const CONTENTS_FORMAT = { version: 1, schema: contentsSchema };

export type Snapshot = Readonly<z.infer<typeof snapshotSchema>>;
export type Entry = Readonly<z.infer<typeof entrySchema>>;
export type FileEntry = Extract<Entry, { type: "file" | "committed" }>;
export type SavedRepository = Readonly<z.infer<typeof repositorySchema>>;
export type Baseline = Readonly<z.infer<typeof baselineSchema>>;
export type Contents = Readonly<z.infer<typeof contentsSchema>>;

export const isFile = (entry: Entry): entry is FileEntry => entry.type === "file" || entry.type === "committed";

export const blobsOf = ({ entries, repositories }: Contents): string[] => [
  ...entries.flatMap((entry) => (entry.type === "file" ? [entry.blob] : [])),
  ...repositories.flatMap(({ index, packs }) => (index ? [index.blob, ...packs] : packs)),
];
