// The last text of each file that raised nothing, so that a later change can be noticed, shown and reverted.
import { existsSync } from "node:fs";
import { join } from "node:path";
import * as z from "zod/mini";
import { belayHome, type Caller } from "../store/caller.ts";
import { sha256 } from "../store/hash.ts";
import { readState, writeState } from "../store/state-file.ts";

const seenSchema = z.object({
  sha256: z.string(),
  /** Absent for a file that was flagged from the start. */
  text: z.optional(z.string()),
  /** It rests on an approval, and goes with it. */
  approved: z.boolean(),
  /** The engine's objections at the time, which tell when a script behind an unchanged command has turned. */
  objections: z.array(z.string()),
});

export type Seen = z.infer<typeof seenSchema>;

const FORMAT = { version: 1, schema: seenSchema };
const ROOT_FORMAT = { version: 1, schema: z.object({ root: z.string() }) };

export interface SeenFiles {
  /** A whole scan has been recorded, so a file without a record is new. */
  readonly isKnown: boolean;
  read(name: string): Seen | undefined;
  write(name: string, seen: Seen): void;
  markKnown(): void;
}

export function openSeen(caller: Caller, root: string): SeenFiles {
  const folder = join(belayHome(caller), "scan", "seen", sha256(root));
  const recordOf = (name: string): string => join(folder, `${sha256(name)}.json`);
  const marker = join(folder, "root.json");
  const isKnown = existsSync(marker);
  return {
    isKnown,
    read: (name) => readState(recordOf(name), FORMAT).value,
    write: (name, seen) => writeState(recordOf(name), FORMAT, seen, { durable: false }),
    markKnown() {
      if (!isKnown) writeState(marker, ROOT_FORMAT, { root }, { durable: false });
    },
  };
}
