import { join } from "node:path";
import * as z from "zod/mini";
import { HOST_IDS } from "../hosts/protocol.ts";
import { belayHome, type Caller } from "../store/caller.ts";
import { withLock } from "../store/lock.ts";
import { readState, writeState } from "../store/state-file.ts";
import { originSchema } from "./hook-file.ts";

const format = {
  version: 1,
  schema: z.object({
    owners: z.array(
      z.object({
        id: z.string(),
        version: z.string(),
        /** The folder that its bundle was copied from. */
        source: z.string(),
        /** The name of the copy. */
        bundle: z.string(),
        runtimes: z.array(z.string()),
        electron: z.boolean(),
      }),
    ),
    files: z.array(z.object({ host: z.enum(HOST_IDS), path: z.string(), origin: originSchema })),
  }),
};

/** Who has a share in the hooks, and which files hold them. */
export type SetupRecord = z.infer<typeof format.schema>;
export type RecordedOwner = SetupRecord["owners"][number];

const NOTHING: SetupRecord = { owners: [], files: [] };
const pathOf = (caller: Caller): string => join(belayHome(caller), "setup.json");

export const readRecord = (caller: Caller): SetupRecord => readState(pathOf(caller), format).value ?? NOTHING;

/** A damaged record is begun anew, so that installing again repairs it. One from a newer Belay is left alone. */
export function updateRecord(
  caller: Caller,
  change: (record: SetupRecord) => SetupRecord | Promise<SetupRecord>,
): Promise<void> {
  return withLock(pathOf(caller), async () => {
    const stored = readState(pathOf(caller), format);
    if (stored.kind === "newer") throw new Error(stored.problem);
    const next = await change(stored.value ?? NOTHING);
    if (JSON.stringify(next) !== JSON.stringify(stored.value)) writeState(pathOf(caller), format, next);
  });
}
