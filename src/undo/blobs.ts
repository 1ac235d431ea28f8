// File content, stored under its SHA-256. A blob appears by rename, so one that exists is whole.
import { createHash, randomUUID, type Hash } from "node:crypto";
import * as fs from "node:fs";
import { join } from "node:path";
import { unlessMissing } from "../store/errors.ts";
import { sha256 } from "../store/hash.ts";
import { type Budget, MEGABYTE } from "./budget.ts";
import { onDisk, stateOf } from "./disk.ts";
import type { FileEntry } from "./format.ts";

const { COPYFILE_EXCL, COPYFILE_FICLONE, O_NOFOLLOW, O_NONBLOCK, O_RDONLY } = fs.constants;

/** A file up to this size is read once, whole. A larger one is streamed, and cloned where the disk can. */
const CHUNK_BYTES = MEGABYTE / 4;

/** The name of a blob while a sweep decides about it. */
export const DOOMED = ".doomed";

export interface Stored {
  readonly blob: string;
  readonly size: number;
}

interface BlobDraft extends Disposable {
  readonly path: string;
  keepAs(blob: string): void;
}

/** Neither follows a link nor waits at a pipe that has taken the file's place. */
const openFile = (path: string): number => fs.openSync(onDisk(path), O_RDONLY | O_NOFOLLOW | O_NONBLOCK);

async function digestFile(path: string, budget: Budget, hash: Hash = createHash("sha256")): Promise<Stored> {
  const file = openFile(path);
  try {
    const chunk = Buffer.allocUnsafe(Math.min(CHUNK_BYTES, fs.fstatSync(file).size + 1));
    let size = 0;
    for (let length; (length = fs.readSync(file, chunk)) > 0; size += length) {
      hash.update(chunk.subarray(0, length));
      await budget.pace();
    }
    return { blob: hash.digest("hex"), size };
  } finally {
    fs.closeSync(file);
  }
}

/** Whether the file at the path has the entry's bytes. */
export async function holds(path: string, entry: FileEntry, budget: Budget): Promise<boolean> {
  if (entry.type === "file") return (await digestFile(path, budget)).blob === entry.blob;
  const asGitDoes = createHash(entry.object.length === 40 ? "sha1" : "sha256").update(`blob ${entry.size}\0`);
  return (await digestFile(path, budget, asGitDoes)).blob === entry.object;
}

/** The copy must not exist, so it is never written through a link. */
export const cloneFile = (from: string, to: string): void =>
  fs.copyFileSync(onDisk(from), onDisk(to), COPYFILE_EXCL | COPYFILE_FICLONE);

export class Blobs {
  readonly folder: string;
  #buffer: Buffer | undefined;

  constructor(folder: string) {
    this.folder = folder;
  }

  /** Throws when the blob is gone. */
  pathOf(blob: string): string {
    const path = join(this.folder, blob);
    const found = [path, path + DOOMED, path].find((candidate) => fs.existsSync(candidate));
    if (!found) throw new Error("its saved copy is no longer in Belay's store");
    return found;
  }

  /** Whether the blob is there. Its fresh time tells a sweep that a snapshot in the making relies on it. */
  claim({ blob, size }: Stored): boolean {
    const path = `${this.folder}/${blob}`;
    // A power cut can leave a blob short. It is then written again.
    if (fs.statSync(path, { throwIfNoEntry: false })?.size !== size) return false;
    const now = new Date();
    return unlessMissing(() => (fs.utimesSync(path, now, now), true)) ?? false;
  }

  putBytes(bytes: Uint8Array): Stored {
    const stored = { blob: sha256(bytes), size: bytes.length };
    if (this.claim(stored)) return stored;
    using draft = this.draft();
    fs.writeFileSync(draft.path, bytes, { mode: 0o600, flag: "wx" });
    draft.keepAs(stored.blob);
    return stored;
  }

  async putFile(path: string, stats: fs.Stats, budget: Budget): Promise<Stored> {
    const bytes = stats.size < CHUNK_BYTES ? this.#readSmall(path) : undefined;
    if (bytes) return this.putBytes(bytes);
    const read = await digestFile(path, budget);
    if (this.claim(read)) return read;
    using draft = this.draft();
    cloneFile(path, draft.path);
    fs.chmodSync(draft.path, 0o600);
    // A log or a database can change between the two reads; the copy is what counts.
    if (stateOf(fs.lstatSync(onDisk(path))) !== stateOf(stats)) return await this.keep(draft, budget);
    draft.keepAs(read.blob);
    return read;
  }

  async keep(draft: BlobDraft, budget: Budget): Promise<Stored> {
    const stored = await digestFile(draft.path, budget);
    draft.keepAs(stored.blob);
    return stored;
  }

  /** A private place to write to. It is removed unless kept, and by a sweep after a crash. */
  draft(): BlobDraft {
    const path = `${this.folder}/${randomUUID()}.draft`;
    let kept = false;
    return {
      path,
      keepAs: (blob) => {
        fs.renameSync(path, `${this.folder}/${blob}`);
        kept = true;
      },
      [Symbol.dispose]: () => {
        if (!kept) fs.rmSync(path, { force: true, recursive: true });
      },
    };
  }

  /** Valid until the next call. Undefined if the file has outgrown the buffer. */
  #readSmall(path: string): Buffer | undefined {
    const buffer = (this.#buffer ??= Buffer.allocUnsafe(CHUNK_BYTES));
    const file = openFile(path);
    try {
      for (let size = 0; size < buffer.length;) {
        const length = fs.readSync(file, buffer, size, buffer.length - size, null);
        if (length === 0) return buffer.subarray(0, size);
        size += length;
      }
      return undefined;
    } finally {
      fs.closeSync(file);
    }
  }
}
